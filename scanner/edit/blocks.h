// The blocks of a function in a draft, and the branches between them.
#pragma once

#include "scanner/edit/draft.h"

#include <span>
#include <string>
#include <vector>

namespace irscan::edit {

struct FunctionBlock {
  IrToken label;    ///< of kind `end` if it has none
  size_t begin = 0; ///< places in the function, whose `define` is at 0
  size_t end = 0;
  std::vector<IrToken> successors; ///< one for each edge
};

std::vector<FunctionBlock> blocks_in(std::span<const Statement> function);

/// The blocks that a statement names after `label`.
std::vector<IrToken> targets_of(const Statement& statement);

/// "%a" for the label "a:".
std::string reference_to(const IrToken& label);

/// The call that an `invoke` makes, without the blocks that it goes on to.
Statement call_of(const Statement& invoke);

struct Incoming {
  std::string value;
  IrToken block;
};

std::vector<Incoming> incoming_of(const Statement& phi);

/// `entries` are such as "[ 0, %a ], [ 1, %b ]".
Statement with_incoming(const Statement& phi, const std::string& entries);

} // namespace irscan::edit
