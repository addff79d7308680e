// The matcher walks the pattern and the instruction's operands together, and backtracks.
//
// Each step is given the rest of the match as a continuation. When the rest fails, the step tries
// its next choice: another alternative, or its operands the other way round. So a choice made deep
// inside one operand is revisited when a name that it bound does not suit a later operand, which
// LLVM's own PatternMatch.h does not do.
//
// A `!P` that has names is put off until all the rest has matched, so that `add(!%x, %x)` knows
// `%x`.
#include "index/match/matcher.h"

#include "index/match/type_wildcards.h"
#include "index/match/vocabulary.h"
#include "support/text.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Error.h>

#include <algorithm>
#include <numeric>

namespace irscan {
namespace {

using Operation = InstructionTable::Operation;

bool equals_integer(const llvm::APInt& value, std::string_view literal) {
  const llvm::APInt wanted = integer_value(literal);
  return fits(wanted, value.getBitWidth()) && wanted.sextOrTrunc(value.getBitWidth()) == value;
}

/// The literal is rounded to the value's type, so that 0.1 finds the `float` nearest to it.
bool equals_floating(const llvm::APFloat& value, std::string_view literal) {
  if (literal == "nan")
    return value.isNaN();
  llvm::APFloat wanted(value.getSemantics());
  const auto status = llvm::expectedToOptional(
      wanted.convertFromString(literal, llvm::APFloat::rmNearestTiesToEven));
  const bool out_of_range =
      !status || (*status != llvm::APFloat::opOK && (wanted.isInfinity() || wanted.isZero()));
  return !out_of_range && wanted.bitwiseIsEqual(value);
}

bool is_leaf(const Pattern& pattern, const InstructionTable& table, ValueId id) {
  using Kind = Pattern::Kind;
  InstructionTable::Value value = table.value(id);
  if (pattern.allows_poison_lanes && value.has_poison_lanes)
    value = table.value(value.detail);
  const llvm::APInt* integer =
      value.kind == ValueKind::integer ? &table.integers[value.detail] : nullptr;
  switch (pattern.kind) {
  case Kind::integer:
    return integer && equals_integer(*integer, pattern.text);
  case Kind::range:
    return integer && lies_in_range(*integer, pattern.text);
  case Kind::power_of_two:
    return integer && integer->isPowerOf2();
  case Kind::negated_power_of_two:
    return integer && integer->isNegatedPowerOf2();
  case Kind::low_mask:
    return integer && integer->isMask();
  case Kind::sign_mask:
    return integer && integer->isSignMask();
  case Kind::boolean:
    return integer && integer->getBitWidth() == 1 && integer->isOne() == (pattern.text == "true");
  case Kind::floating:
    return value.kind == ValueKind::floating &&
           equals_floating(table.floats[value.detail], pattern.text);
  case Kind::global:
    return value.kind == ValueKind::global && table.global_names[value.detail] == pattern.text;
  case Kind::argument:
    return value.kind == ValueKind::argument;
  case Kind::constant:
    return is_constant(value.kind);
  case Kind::poison:
    return value.kind == ValueKind::poison;
  case Kind::undef:
    return value.kind == ValueKind::undef;
  case Kind::null:
    return value.kind == ValueKind::null;
  case Kind::zero_initializer:
    return value.is_all_zeros;
  default:
    return pattern.kind == Kind::any;
  }
}

bool is_operator(const Operator& op, const Operation& instruction) {
  if (op.kind == Operator::Kind::opcode)
    return instruction.opcode == op.opcode;
  std::string_view suffix = instruction.callee;
  return instruction.intrinsic == op.intrinsic && consume(suffix, op.callee) &&
         (suffix.empty() || (op.kind == Operator::Kind::intrinsic && suffix[0] == '.'));
}

/// `variant` is the instruction's own, or its predicate swapped.
bool has_modifiers(const Operator& op, uint32_t flags, std::string_view variant) {
  const auto holds = [&](const Modifier& modifier) {
    return modifier.variant.empty()
               ? ((flags & modifier.flags) == modifier.flags) != modifier.is_negated
               : variant == modifier.variant;
  };
  return std::ranges::all_of(op.modifiers,
                             [&](const auto& group) { return std::ranges::any_of(group, holds); });
}

/// The orders in which an instruction's operands are worth trying.
struct Orders {
  bool straight = false;
  bool swapped = false; ///< the first two the other way round
};

Orders orders_to_try(const Pattern& pattern, const Operation& instruction, bool ordered) {
  const size_t wanted = pattern.children.size();
  if (pattern.more_operands ? instruction.operand_count < wanted
                            : instruction.operand_count != wanted)
    return {};
  Orders orders;
  for (const Operator& op : pattern.operators) {
    if (!is_operator(op, instruction))
      continue;
    const bool suits = has_modifiers(op, instruction.flags, instruction.variant);
    orders.straight |= suits;
    if (is_comparison(instruction.opcode))
      orders.swapped |=
          has_modifiers(op, instruction.flags, swapped_predicate(instruction.variant));
    else
      orders.swapped |=
          suits && (op.is_commutative || (instruction.opcode == "call" &&
                                          is_commutative_intrinsic(instruction.intrinsic)));
  }
  orders.swapped &= !ordered;
  return orders;
}

bool is_type(const TypePattern& wanted, std::string_view type) {
  return wanted.has_wildcards ? matches_type_wildcards(wanted.text, type) : wanted.text == type;
}

bool allows_type(const Pattern& pattern, std::string_view type) {
  return pattern.types.empty() ||
         std::ranges::any_of(pattern.types,
                             [&](const TypePattern& wanted) { return is_type(wanted, type); });
}

/// A pointer, or a vector of them.
bool is_address_type(std::string_view type) {
  return type.starts_with("ptr") ||
         (type.starts_with('<') && !type.starts_with("<{") && contains_text(type, "ptr"));
}

/// In `getelementptr : i8` the type is the source type, and in `getelementptr : ptr` the result.
bool allows_type(const Pattern& pattern, const InstructionTable& table,
                 const Operation& operation) {
  const auto is_source_type = [&](const TypePattern& wanted) {
    return (wanted.has_wildcards || !is_address_type(wanted.text)) &&
           is_type(wanted, table.types[operation.source_type]);
  };
  return allows_type(pattern, table.types[operation.type]) ||
         (operation.opcode == "getelementptr" && pattern.names_getelementptr() &&
          std::ranges::any_of(pattern.types, is_source_type));
}

/// Whether an instruction with this operation may match, given the right operands.
bool may_stand_for(const Pattern& pattern, const InstructionTable& table,
                   const Operation& operation, bool ordered) {
  if (!allows_type(pattern, table, operation))
    return false;
  if (pattern.kind == Pattern::Kind::alternatives)
    return std::ranges::any_of(pattern.children, [&](const Pattern& child) {
      return may_stand_for(child, table, operation, ordered);
    });
  if (pattern.kind != Pattern::Kind::instruction)
    return pattern.kind == Pattern::Kind::any || pattern.kind == Pattern::Kind::negation;
  const Orders orders = orders_to_try(pattern, operation, ordered);
  return orders.straight || orders.swapped;
}

class PatternMatcher {
public:
  PatternMatcher(const InstructionTable& table, bool ordered) : table_(table), ordered_(ordered) {}

  std::optional<InstructionMatch> match_root(const Pattern& pattern, ValueId root) {
    if (!match(pattern, root, [&] { return meets_negations_from(0); }))
      return std::nullopt;
    if (found_.instructions.empty()) // the pattern is `_` or `!P`
      found_.instructions.push_back(root);
    return std::exchange(found_, {});
  }

private:
  using Rest = llvm::function_ref<bool()>;

  /// Leaves `found_` as it was when it fails.
  bool match(const Pattern& pattern, ValueId value, Rest rest) {
    const size_t instructions = found_.instructions.size();
    const size_t bindings = found_.bindings.size();
    // How a pattern without names matched cannot matter to the rest, so one way is enough. Else a
    // tree of commutative operators would take exponential time to fail.
    if (pattern.has_names ? bind(pattern.name, value) && match_shape(pattern, value, rest)
                          : match_shape(pattern, value, [] { return true; }) && rest())
      return true;
    found_.instructions.resize(instructions);
    found_.bindings.resize(bindings);
    return false;
  }

  bool bind(std::string_view name, ValueId value) {
    if (name.empty())
      return true;
    for (const auto& [bound_name, bound_value] : found_.bindings)
      if (bound_name == name)
        return bound_value == value;
    found_.bindings.emplace_back(name, value);
    return true;
  }

  bool has_wanted_type(const Pattern& pattern, ValueId value) const {
    return value < table_.instructions.size()
               ? allows_type(pattern, table_, table_.operation(value))
               : allows_type(pattern, table_.type_of(value));
  }

  /// Only instructions and arguments can: the uses of a constant lie all over the module.
  bool has_one_use(ValueId value) {
    if (use_counts_.empty()) {
      use_counts_.resize(table_.instructions.size() + table_.argument_types.size());
      const auto count = [&](ValueId used) {
        if (used < use_counts_.size())
          ++use_counts_[used];
      };
      for (ValueId user = 0; user < table_.instructions.size(); ++user)
        std::ranges::for_each(table_.operands_of(user), count);
      std::ranges::for_each(table_.other_uses, count);
    }
    return value < use_counts_.size() && use_counts_[value] == 1;
  }

  /// Whether `pattern` matches, given the names that are bound. It binds none for good.
  bool would_match(const Pattern& pattern, ValueId value) {
    const size_t first = negations_.size();
    const size_t instructions = found_.instructions.size();
    const size_t bindings = found_.bindings.size();
    const bool matches = match(pattern, value, [&] { return meets_negations_from(first); });
    found_.instructions.resize(instructions);
    found_.bindings.resize(bindings);
    return matches;
  }

  bool meets_negations_from(size_t first) {
    for (size_t place = first; place < negations_.size(); ++place)
      if (const auto [unwanted, value] = negations_[place]; would_match(*unwanted, value))
        return false;
    return true;
  }

  bool match_negation(const Pattern& unwanted, ValueId value, Rest rest) {
    if (!unwanted.has_names)
      return !would_match(unwanted, value) && rest();
    negations_.emplace_back(&unwanted, value);
    const bool matches = rest();
    negations_.pop_back();
    return matches;
  }

  bool match_shape(const Pattern& pattern, ValueId value, Rest rest) {
    if ((!pattern.types.empty() && !has_wanted_type(pattern, value)) ||
        (pattern.has_one_use && !has_one_use(value)))
      return false;
    if (pattern.kind == Pattern::Kind::negation)
      return match_negation(pattern.children[0], value, rest);
    if (pattern.kind == Pattern::Kind::alternatives)
      return std::ranges::any_of(pattern.children,
                                 [&](const Pattern& child) { return match(child, value, rest); });
    if (pattern.kind != Pattern::Kind::instruction)
      return is_leaf(pattern, table_, value) && rest();
    return value < table_.instructions.size() && match_instruction(pattern, value, rest);
  }

  bool match_instruction(const Pattern& pattern, ValueId value, Rest rest) {
    const auto [straight, swapped] = orders_to_try(pattern, table_.operation(value), ordered_);
    if (!straight && !swapped)
      return false;
    const std::span<const ValueId> written = table_.operands_of(value);
    llvm::SmallVector<ValueId, 8> operands(written.begin(), written.end());
    found_.instructions.push_back(value);
    if (straight && match_operands(pattern.children, operands, rest))
      return true;
    // A call that was never verified may lack its intrinsic's operands.
    if (!swapped || operands.size() < 2 || (straight && operands[0] == operands[1]))
      return false;
    std::swap(operands[0], operands[1]);
    return match_operands(pattern.children, operands, rest);
  }

  bool match_operands(llvm::ArrayRef<Pattern> patterns, llvm::ArrayRef<ValueId> operands,
                      Rest rest) {
    if (patterns.empty())
      return rest();
    return match(patterns[0], operands[0], [&] {
      return match_operands(patterns.drop_front(), operands.drop_front(), rest);
    });
  }

  const InstructionTable& table_;
  bool ordered_;
  InstructionMatch found_;
  std::vector<std::pair<const Pattern*, ValueId>> negations_; ///< those that are put off
  std::vector<uint32_t> use_counts_; ///< by ValueId; empty until a pattern asks
};

} // namespace

bool may_match_opcode(const Pattern& pattern, std::string_view opcode) {
  if (pattern.kind == Pattern::Kind::alternatives)
    return std::ranges::any_of(
        pattern.children, [&](const Pattern& child) { return may_match_opcode(child, opcode); });
  return pattern.kind != Pattern::Kind::instruction ||
         std::ranges::any_of(pattern.operators, [&](const Operator& op) {
           return op.kind == Operator::Kind::opcode ? op.opcode == opcode : is_call(opcode);
         });
}

TableMatcher::TableMatcher(const InstructionTable& table, const Pattern& pattern, bool ordered)
    : table_(table), pattern_(pattern), ordered_(ordered) {
  add_needed(pattern);
}

void TableMatcher::add_needed(const Pattern& pattern) {
  if (needed_.size() == std::numeric_limits<Parts>::digits ||
      (!needed_.empty() && !pattern.is_instruction()))
    return;
  needed_.push_back(&pattern);
  if (pattern.kind == Pattern::Kind::instruction)
    for (const Pattern& operand : pattern.children)
      add_needed(operand);
}

void TableMatcher::sort_new_operations() {
  for (const Operation& operation : std::span(table_.operations).subspan(parts_.size())) {
    Parts& parts = parts_.emplace_back();
    for (size_t part = 0; part < needed_.size(); ++part)
      parts |= Parts{may_stand_for(*needed_[part], table_, operation, ordered_)} << part;
  }
}

bool TableMatcher::may_match_any_function() {
  sort_new_operations();
  return has_all(std::reduce(parts_.begin(), parts_.end(), Parts{0}, std::bit_or()));
}

bool TableMatcher::may_match_function() {
  sort_new_operations();
  Parts found = 0;
  for (const uint32_t operation : table_.instructions)
    found |= parts_[operation];
  return has_all(found);
}

std::vector<InstructionMatch> TableMatcher::find_matches() {
  sort_new_operations();
  std::vector<InstructionMatch> matches;
  PatternMatcher matcher(table_, ordered_);
  for (ValueId root = 0; root < table_.instructions.size(); ++root)
    if ((parts_[table_.instructions[root]] & 1) != 0)
      if (std::optional<InstructionMatch> match = matcher.match_root(pattern_, root))
        matches.push_back(std::move(*match));
  return matches;
}

} // namespace irscan
