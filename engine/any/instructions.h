// Reads an instruction through LLVM's C interface, as patterns see it.
#pragma once

#include "engine/any/api.h"
#include "index/match/facts.h"
#include "index/match/instruction_table.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace irscan::any {

struct OpcodeInfo {
  /// What must be asked of LLVM, beyond the list of operands.
  enum class Form : uint8_t {
    plain,
    call,
    icmp,
    fcmp,
    atomicrmw,
    br,
    switch_,
    shuffle,
    indexed,
    address
  };

  std::string_view name;
  Form form = Form::plain;
  uint32_t possible_flags = 0;
  ValueShape shape = value_shape::none;
  std::span<const std::string_view> variants;
  std::array<ValueShape, 16> predicate_shapes{}; ///< for a comparison, in the order of `variants`
};

const OpcodeInfo& opcode_of(LLVMValueRef instruction);

/// See index/match/vocabulary.h.
uint32_t flags_of(LLVMValueRef instruction, const OpcodeInfo& opcode);

/// The place of its predicate or operation among `opcode.variants`. It may lie past their end.
size_t variant_of(LLVMValueRef instruction, const OpcodeInfo& opcode);

/// Without a suffix.
std::string intrinsic_name(unsigned id);

inline bool is_global(LLVMValueKind kind) {
  return kind == LLVMFunctionValueKind || kind == LLVMGlobalVariableValueKind ||
         kind == LLVMGlobalAliasValueKind || kind == LLVMGlobalIFuncValueKind;
}

/// A value's kind, and for a constant the scalar that has that kind.
struct Classified {
  ValueKind kind = ValueKind::other;
  LLVMValueRef scalar = nullptr;
};
Classified classify(LLVMValueRef value, LLVMValueKind kind);

/// For a vector that has `poison` in some lanes and one constant in the others, that; else null.
LLVMValueRef splat_beside_poison(LLVMValueRef value);

/// The type that a `getelementptr` steps over.
LLVMTypeRef source_type_of(LLVMValueRef address);

/// Nothing for a number that needs over 4,096 bits.
std::optional<llvm::APInt> integer_of(LLVMValueRef constant);
llvm::APFloat floating_of(LLVMValueRef constant);

/// The mask of a `shufflevector`, which LLVM does not keep as an operand.
LLVMValueRef mask_of(LLVMValueRef shuffle);

/// Equal for equal types, whichever module they are in.
uint32_t digest_of(LLVMTypeRef type);

/// As an operand's type is printed: a named structure without its body.
std::string spell(LLVMTypeRef type);

/// Calls `visit` with each operand in the order of `InstructionTable::operands`, but for a mask.
template <class Visit>
void for_each_operand(LLVMValueRef instruction, const OpcodeInfo& opcode, Visit visit) {
  using Form = OpcodeInfo::Form;
  if (opcode.form == Form::br || opcode.form == Form::switch_) {
    const unsigned successors = api.GetNumSuccessors(instruction);
    if (opcode.form == Form::switch_)
      visit(api.GetOperand(instruction, 0));
    else if (successors > 1)
      visit(api.GetCondition(instruction));
    for (unsigned number = 0; number < successors; ++number) {
      if (opcode.form == Form::switch_ && number > 0)
        visit(api.GetSwitchCaseValue != nullptr ? api.GetSwitchCaseValue(instruction, number)
                                                : api.GetOperand(instruction, 2 * number));
      visit(api.BasicBlockAsValue(api.GetSuccessor(instruction, number)));
    }
    return;
  }
  const unsigned count = opcode.form == Form::call ? api.GetNumArgOperands(instruction)
                                                   : api.GetNumOperands(instruction);
  for (unsigned number = 0; number < count; ++number)
    visit(api.GetOperand(instruction, number));
  if (opcode.form == Form::indexed) {
    LLVMTypeRef i32 = api.IntTypeInContext(api.GetTypeContext(api.TypeOf(instruction)), 32);
    for (const unsigned index :
         std::span(api.GetIndices(instruction), api.GetNumIndices(instruction)))
      visit(api.ConstInt(i32, index, false));
  }
}

} // namespace irscan::any
