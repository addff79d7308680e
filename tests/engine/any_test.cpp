// What the engine that speaks only LLVM's C interface must work out by itself.
#include "engine/any/complaints.h"
#include "engine/any/instructions.h"
#include "engine/any/table.h"
#include "index/match/vocabulary.h"

#include <gmock/gmock.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

namespace irscan {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

std::vector<std::pair<std::string, std::string>> split(std::string_view text) {
  std::vector<std::pair<std::string, std::string>> pairs;
  for (const Complaint& complaint : any::split_complaints(text))
    pairs.emplace_back(complaint.message, complaint.detail);
  return pairs;
}

TEST(AnyEngine, TellsMessagesFromTheValuesBelowThem) {
  EXPECT_THAT(
      split("First!\n  %x = add i32 %x, 1\nptr @g\nlabel %exit\n"
            "label requires a valid scope\n!0 = !{}\n<0x55d0c8> = !{}\n"
            "!dbg attachment is wrong\n!DIExpression(DW_OP_deref, DW_OP_deref)\n"
            "Wrong type!\n  ret void\n <2 x i32>Next one\ni32 7\n"),
      ElementsAre(Pair("First!", "  %x = add i32 %x, 1\nptr @g\nlabel %exit"),
                  Pair("label requires a valid scope", "!0 = !{}\n<unnumbered> = !{}"),
                  Pair("!dbg attachment is wrong", "!DIExpression(DW_OP_deref, DW_OP_deref)"),
                  Pair("Wrong type!", "  ret void\n <2 x i32>"), Pair("Next one", "i32 7")));
}

TEST(AnyEngine, CountsTheComplaintsThatItLeavesOut) {
  std::string text;
  for (size_t count = 0; count < max_complaints + 3; ++count)
    text += "It is wrong!\nptr @g\n";
  const std::vector<Complaint> complaints = any::split_complaints(text);
  ASSERT_EQ(complaints.size(), max_complaints);
  EXPECT_EQ(complaints.back().left_out, 3U);
  EXPECT_EQ(complaints.back().detail, "ptr @g");
}

TEST(AnyEngine, KnowsEachOpcodeAsLlvmDoes) {
  using llvm::Instruction;
  for (unsigned opcode = 1; opcode < Instruction::OtherOpsEnd; ++opcode) {
    const OpcodeTraits traits = traits_of(Instruction::getOpcodeName(opcode));
    EXPECT_EQ(traits.is_commutative, Instruction::isCommutative(opcode)) << opcode;
    if (Instruction::isCast(opcode) || Instruction::isBinaryOp(opcode)) {
      EXPECT_EQ(traits.operand_count, Instruction::isCast(opcode) ? 1U : 2U) << opcode;
    }
  }
  for (const auto predicate : llvm::CmpInst::FCmpPredicates()) {
    EXPECT_EQ(variants_of("fcmp")[predicate], llvm::CmpInst::getPredicateName(predicate).str());
    EXPECT_EQ(swapped_predicate(variants_of("fcmp")[predicate]),
              llvm::CmpInst::getPredicateName(llvm::CmpInst::getSwappedPredicate(predicate)).str());
  }
  using Update = llvm::AtomicRMWInst;
  for (unsigned code = Update::FIRST_BINOP; code <= Update::LAST_BINOP; ++code)
    EXPECT_THAT(variants_of("atomicrmw"),
                ::testing::Contains(Update::getOperationName(Update::BinOp(code)).str()));
}

TEST(AnyEngine, ReadsAndNamesOperandsAsLlvmDoes) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  const auto module = llvm::parseAssemblyString(R"(
    %pair = type {i8, i8}
    @0 = global i8 0
    @"a b$" = global i8 0
    declare void @use(...)
    define void @1(i32, i32 %named) {
      %2 = add i32 %0, %named
      call void (...) @use(i32 %2, ptr @0, ptr @1, ptr @"a b$", %pair {i8 1, i8 2}, i1 true,
        i128 -170141183460469231731687303715884105728, i65 18446744073709551616, i4000 -7,
        half 0xH3555, bfloat 0xR3EAB, float 0x3FB99999A0000000, x86_fp80 0xK3FFBCCCCCCCCCCCCCCCD,
        fp128 0xL999999999999999A3FFB999999999999, ppc_fp128 0xM3FB999999999999ABC5999999999999A,
        <2 x i128> splat (i128 5), <vscale x 2 x float> splat (float 2.0))
      br label %3
    3:
      ret void
    })",
                                                error, context);
  ASSERT_TRUE(module) << error.getMessage().str();
  llvm::Function& function = module->getFunctionList().back();
  any::OperandNames names(llvm::wrap(module.get()));
  size_t numbers = 0;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    EXPECT_EQ(any::opcode_of(llvm::wrap(&instruction)).name, instruction.getOpcodeName());
    for (const llvm::Value* operand : instruction.operand_values()) {
      std::string expected;
      llvm::raw_string_ostream stream(expected);
      operand->printAsOperand(stream, /*PrintType=*/false, module.get());
      LLVMValueRef value = llvm::wrap(operand);
      EXPECT_EQ(names.operand_text(llvm::wrap(&function), value), expected);
      const auto [kind, scalar] = any::classify(value, any::kind_of(value));
      numbers += scalar != nullptr;
      if (kind == ValueKind::integer) {
        EXPECT_EQ(any::integer_of(scalar), llvm::unwrap<llvm::ConstantInt>(scalar)->getValue());
      } else if (kind == ValueKind::floating) {
        EXPECT_TRUE(any::floating_of(scalar).bitwiseIsEqual(
            llvm::unwrap<llvm::ConstantFP>(scalar)->getValue()))
            << expected;
      }
    }
  }
  EXPECT_EQ(numbers, 12U);
}

} // namespace
} // namespace irscan
