#include "scanner/bench/constructs.h"

#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>

namespace irscan {
namespace {

using llvm::Instruction;
namespace intrinsic = llvm::Intrinsic;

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

bool is_debug_record(ConstructKind kind) {
  return is_intrinsic(kind) &&
         intrinsic::getBaseName(kind - intrinsic_base).starts_with("llvm.dbg.");
}

} // namespace

ConstructKind number_of_construct_kinds() { return intrinsic_base + intrinsic::num_intrinsics; }

bool is_intrinsic(ConstructKind kind) { return kind > intrinsic_base; }

std::string name_of_construct(ConstructKind kind) {
  if (is_intrinsic(kind))
    return "intrinsic/" + intrinsic::getBaseName(kind - intrinsic_base).split('.').second.str();
  if (kind > opcode_base)
    return std::string("op/") + Instruction::getOpcodeName(kind - opcode_base);
  return kind == definition ? "function/define" : "function/declare";
}

ConstructKind kind_of_intrinsic(std::string_view name) {
  return intrinsic_base + intrinsic::lookupIntrinsicID("llvm." + std::string(name));
}

ConstructKind inlined_kind_of(ConstructKind kind) {
  return is_intrinsic(kind) && !is_debug_record(kind) ? opcode_base + Instruction::Call : kind;
}

Family inlined_family_of(ConstructKind kind) {
  if (kind <= opcode_base)
    return Family::functions;
  if (is_intrinsic(kind))
    return is_debug_record(kind) ? Family::debug_info : Family::calls;
  const unsigned opcode = kind - opcode_base;
  switch (opcode) {
  case Instruction::Call:
  case Instruction::Invoke:
  case Instruction::CallBr:
    return Family::calls;
  case Instruction::LandingPad:
  case Instruction::Resume:
  case Instruction::CatchSwitch:
  case Instruction::CatchPad:
  case Instruction::CatchRet:
  case Instruction::CleanupPad:
  case Instruction::CleanupRet:
    return Family::exceptions;
  default:
    break;
  }
  if (opcode == Instruction::PHI || Instruction::isTerminator(opcode))
    return Family::control_flow;
  const bool is_memory =
      opcode >= Instruction::MemoryOpsBegin && opcode < Instruction::MemoryOpsEnd;
  return is_memory ? Family::memory : Family::operators;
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

} // namespace irscan
