// Works out which facts a module must have for a pattern to match in it.
#include "scanner/match/fact_keys.h"
#include "scanner/match/pattern.h"
#include "scanner/match/vocabulary.h"

#include <llvm/ADT/Sequence.h>

#include <bit>

namespace irscan {
namespace {

using Kind = Pattern::Kind;
using llvm::CmpInst;
using llvm::Instruction;

/// Every shape that something may have; none when they cannot be listed.
using Shapes = std::vector<Shape>;

/// Past this many, looking up a choice of facts costs more than it is likely to save.
constexpr size_t max_choices = 256;

bool allows(const Operator& op, CmpInst::Predicate predicate) {
  return std::ranges::all_of(op.modifiers, [&](const std::vector<Modifier>& group) {
    return std::ranges::any_of(group, [&](const Modifier& modifier) {
      return modifier.kind != Modifier::Kind::predicate || modifier.value == predicate;
    });
  });
}

Shapes shapes_of(const Operator& op) {
  if (op.kind != Operator::Kind::opcode)
    return {call_shape(op.intrinsic)};
  if (op.opcode == Instruction::Call || op.opcode == Instruction::CallBr ||
      op.opcode == Instruction::Invoke)
    return {}; // it may call any intrinsic
  if (op.opcode != Instruction::ICmp && op.opcode != Instruction::FCmp)
    return {op.opcode};
  Shapes shapes;
  for (const CmpInst::Predicate predicate :
       op.opcode == Instruction::ICmp ? CmpInst::ICmpPredicates() : CmpInst::FCmpPredicates())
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

Shapes shapes_of(const Pattern& pattern) {
  switch (pattern.kind) {
  case Kind::any:
    return {};
  case Kind::instruction:
    return shapes_of_any(pattern.operators);
  case Kind::alternatives:
    return shapes_of_any(pattern.children);
  case Kind::integer:
    return integer_shapes(integer_value(pattern.text));
  case Kind::boolean:
    return {pattern.text == "true" ? shape::one : shape::zero};
  case Kind::floating:
    return {shape::floating};
  case Kind::global:
    return {shape::other_constant};
  case Kind::argument:
    return {shape::argument};
  case Kind::constant: {
    const auto constants = llvm::seq_inclusive<Shape>(shape::zero, shape::other_constant);
    return {constants.begin(), constants.end()};
  }
  case Kind::poison:
    return {shape::poison};
  case Kind::undef:
    return {shape::undef};
  case Kind::null:
    return {shape::null};
  case Kind::zero_initializer:
    return {shape::zero, shape::floating, shape::null, shape::other_constant};
  }
  return {};
}

/// Makes `query` need the fact of some subject with some object, unless either list is empty.
template <class MakeFact>
void need_one(FactQuery& query, const Shapes& subjects, llvm::ArrayRef<uint32_t> objects,
              MakeFact make) {
  if (subjects.empty() || objects.empty() || subjects.size() * objects.size() > max_choices)
    return;
  FactQuery choice{.needs_all = false};
  for (const Shape subject : subjects)
    for (const uint32_t object : objects)
      choice.facts.push_back(make(subject, object));
  llvm::sort(choice.facts);
  choice.facts.erase(llvm::unique(choice.facts), choice.facts.end());
  query.parts.push_back(std::move(choice));
}

auto stating(FactKind kind) {
  return [=](Shape subject, uint32_t object) { return make_fact(kind, subject, object); };
}

void need_global(FactQuery& query, std::string_view name) {
  if (!name.starts_with("llvm."))
    query.facts.push_back(global_fact(name));
}

FactQuery needed_by(const Operator& op) {
  FactQuery query;
  const Shapes shapes = shapes_of(op);
  need_one(query, shapes, 0U, stating(FactKind::occurs));
  if (op.opcode == Instruction::Invoke || op.opcode == Instruction::CallBr)
    query.facts.push_back(make_fact(FactKind::occurs, op.opcode, 0));
  if (op.kind == Operator::Kind::function)
    need_global(query, op.callee);
  for (const std::vector<Modifier>& group : op.modifiers) {
    if (std::ranges::count(group, Modifier::Kind::flags, &Modifier::kind) != std::ssize(group))
      continue;
    llvm::SmallVector<uint32_t> flags;
    for (const Modifier& modifier : group)
      flags.push_back(std::countr_zero(modifier.value));
    need_one(query, shapes, flags, stating(FactKind::has_flag));
  }
  return query;
}

bool is_instruction(const Pattern& pattern) {
  return pattern.kind == Kind::instruction ||
         (pattern.kind == Kind::alternatives &&
          std::ranges::all_of(pattern.children, is_instruction));
}

} // namespace

FactQuery facts_needed(const Pattern& pattern) {
  FactQuery query;
  if (pattern.kind == Kind::global)
    need_global(query, pattern.text);
  if (is_instruction(pattern)) {
    llvm::SmallVector<uint32_t> digests;
    for (const TypePattern& type : pattern.types)
      digests.push_back(type.digest);
    need_one(query, shapes_of(pattern), digests, stating(FactKind::has_type));
  }
  FactQuery choice{.needs_all = false};
  if (pattern.kind == Kind::alternatives) {
    for (const Pattern& child : pattern.children)
      choice.parts.push_back(facts_needed(child));
  } else if (pattern.kind == Kind::instruction) {
    for (const Operator& op : pattern.operators)
      choice.parts.push_back(needed_by(op));
    const Shapes users = shapes_of(pattern);
    for (size_t position = 0; position < pattern.children.size(); ++position) {
      const Pattern& operand = pattern.children[position];
      need_one(query, users, shapes_of(operand),
               [&](Shape user, Shape shape) { return operand_fact(user, position, shape); });
      query.parts.push_back(facts_needed(operand));
    }
  }
  if (!choice.parts.empty())
    query.parts.push_back(std::move(choice));
  return query;
}

} // namespace irscan
