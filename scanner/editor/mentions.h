// Where a name of the IR is spelt out, and yet is no occurrence in the table of symbols. Each span
// is without a sigil.
#pragma once

#include "scanner/editor/names.h"

#include <optional>
#include <set>
#include <vector>

namespace irscan {

/// For a global: `@f` in any check, and labels such as `f:`, `{{^}}_f:` and `name: f`. None for
/// any other symbol.
std::vector<Span> mentions_in_checks(const BufferNames& names, const Symbol& global);

struct Mention {
  Span span;
  size_t definition; ///< the offset of the global's
};

/// The one of those that the cursor is on.
std::optional<Mention> mention_at(const BufferNames& names, size_t cursor);

/// The lines, from 1, of the checks and RUN lines that may speak of a name, other than within the
/// spans that are `known`. For a FileCheck variable, those of checks that FileCheck does not read.
std::vector<uint32_t> lines_that_may_mention(const BufferNames& names, const Symbol& symbol,
                                             const std::set<Span>& known);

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
