// Matches a pattern against LLVM's instructions.
#pragma once

#include "scanner/match/pattern.h"

#include <string_view>
#include <utility>
#include <vector>

namespace llvm {
class Instruction;
class Module;
class Value;
} // namespace llvm

namespace irscan {

struct InstructionMatch {
  /// Those that the pattern's operators matched, the root first.
  std::vector<const llvm::Instruction*> instructions;
  /// In the pattern's order. The names point into the pattern.
  std::vector<std::pair<std::string_view, const llvm::Value*>> bindings;
};

/// One match for each instruction that the pattern fits in some way, in the module's order. Unless
/// `ordered`, commutative operators and comparisons are also tried the other way round.
std::vector<InstructionMatch> find_matches(const llvm::Module& module, const Pattern& pattern,
                                           bool ordered);

} // namespace irscan
