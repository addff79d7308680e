// Makes a function whole again after some of its values or blocks have been removed. What was
// wrong with it before stays wrong.
#pragma once

#include "scanner/edit/draft.h"

#include <span>
#include <string>
#include <vector>

namespace irscan::edit {

struct Mending {
  /// What takes the place of a value that is gone.
  enum class Filler : uint8_t { parameter, zero, poison };

  Filler filler = Filler::zero;
  bool matches_phis = false; ///< to the edges that there now are
  bool spares_focus = false; ///< from that
};

using Substitutions = llvm::DenseMap<Name, std::string>;

/// Both run from the `define` to the closing brace.
void mend_function(std::vector<Statement>& function, std::span<const Statement> original,
                   const Substitutions& substitutions, Mending mending);

} // namespace irscan::edit
