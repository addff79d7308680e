// The families into which the verifier's rules fall, for coverage and for the profile alike.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace irscan {

enum class Family : uint8_t {
  intrinsics,
  calls,
  attributes,
  dominance,
  debug_info,
  tbaa,
  metadata,
  exceptions,
  convergence,
  memory,
  control_flow,
  operators,
  instructions, ///< what is asked of every instruction, whatever its opcode
  functions,
  globals,
  constants,
  setup, ///< making and destroying the verifier; it has a cost but no rules
  other,
};

constexpr std::array<std::string_view, 18> family_names = {
    "intrinsic calls",   "calls",        "attributes",
    "dominance",         "debug info",   "TBAA",
    "metadata",          "exceptions",   "convergence",
    "memory access",     "control flow", "operators",
    "every instruction", "functions",    "globals and module",
    "constants",         "setup",        "other"};
constexpr std::string_view name_of(Family family) { return family_names.at(size_t(family)); }

/// The family of a function of the verifier, such as "Verifier::visitLoadInst". It goes by words in
/// the name, so that functions of other LLVM versions find their place too.
std::optional<Family> family_of_function(std::string_view name);

} // namespace irscan
