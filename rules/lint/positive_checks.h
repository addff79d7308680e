// Picks out of the checks that must match what LLVM may have stopped printing.
#pragma once

#include "rules/lint/negative_checks.h"
#include "rules/lint/written_call.h"

#include <cstdint>
#include <functional>
#include <string_view>

namespace irscan {

/// Each is given a line and a column, too.
struct WantedVisitor {
  std::function<void(const WrittenCall&, uint32_t, uint32_t)> call;
  std::function<void(Spelling::Kind, std::string_view, uint32_t, uint32_t)> spelling;
};

/// Visits the calls of intrinsics, and in checks of printed IR also the attributes and typed
/// pointers, in the order of the text.
void visit_wanted_ir(std::string_view text, const CheckedOutputs& outputs,
                     const WantedVisitor& visitor);

} // namespace irscan
