// Each step is given the rest of the match as a continuation. When the rest fails, the step tries
// its next choice: another alternative, or its operands the other way round. So a choice made deep
// inside one operand is revisited when a name that it bound does not suit a later operand, which
// LLVM's own PatternMatch.h does not do.
#include "scanner/match/matcher.h"

#include "scanner/match/operands.h"
#include "scanner/match/vocabulary.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

#include <algorithm>

namespace irscan {
namespace {

using Kind = Pattern::Kind;
using llvm::Instruction;
using llvm::Value;

bool equals_integer(const Value* value, std::string_view literal) {
  const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(scalar_of(value));
  if (integer == nullptr)
    return false;
  const llvm::APInt wanted = integer_value(literal);
  const unsigned width = integer->getBitWidth();
  return fits(wanted, width) && wanted.sextOrTrunc(width) == integer->getValue();
}

/// The literal is rounded to the value's type, so that 0.1 finds the `float` nearest to it.
bool equals_floating(const Value* value, std::string_view literal) {
  const auto* floating = llvm::dyn_cast<llvm::ConstantFP>(scalar_of(value));
  if (floating == nullptr)
    return false;
  if (literal == "nan")
    return floating->isNaN();
  llvm::APFloat wanted(floating->getValue().getSemantics());
  const auto status = llvm::expectedToOptional(
      wanted.convertFromString(literal, llvm::APFloat::rmNearestTiesToEven));
  const bool out_of_range =
      !status || (*status != llvm::APFloat::opOK && (wanted.isInfinity() || wanted.isZero()));
  return !out_of_range && wanted.bitwiseIsEqual(floating->getValue());
}

bool is_leaf(const Pattern& pattern, const Value* value) {
  switch (pattern.kind) {
  case Kind::integer:
    return equals_integer(value, pattern.text);
  case Kind::boolean:
    return value->getType()->isIntOrIntVectorTy(1) &&
           equals_integer(value, pattern.text == "true" ? "1" : "0");
  case Kind::floating:
    return equals_floating(value, pattern.text);
  case Kind::global:
    return llvm::isa<llvm::GlobalValue>(value) && value->getName() == pattern.text;
  case Kind::argument:
    return llvm::isa<llvm::Argument>(value);
  case Kind::constant:
    return llvm::isa<llvm::Constant>(value);
  case Kind::poison:
    return llvm::isa<llvm::PoisonValue>(value);
  case Kind::undef:
    return llvm::isa<llvm::UndefValue>(value) && !llvm::isa<llvm::PoisonValue>(value);
  case Kind::null:
    return llvm::isa<llvm::ConstantPointerNull>(scalar_of(value));
  case Kind::zero_initializer:
    return llvm::isa<llvm::Constant>(value) && llvm::cast<llvm::Constant>(value)->isNullValue();
  default:
    return pattern.kind == Kind::any;
  }
}

bool is_operator(const Operator& op, const Instruction& instruction) {
  if (op.kind == Operator::Kind::opcode)
    return instruction.getOpcode() == op.opcode;
  const llvm::GlobalValue* callee = callee_of(instruction);
  if (callee == nullptr || intrinsic_of(instruction) != op.intrinsic)
    return false;
  llvm::StringRef suffix = callee->getName();
  return suffix.consume_front(op.callee) &&
         (suffix.empty() || (op.kind == Operator::Kind::intrinsic && suffix[0] == '.'));
}

bool has_modifiers(const Operator& op, const Instruction& instruction, bool swapped) {
  const auto holds = [&](const Modifier& modifier) {
    if (modifier.kind == Modifier::Kind::flags)
      return (flags_of(instruction) & modifier.value) == modifier.value;
    if (modifier.kind == Modifier::Kind::atomic_operation)
      return llvm::cast<llvm::AtomicRMWInst>(instruction).getOperation() == modifier.value;
    const auto& comparison = llvm::cast<llvm::CmpInst>(instruction);
    return (swapped ? comparison.getSwappedPredicate() : comparison.getPredicate()) ==
           modifier.value;
  };
  return std::ranges::all_of(op.modifiers,
                             [&](const auto& group) { return std::ranges::any_of(group, holds); });
}

class Matcher {
public:
  explicit Matcher(bool ordered) : ordered_(ordered) {}

  std::optional<InstructionMatch> match_root(const Pattern& pattern, const Instruction& root) {
    if (!match(pattern, &root, [] { return true; }))
      return std::nullopt;
    if (found_.instructions.empty()) // the pattern is `_`
      found_.instructions.push_back(&root);
    return std::exchange(found_, {});
  }

private:
  using Rest = llvm::function_ref<bool()>;

  /// Leaves `found_` as it was when it fails.
  bool match(const Pattern& pattern, const Value* value, Rest rest) {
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

  bool bind(std::string_view name, const Value* value) {
    if (name.empty())
      return true;
    for (const auto& [bound_name, bound_value] : found_.bindings)
      if (bound_name == name)
        return bound_value == value;
    found_.bindings.emplace_back(name, value);
    return true;
  }

  bool match_shape(const Pattern& pattern, const Value* value, Rest rest) {
    if (!pattern.types.empty() && !has_type(pattern, *value->getType()))
      return false;
    if (pattern.kind == Kind::alternatives)
      return std::ranges::any_of(pattern.children,
                                 [&](const Pattern& child) { return match(child, value, rest); });
    if (pattern.kind != Kind::instruction)
      return is_leaf(pattern, value) && rest();
    const auto* instruction = llvm::dyn_cast<Instruction>(value);
    return instruction && match_instruction(pattern, *instruction, rest);
  }

  bool match_instruction(const Pattern& pattern, const Instruction& instruction, Rest rest) {
    const auto suits = [&](bool swapped) {
      return std::ranges::any_of(pattern.operators, [&](const Operator& op) {
        return is_operator(op, instruction) && has_modifiers(op, instruction, swapped);
      });
    };
    const bool straight = suits(false);
    const bool is_comparison = llvm::isa<llvm::CmpInst>(instruction);
    const bool swapped =
        !ordered_ && (is_comparison ? suits(true) : straight && instruction.isCommutative());
    if (!straight && !swapped)
      return false;
    Operands operands = operands_of(instruction);
    const size_t wanted = pattern.children.size();
    if (pattern.more_operands ? operands.size() < wanted : operands.size() != wanted)
      return false;
    found_.instructions.push_back(&instruction);
    if (straight && match_operands(pattern.children, operands, rest))
      return true;
    // A call that was never verified may lack its intrinsic's operands.
    if (!swapped || operands.size() < 2 || (straight && operands[0] == operands[1]))
      return false;
    std::swap(operands[0], operands[1]);
    return match_operands(pattern.children, operands, rest);
  }

  bool match_operands(llvm::ArrayRef<Pattern> patterns, llvm::ArrayRef<const Value*> operands,
                      Rest rest) {
    if (patterns.empty())
      return rest();
    return match(patterns[0], operands[0], [&] {
      return match_operands(patterns.drop_front(), operands.drop_front(), rest);
    });
  }

  bool has_type(const Pattern& pattern, const llvm::Type& type) {
    const uint32_t digest = digest_of(type);
    return std::ranges::any_of(pattern.types, [&](const TypePattern& wanted) {
      if (wanted.digest != digest)
        return false;
      std::string& text = type_texts_[&type];
      if (text.empty())
        text = text_of(type);
      return text == wanted.text;
    });
  }

  bool ordered_;
  InstructionMatch found_;
  llvm::DenseMap<const llvm::Type*, std::string> type_texts_;
};

} // namespace

std::vector<InstructionMatch> find_matches(const llvm::Module& module, const Pattern& pattern,
                                           bool ordered) {
  std::vector<InstructionMatch> matches;
  Matcher matcher(ordered);
  for (const llvm::Function& function : module)
    for (const Instruction& instruction : llvm::instructions(function))
      if (std::optional<InstructionMatch> match = matcher.match_root(pattern, instruction))
        matches.push_back(std::move(*match));
  return matches;
}

} // namespace irscan
