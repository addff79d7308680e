#include "engine/tuned/bench/copies.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace irscan::tuned {
namespace {

using llvm::BasicBlock;
using llvm::Function;
using llvm::Instruction;

/// The copies of values, for the copies of their users.
using Replacements = llvm::SmallDenseMap<llvm::Value*, llvm::Value*>;

Instruction* append_copy(Instruction& original, BasicBlock& block, Replacements& replacements) {
  Instruction* copy = original.clone();
  copy->insertInto(&block, block.end());
  for (llvm::Use& operand : copy->operands())
    if (llvm::Value* replacement = replacements.lookup(operand.get()))
      operand.set(replacement);
  replacements[&original] = copy;
  return copy;
}

BasicBlock& new_block(Function& function) {
  return *BasicBlock::Create(function.getContext(), "", &function);
}

void end_block(BasicBlock& block) { new llvm::UnreachableInst(block.getContext(), &block); }

void copy_terminator(Instruction& original, BasicBlock& block) {
  Replacements replacements;
  Instruction* copy = append_copy(original, block, replacements);
  // A catch pad belongs to one catchswitch alone.
  if (auto* dispatch = llvm::dyn_cast<llvm::CatchSwitchInst>(copy))
    for (unsigned i = dispatch->hasUnwindDest() ? 1 : 0; i < dispatch->getNumSuccessors(); ++i) {
      BasicBlock& handler = new_block(*block.getParent());
      append_copy(*dispatch->getSuccessor(i)->getFirstNonPHIIt(), handler, replacements);
      end_block(handler);
      dispatch->setSuccessor(i, &handler);
    }
  for (BasicBlock* successor : llvm::successors(&block))
    for (llvm::PHINode& phi : successor->phis())
      phi.addIncoming(phi.getIncomingValueForBlock(original.getParent()), &block);
}

void copy_into_block(Instruction& original, bool surroundings_only) {
  if (original.isTerminator()) {
    if (!surroundings_only)
      copy_terminator(original, new_block(*original.getFunction()));
    return;
  }
  BasicBlock& block = new_block(*original.getFunction());
  Replacements replacements;
  if (!surroundings_only)
    append_copy(original, block, replacements);
  // Some calls must be followed by the return of their result.
  if (llvm::isa<llvm::ReturnInst>(original.getNextNode()))
    append_copy(*original.getNextNode(), block, replacements);
  else
    end_block(block);
}

Function& new_function_like(Function& original) {
  Function* function = Function::Create(original.getFunctionType(), original.getLinkage(),
                                        original.getAddressSpace(), "", original.getParent());
  function->copyAttributesFrom(&original);
  return *function;
}

void copy_into_function(Instruction& original, bool surroundings_only) {
  Function& function = new_function_like(*original.getFunction());
  BasicBlock& block = new_block(function);
  Replacements replacements;
  for (llvm::Argument& argument : original.getFunction()->args())
    replacements[&argument] = function.getArg(argument.getArgNo());
  for (auto at = original.getParent()->begin(); &*at != &original; ++at)
    append_copy(*at, block, replacements);
  if (!surroundings_only)
    append_copy(original, block, replacements);
  end_block(block);
}

void copy_beside(const Construct& construct) {
  if (construct.record)
    construct.record->clone()->insertBefore(construct.record);
  else if (construct.instruction)
    construct.instruction->clone()->insertBefore(construct.instruction->getIterator());
  else if (construct.function->isDeclaration())
    new_function_like(*construct.function);
  else
    end_block(new_block(new_function_like(*construct.function)));
}

} // namespace

bool can_place(const Construct& construct, Placement placement) {
  const Instruction* instruction = construct.instruction;
  if (construct.record || !instruction)
    return placement == Placement::beside;
  if (instruction->isTerminator() || instruction->isEHPad())
    return placement == Placement::own_block;
  return placement != Placement::own_function || instruction->getParent()->isEntryBlock();
}

void add_copies(const Construct& construct, Placement placement, uint32_t count,
                bool surroundings_only) {
  for (uint32_t i = 0; i < count; ++i) {
    if (placement == Placement::own_block)
      copy_into_block(*construct.instruction, surroundings_only);
    else if (placement == Placement::own_function)
      copy_into_function(*construct.instruction, surroundings_only);
    else if (!surroundings_only)
      copy_beside(construct);
  }
}

} // namespace irscan::tuned
