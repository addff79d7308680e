// Matches a pattern against a function's instructions.
#pragma once

#include "index/match/instruction_table.h"
#include "index/match/pattern.h"

#include <string_view>
#include <utility>
#include <vector>

namespace irscan {

struct InstructionMatch {
  /// Those that the pattern's operators matched, the root first.
  std::vector<ValueId> instructions;
  /// In the pattern's order. The names point into the pattern.
  std::vector<std::pair<std::string_view, ValueId>> bindings;
};

/// False if no instruction with this opcode can match, which saves making a table for many
/// functions.
bool may_match_opcode(const Pattern& pattern, std::string_view opcode);

/// One match for each instruction that the pattern fits in some way, in the table's order. Unless
/// `ordered`, commutative operators and comparisons are also tried the other way round.
std::vector<InstructionMatch> find_matches(const InstructionTable& table, const Pattern& pattern,
                                           bool ordered);

} // namespace irscan
