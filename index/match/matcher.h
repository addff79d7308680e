// Matches a pattern against a function's instructions.
#pragma once

#include "index/match/instruction_table.h"
#include "index/match/pattern.h"

#include <bit>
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

/// Serves the functions of one table in turn. Unless `ordered`, commutative operators and
/// comparisons are also tried the other way round.
class TableMatcher {
public:
  TableMatcher(const InstructionTable& table, const Pattern& pattern, bool ordered);

  /// False if no function can match that has only the table's operations so far.
  bool may_match_any_function();
  /// False if the current function cannot match. It looks only at `instructions`.
  bool may_match_function();
  /// One match for each instruction that the pattern fits in some way, in the table's order.
  std::vector<InstructionMatch> find_matches();

private:
  /// A bit for each of `needed_`.
  using Parts = uint64_t;

  void add_needed(const Pattern& pattern);
  void sort_new_operations();
  bool has_all(Parts parts) const { return std::popcount(parts) == int(needed_.size()); }

  const InstructionTable& table_;
  const Pattern& pattern_;
  bool ordered_;
  /// Parts of the pattern that each need an instruction in every match, starting with the whole.
  std::vector<const Pattern*> needed_;
  std::vector<Parts> parts_; ///< for each operation, those that it may stand for
};

} // namespace irscan
