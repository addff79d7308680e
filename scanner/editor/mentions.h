// Where a name of the IR is spelt out, and yet is no occurrence in the table of symbols. Each span
// is without a sigil.
#pragma once

#include "scanner/editor/names.h"

#include <vector>

namespace irscan {

/// For a global: `@f` in any check, and the labels `f:` and `name: f`.
std::vector<Span> mentions_in_checks(const BufferNames& names, const Symbol& global);

/// The YAML before its body, which it may lack.
inline Span header_of(const MachineFunction& function) {
  return {function.whole.begin,
          function.body.size() > 0 ? function.body.begin : function.whole.end};
}

/// The machine functions that were made from the module at `offset`.
std::vector<MachineFunction> machine_functions_of(const BufferNames& names, size_t offset);

/// A function's `name: f`, a block's `bb.1.loop`, and an alloca's `%stack.0.p` and `name: p`. The
/// name must be one that needs no quotes.
std::vector<Span> mentions_in_machine_code(const BufferNames& names, const Occurrence& definition);

} // namespace irscan
