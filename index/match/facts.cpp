// A pattern's needs follow its tree. Each operator needs its shape to occur with its flags and
// type, and each operand needs a fact that joins its shape to its user's. Where the pattern leaves
// a shape open, as `_` does, nothing is needed.
#include "index/match/facts.h"

#include "index/match/pattern.h"
#include "index/match/vocabulary.h"
#include "support/hash.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/Sequence.h>

#include <bit>

namespace irscan {
namespace {

/// Every shape that something may have; none when they cannot be listed.
using Shapes = std::vector<ValueShape>;

/// Past this many, looking up a choice of facts costs more than it is likely to save.
constexpr size_t max_choices = 256;

bool allows(const Operator& op, std::string_view predicate) {
  return std::ranges::all_of(op.modifiers, [&](const std::vector<Modifier>& group) {
    return std::ranges::any_of(group, [&](const Modifier& modifier) {
      return modifier.variant.empty() || modifier.variant == predicate;
    });
  });
}

Shapes shapes_of(const Operator& op) {
  if (op.kind != Operator::Kind::opcode)
    return {call_shape(op.intrinsic)};
  if (is_call(op.opcode))
    return {}; // it may call any intrinsic
  if (!is_comparison(op.opcode))
    return {opcode_shape(op.opcode)};
  Shapes shapes;
  for (const std::string_view predicate : variants_of(op.opcode))
    if (allows(op, predicate))
      shapes.push_back(comparison_shape(op.opcode, predicate));
  return shapes;
}

/// 255 is all ones in an i8 and a mask in anything wider; past that, width changes nothing.
Shapes integer_shapes(const llvm::APInt& value) {
  Shapes shapes;
  for (unsigned width = std::max(value.getBitWidth() - 1, 1U); width <= value.getBitWidth() + 2;
       ++width)
    if (fits(value, width))
      shapes.push_back(integer_shape(value.sextOrTrunc(width)));
  return shapes;
}

Shapes shapes_of(const Pattern& pattern);

template <class Choice>
Shapes shapes_of_any(const std::vector<Choice>& choices) {
  Shapes all;
  for (const Choice& choice : choices) {
    const Shapes shapes = shapes_of(choice);
    if (shapes.empty())
      return {};
    all.insert(all.end(), shapes.begin(), shapes.end());
  }
  return all;
}

Shapes shapes_of_kind(const Pattern& pattern) {
  using namespace value_shape;
  switch (pattern.kind) {
  case Pattern::Kind::any:
  case Pattern::Kind::negation:
    return {};
  // In an i1, `one` is also all ones and the sign mask.
  case Pattern::Kind::power_of_two:
  case Pattern::Kind::sign_mask:
    return {one, power_of_two};
  case Pattern::Kind::negated_power_of_two:
    return {one, all_ones, power_of_two, other_integer};
  case Pattern::Kind::low_mask:
    return {one, all_ones, low_mask};
  case Pattern::Kind::range:
    return {zero, one, all_ones, power_of_two, low_mask, other_integer};
  case Pattern::Kind::instruction:
    return shapes_of_any(pattern.operators);
  case Pattern::Kind::alternatives:
    return shapes_of_any(pattern.children);
  case Pattern::Kind::integer:
    return integer_shapes(integer_value(pattern.text));
  case Pattern::Kind::boolean:
    return {pattern.text == "true" ? one : zero};
  case Pattern::Kind::floating:
    return {floating};
  case Pattern::Kind::global:
    return {other_constant};
  case Pattern::Kind::argument:
    return {argument};
  case Pattern::Kind::constant: {
    const auto constants = llvm::seq_inclusive<ValueShape>(zero, other_constant);
    return {constants.begin(), constants.end()};
  }
  case Pattern::Kind::poison:
    return {poison};
  case Pattern::Kind::undef:
    return {undef};
  case Pattern::Kind::null:
    return {null};
  case Pattern::Kind::zero_initializer:
    return {zero, floating, null, other_constant};
  }
  return {};
}

Shapes shapes_of(const Pattern& pattern) {
  Shapes shapes = shapes_of_kind(pattern);
  if (pattern.allows_poison_lanes)
    shapes.push_back(value_shape::other_constant);
  return shapes;
}

/// Makes `query` need the fact of some subject with some object, unless either list is empty.
template <class MakeFact>
void need_one(FactQuery& query, const Shapes& subjects, llvm::ArrayRef<uint32_t> objects,
              MakeFact make) {
  if (subjects.empty() || objects.empty() || subjects.size() * objects.size() > max_choices)
    return;
  FactQuery choice{.needs_all = false};
  for (const ValueShape subject : subjects)
    for (const uint32_t object : objects)
      choice.facts.push_back(make(subject, object));
  llvm::sort(choice.facts);
  choice.facts.erase(llvm::unique(choice.facts), choice.facts.end());
  query.parts.push_back(std::move(choice));
}

auto stating(FactKind kind) {
  return [=](ValueShape subject, uint32_t object) { return make_fact(kind, subject, object); };
}

void need_global(FactQuery& query, std::string_view name) {
  if (!name.starts_with(intrinsic_prefix))
    query.facts.push_back(global_fact(name));
}

FactQuery needed_by(const Operator& op) {
  FactQuery query;
  const Shapes shapes = shapes_of(op);
  need_one(query, shapes, 0U, stating(FactKind::occurs));
  if (op.opcode == "invoke" || op.opcode == "callbr")
    query.facts.push_back(make_fact(FactKind::occurs, opcode_shape(op.opcode), 0));
  if (op.kind == Operator::Kind::function)
    need_global(query, op.callee);
  for (const std::vector<Modifier>& group : op.modifiers) {
    if (std::ranges::count(group, 0U, &Modifier::flags) > 0 || group[0].is_negated)
      continue;
    llvm::SmallVector<uint32_t> flags;
    for (const Modifier& modifier : group)
      flags.push_back(std::countr_zero(modifier.flags));
    need_one(query, shapes, flags, stating(FactKind::has_flag));
  }
  return query;
}

FactQuery needed_by(const Pattern& pattern) {
  FactQuery query;
  if (pattern.kind == Pattern::Kind::global)
    need_global(query, pattern.text);
  // Facts have only the types of results, and each only as a whole.
  if (pattern.is_instruction() && !pattern.names_getelementptr() &&
      std::ranges::none_of(pattern.types, &TypePattern::has_wildcards)) {
    llvm::SmallVector<uint32_t> digests;
    for (const TypePattern& type : pattern.types)
      digests.push_back(type.digest);
    need_one(query, shapes_of(pattern), digests, stating(FactKind::has_type));
  }
  FactQuery choice{.needs_all = false};
  if (pattern.kind == Pattern::Kind::alternatives) {
    for (const Pattern& child : pattern.children)
      choice.parts.push_back(needed_by(child));
  } else if (pattern.kind == Pattern::Kind::instruction) {
    for (const Operator& op : pattern.operators)
      choice.parts.push_back(needed_by(op));
    const Shapes users = shapes_of(pattern);
    for (size_t position = 0; position < pattern.children.size(); ++position) {
      const Pattern& operand = pattern.children[position];
      need_one(query, users, shapes_of(operand), [&](ValueShape user, ValueShape shape) {
        return operand_fact(user, position, shape);
      });
      query.parts.push_back(needed_by(operand));
    }
  }
  if (!choice.parts.empty())
    query.parts.push_back(std::move(choice));
  return query;
}

ValueShape instruction_shape(std::string_view name, bool may_swap) {
  return value_shape::is_instruction | (may_swap ? value_shape::may_swap : value_shape::none) |
         hash_bytes(name) % value_shape::may_swap;
}

} // namespace

ValueShape opcode_shape(std::string_view opcode) {
  return instruction_shape(opcode, traits_of(opcode).is_commutative);
}

ValueShape comparison_shape(std::string_view opcode, std::string_view predicate) {
  const std::string swapped = swapped_predicate(predicate);
  return instruction_shape(
      std::string(opcode).append(std::min<std::string_view>(predicate, swapped)),
      /*may_swap=*/true);
}

ValueShape call_shape(std::string_view intrinsic) {
  return instruction_shape(intrinsic, is_commutative_intrinsic(intrinsic));
}

std::vector<Fact> facts_for_table(std::string_view table) {
  return {unread_fact, make_fact(FactKind::unread, value_shape::none, hash_bytes(table))};
}

Fact global_fact(std::string_view name) {
  return make_fact(FactKind::uses_global, value_shape::none, hash_bytes(name));
}

FactQuery facts_needed(const Pattern& pattern) {
  return {.needs_all = false, .facts = {unread_fact}, .parts = {needed_by(pattern)}};
}

} // namespace irscan
