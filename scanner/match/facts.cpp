#include "scanner/match/facts.h"

#include "scanner/match/fact_keys.h"
#include "scanner/match/operands.h"
#include "scanner/match/vocabulary.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Module.h>

#include <bit>

namespace irscan {
namespace {

using llvm::CmpInst;
using llvm::Instruction;

Shape instruction_shape(const Instruction& instruction) {
  if (llvm::isa<llvm::CallBase>(instruction))
    return call_shape(intrinsic_of(instruction));
  if (const auto* comparison = llvm::dyn_cast<CmpInst>(&instruction))
    return comparison_shape(comparison->getOpcode(), comparison->getPredicate());
  return instruction.getOpcode();
}

Shape shape_of(const llvm::Value* value) {
  if (const auto* instruction = llvm::dyn_cast<Instruction>(value))
    return instruction_shape(*instruction);
  if (!llvm::isa<llvm::Constant>(value))
    return llvm::isa<llvm::Argument>(value) ? shape::argument : shape::none;
  if (llvm::isa<llvm::UndefValue>(value))
    return llvm::isa<llvm::PoisonValue>(value) ? shape::poison : shape::undef;
  const llvm::Value* scalar = scalar_of(value);
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(scalar))
    return integer_shape(integer->getValue());
  return llvm::isa<llvm::ConstantFP>(scalar)            ? shape::floating
         : llvm::isa<llvm::ConstantPointerNull>(scalar) ? shape::null
                                                        : shape::other_constant;
}

class Recorder {
public:
  void record(const Instruction& instruction) {
    const Shape user = instruction_shape(instruction);
    if (add(make_fact(FactKind::has_type, user, digest_of(*instruction.getType()))))
      add(make_fact(FactKind::occurs, user, 0));
    if (llvm::isa<llvm::InvokeInst, llvm::CallBrInst>(instruction))
      add(make_fact(FactKind::occurs, instruction.getOpcode(), 0));
    for (uint32_t flags = flags_of(instruction); flags != 0; flags &= flags - 1)
      add(make_fact(FactKind::has_flag, user, std::countr_zero(flags)));
    size_t position = 0;
    for_each_operand(instruction, [&](const llvm::Value* value) {
      if (const Shape operand = shape_of(value))
        add(operand_fact(user, position, operand));
      ++position;
    });
  }

  bool add(Fact fact) {
    if (!seen_.insert(fact).second)
      return false;
    facts.push_back(fact);
    return true;
  }

  std::vector<Fact> facts;

private:
  llvm::SmallDenseSet<Fact, 256> seen_;
};

} // namespace

std::vector<Fact> facts_of(const llvm::Module& module) {
  Recorder recorder;
  for (const llvm::Function& function : module)
    for (const llvm::BasicBlock& block : function)
      for (const Instruction& instruction : block)
        recorder.record(instruction);
  for (const llvm::GlobalValue& global : module.global_values())
    if (!global.materialized_use_empty() && !global.getName().starts_with("llvm."))
      recorder.add(global_fact(global.getName()));
  return std::move(recorder.facts);
}

} // namespace irscan
