// An instruction's operands and callee as patterns see them: as the IR's text has them.
#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace irscan {

using Operands = llvm::SmallVector<const llvm::Value*, 8>;

/// Calls `visit` with each operand in written order. That takes in the mask of a `shufflevector`
/// and the indices of `extractvalue` and `insertvalue`, and leaves out a call's callee and bundles
/// and a `phi`'s blocks.
template <class Visit>
void for_each_operand(const llvm::Instruction& instruction, Visit visit) {
  using llvm::cast;
  using llvm::Instruction;
  const auto visit_all = [&](const auto& uses) {
    for (const llvm::Use& use : uses)
      visit(use.get());
  };
  const auto visit_indices = [&](llvm::ArrayRef<unsigned> indices) {
    for (const unsigned index : indices)
      visit(llvm::ConstantInt::get(instruction.getContext(), llvm::APInt(32, index)));
  };
  switch (instruction.getOpcode()) {
  case Instruction::Call:
  case Instruction::CallBr:
  case Instruction::Invoke:
    return visit_all(cast<llvm::CallBase>(instruction).args());
  case Instruction::Br: {
    const auto& branch = cast<llvm::BranchInst>(instruction);
    if (branch.isConditional())
      visit(branch.getCondition());
    for (unsigned number = 0; number < branch.getNumSuccessors(); ++number)
      visit(branch.getSuccessor(number));
    return;
  }
  case Instruction::Switch: {
    const auto& choice = cast<llvm::SwitchInst>(instruction);
    visit(choice.getCondition());
    visit(choice.getDefaultDest());
    for (const auto& entry : choice.cases()) {
      visit(entry.getCaseValue());
      visit(entry.getCaseSuccessor());
    }
    return;
  }
  case Instruction::ShuffleVector:
    visit_all(instruction.operands());
    return visit(cast<llvm::ShuffleVectorInst>(instruction).getShuffleMaskForBitcode());
  case Instruction::ExtractValue:
    visit_all(instruction.operands());
    return visit_indices(cast<llvm::ExtractValueInst>(instruction).getIndices());
  case Instruction::InsertValue:
    visit_all(instruction.operands());
    return visit_indices(cast<llvm::InsertValueInst>(instruction).getIndices());
  default:
    return visit_all(instruction.operands());
  }
}

inline Operands operands_of(const llvm::Instruction& instruction) {
  Operands operands;
  for_each_operand(instruction, [&](const llvm::Value* operand) { operands.push_back(operand); });
  return operands;
}

/// The function or alias that the instruction calls by name, or null.
inline const llvm::GlobalValue* callee_of(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call ? llvm::dyn_cast<llvm::GlobalValue>(call->getCalledOperand()) : nullptr;
}

/// LLVM's number for the intrinsic that the instruction calls, or 0.
inline llvm::Intrinsic::ID intrinsic_of(const llvm::Instruction& instruction) {
  const auto* function = llvm::dyn_cast_if_present<llvm::Function>(callee_of(instruction));
  return function ? function->getIntrinsicID() : 0;
}

/// What a literal is compared with: the element of a splat, else the value itself.
inline const llvm::Value* scalar_of(const llvm::Value* value) {
  if (const auto* constant = llvm::dyn_cast<llvm::Constant>(value))
    if (constant->getType()->isVectorTy())
      if (const llvm::Constant* element = constant->getSplatValue())
        return element;
  return value;
}

/// How the value is written as an operand, without its type. `slots` knows its function.
inline std::string operand_text(const llvm::Value& value, llvm::ModuleSlotTracker& slots) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  value.printAsOperand(stream, /*PrintType=*/false, slots);
  return text;
}

} // namespace irscan
