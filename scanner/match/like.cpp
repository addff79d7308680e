#include "scanner/match/like.h"

#include "scanner/inputs/containers.h"
#include "scanner/match/operands.h"
#include "scanner/match/pattern.h"
#include "scanner/match/vocabulary.h"
#include "scanner/modules/load.h"
#include "support/lines.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ModuleSlotTracker.h>

#include <algorithm>

namespace irscan {
namespace {

using llvm::Instruction;
using llvm::Value;

std::string floating_literal(const llvm::APFloat& value) {
  if (value.isNaN())
    return "nan";
  if (value.isInfinity())
    return value.isNegative() ? "-inf" : "inf";
  const unsigned bits = llvm::APFloat::getSizeInBits(value.getSemantics());
  llvm::SmallString<64> text;
  if (bits <= 32)
    text = fmt::format("{}", value.convertToFloat());
  else if (bits == 64)
    text = fmt::format("{}", value.convertToDouble());
  else
    value.toString(text);
  return std::string(text) + (text.find_first_of(".eE") == llvm::StringRef::npos ? ".0" : "");
}

std::string constant_pattern(const Value* constant) {
  if (llvm::isa<llvm::UndefValue>(constant))
    return llvm::isa<llvm::PoisonValue>(constant) ? "poison" : "undef";
  const Value* scalar = scalar_of(constant);
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(scalar)) {
    if (integer->getBitWidth() == 1)
      return integer->isOne() ? "true" : "false";
    const std::string digits = llvm::toString(integer->getValue(), 10, /*Signed=*/true);
    return digits.size() <= max_literal_size ? digits : "const";
  }
  if (const auto* floating = llvm::dyn_cast<llvm::ConstantFP>(scalar))
    return floating_literal(floating->getValue());
  if (llvm::isa<llvm::ConstantPointerNull>(scalar))
    return "null";
  return llvm::isa<llvm::ConstantAggregateZero>(constant) ? "zeroinitializer" : "const";
}

/// Writes the pattern for one value. An instruction that it uses twice is named the first time.
class PatternWriter {
public:
  PatternWriter(llvm::ModuleSlotTracker& slots, const Value* root) : slots_(slots) {
    for (std::vector<const Value*> pending{root}; !pending.empty();) {
      const auto* instruction = llvm::dyn_cast<Instruction>(pending.back());
      pending.pop_back();
      if (instruction && ++uses_[instruction] == 1)
        llvm::append_range(pending, operands_of(*instruction));
    }
  }

  std::string write(const Value* value, size_t depth = 0) {
    const auto* instruction = llvm::dyn_cast<Instruction>(value);
    if (llvm::isa<llvm::Argument>(value) || written_.contains(instruction))
      return name_of(value);
    if (instruction == nullptr)
      return !llvm::isa<llvm::Constant>(value) ? "_"
             : value->hasName()                ? name_of(value)
                                               : constant_pattern(value);
    if (depth == max_pattern_depth)
      return "_"; // already too deep, as the parser will say
    written_.insert(instruction);
    std::vector<std::string> operands;
    for (const Value* operand : operands_of(*instruction))
      operands.push_back(write(operand, depth + 1));
    return fmt::format("{}{}{}({})", uses_[instruction] > 1 ? name_of(value) + " = " : "",
                       operator_of(*instruction), modifier_words(*instruction),
                       llvm::join(operands, ", "));
  }

private:
  std::string operator_of(const Instruction& instruction) {
    if (const llvm::Intrinsic::ID intrinsic = intrinsic_of(instruction))
      return llvm::Intrinsic::getBaseName(intrinsic).str();
    const llvm::GlobalValue* callee = callee_of(instruction);
    return callee && callee->hasName() ? name_of(callee) : instruction.getOpcodeName();
  }

  std::string name_of(const Value* value) { return operand_text(*value, slots_); }

  llvm::ModuleSlotTracker& slots_;
  llvm::DenseMap<const Instruction*, size_t> uses_;
  llvm::DenseSet<const Instruction*> written_;
};

struct Derivation {
  std::string pattern;
  std::string fault; ///< as it follows the file's name

  IRSCAN_FIELDS(pattern, fault)
};

Derivation derive_from(const llvm::Function& function) {
  llvm::ModuleSlotTracker slots(function.getParent(), /*ShouldInitializeAllMetadata=*/false);
  slots.incorporateFunction(function);
  std::vector<std::string> patterns;
  for (const llvm::BasicBlock& block : function)
    if (const auto* exit = llvm::dyn_cast_if_present<llvm::ReturnInst>(block.getTerminator()))
      if (const auto* root = llvm::dyn_cast_if_present<Instruction>(exit->getReturnValue()))
        patterns.push_back(PatternWriter(slots, root).write(root));
  if (patterns.empty())
    return {.fault = fmt::format(": {} does not return the result of an instruction",
                                 operand_text(function, slots))};
  return {patterns.size() == 1 ? patterns[0] : "(" + llvm::join(patterns, ") | (") + ")"};
}

Derivation derive_pattern(const bool& is_bitcode, std::string_view bytes) {
  // Reports often leave out the declarations of what they call.
  const Reading reading{.allow_incomplete_ir = true};
  const LoadedModule loaded(bytes, is_bitcode, reading, LoadedModule::Checks::none);
  const llvm::Module* module = loaded.module();
  if (module == nullptr) {
    const Diagnostic& error = loaded.diagnostics.back();
    const std::string place = error.line ? fmt::format(":{}:{}", error.line, error.column) : "";
    return {.fault = fmt::format("{}: {}{}{}", place, error.message, error.hint.empty() ? "" : "\n",
                                 error.hint)};
  }
  if (const llvm::Function* source = module->getFunction("src"); source && !source->empty())
    return derive_from(*source);
  for (const llvm::Function& function : *module)
    if (!function.empty())
      return derive_from(function);
  return {.fault = ": it defines no function"};
}

} // namespace

std::string pattern_like(std::string_view path, std::string_view bytes, const Limits& limits) {
  bytes.remove_prefix(byte_order_mark_size(bytes));
  const JobOutcome outcome =
      run_fenced<derive_pattern>(limits, holds_bitcode(bytes), bytes, Transfer::verbatim);
  if (!outcome.returned())
    throw Error(fmt::format("{}: {}", path, outcome.text));
  auto derivation = outcome.reply<Derivation>();
  if (!derivation.fault.empty())
    throw Error(fmt::format("{}{}", path, derivation.fault));
  return std::move(derivation.pattern);
}

} // namespace irscan
