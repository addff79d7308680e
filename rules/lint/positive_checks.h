// Picks out of the checks that must match what LLVM may have stopped printing.
#pragma once

#include "rules/lint/negative_checks.h"
#include "rules/lint/written_call.h"

#include <cstdint>
#include <functional>
#include <string_view>

namespace irscan {

/// Whether the test's checks may be meant for another release of LLVM, as after `REQUIRES:
/// llvm-14`, `UNSUPPORTED: opaque-pointers`, `%if llvm-14` or `opt-14`.
bool is_for_certain_llvms(const TestScript& script);

/// It stands for every typed pointer, since an LLVM prints either all of them or none.
constexpr std::string_view any_typed_pointer = "i8*";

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
