#include "engine/tuned/bench/constructs.h"

#include "engine/tuned/bench/jobs.h"

#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>

namespace irscan::tuned {
namespace {

using llvm::Instruction;
namespace intrinsic = llvm::Intrinsic;

// The kinds are a function's definition, its declaration, each opcode and each intrinsic, in this
// order. A debug record counts as the intrinsic that it replaced.
constexpr ConstructKind definition = 0;
constexpr ConstructKind declaration = 1;
// LLVM numbers both opcodes and intrinsics from 1.
constexpr ConstructKind opcode_base = declaration;
constexpr ConstructKind intrinsic_base = opcode_base + Instruction::OtherOpsEnd - 1;

ConstructKind kind_of(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call && call->getIntrinsicID() != intrinsic::not_intrinsic)
    return intrinsic_base + call->getIntrinsicID();
  return opcode_base + instruction.getOpcode();
}

ConstructKind kind_of(const llvm::DbgRecord& record) {
  const auto* variable = llvm::dyn_cast<llvm::DbgVariableRecord>(&record);
  if (!variable)
    return intrinsic_base + intrinsic::dbg_label;
  if (variable->isDbgAssign())
    return intrinsic_base + intrinsic::dbg_assign;
  return intrinsic_base + (variable->isDbgValue() ? intrinsic::dbg_value : intrinsic::dbg_declare);
}

} // namespace

ListConstructsJob::Reply list_constructs(const ListConstructsJob&, std::string_view) {
  std::vector<std::string> names = {"function/define", "function/declare"};
  for (unsigned opcode = 1; opcode < Instruction::OtherOpsEnd; ++opcode)
    names.push_back(std::string("op/") + Instruction::getOpcodeName(opcode));
  for (intrinsic::ID id = 1; id < intrinsic::num_intrinsics; ++id)
    names.push_back("intrinsic/" + intrinsic::getBaseName(id).split('.').second.str());
  return names;
}

uint32_t Construct::form() const {
  if (record)
    return 0;
  const llvm::Type* type = instruction ? instruction->getType() : function->getReturnType();
  const size_t operands = instruction ? instruction->getNumOperands() : function->arg_size();
  const bool is_adorned = instruction
                              ? instruction->hasMetadata()
                              : function->hasMetadata() || !function->getAttributes().isEmpty();
  return std::min<size_t>(operands, 255) << 9 | type->getTypeID() << 1 | uint32_t{is_adorned};
}

void for_each_construct(llvm::Module& module, llvm::function_ref<void(const Construct&)> visit) {
  for (llvm::Function& function : module) {
    visit({function.isDeclaration() ? declaration : definition, &function});
    for (llvm::BasicBlock& block : function)
      for (Instruction& instruction : block) {
        for (llvm::DbgRecord& record : instruction.getDbgRecordRange())
          visit({kind_of(record), &function, &instruction, &record});
        visit({kind_of(instruction), &function, &instruction});
      }
  }
}

} // namespace irscan::tuned
