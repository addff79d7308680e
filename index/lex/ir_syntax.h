// The types, operands and callee of a statement, read from its tokens alone.
#pragma once

#include "index/lex/ir_reader.h"

#include <span>
#include <string>
#include <vector>

namespace irscan {

using IrTokens = std::span<const IrToken>;

/// Types nested deeper than this are not recognised.
constexpr size_t max_type_depth = 64;

/// From the first token to the last, of which there must be one.
std::string_view text_of(IrTokens tokens);

/// The place after the type that starts at `place`, or `place` itself if none does.
size_t type_end(IrTokens tokens, size_t place);

/// Likewise for a value.
size_t value_end(IrTokens tokens, size_t place);

/// A type spaced as LLVM prints it.
std::string spell_type(IrTokens type);

struct IrOperand {
  IrTokens type; ///< empty when it is not written
  IrTokens value;
};

/// Of an instruction or debug record, in written order, without a call's callee and a phi's blocks.
std::vector<IrOperand> operands_of(const IrStatement& statement);

/// The name that a call, invoke or callbr calls; null for anything else.
const IrToken* callee_of(const IrStatement& statement);

/// For each token, whether it names a value or block: `%x` may also be a type.
std::vector<bool> find_local_values(const IrStatement& statement);

/// The types written in a statement, but not those within them.
std::vector<IrTokens> types_of(const IrStatement& statement);

/// For a statement read from a CHECK line: false if it looks more like assembly or prose.
bool is_plausible_ir(const IrStatement& statement);

} // namespace irscan
