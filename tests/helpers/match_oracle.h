// Twenty patterns, each with a twin written in LLVM's PatternMatch.h that shares no code with
// irscan's matcher. The tests compare the two on random modules, and bench/match.py on a real tree.
#pragma once

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include <string_view>

namespace irscan::oracle {

using namespace llvm::PatternMatch;
using llvm::ICmpInst;
using llvm::Instruction;
using llvm::Value;
namespace intrinsic = llvm::Intrinsic;

/// `m_c_SpecificICmp`, which LLVM 19 lacks.
bool compares(Value* value, ICmpInst::Predicate wanted, const auto& left, const auto& right) {
#if LLVM_VERSION_MAJOR >= 20
  return match(value, m_c_SpecificICmp(wanted, left, right));
#else
  ICmpInst::Predicate found{};
  return match(value, m_c_ICmp(found, left, right)) && found == wanted;
#endif
}

/// `m_Power2` and its kin also take vectors whose lanes differ, and irscan's words take only
/// splats.
auto splat(const auto& matcher) {
  static thread_local const llvm::APInt* ignored = nullptr;
  return m_CombineAnd(m_APInt(ignored), matcher);
}

/// `m_OneUse`, but never for a global, nor for the constants whose uses LLVM 19 still lists.
bool has_one_use(Value* value) {
  return !llvm::isa<llvm::Constant>(value) && match(value, m_OneUse(m_Value()));
}

struct Twin {
  std::string_view pattern;
  bool (*matches)(Instruction* root);
  bool poison_lanes = false; ///< the pattern goes with --poison-lanes
};

// PatternMatch.h does not backtrack, so each twin binds its names where it has no choice to make.
constexpr Twin twins[] = {
    {"zext(icmp(_, _))",
     [](Instruction* root) { return match(root, m_ZExt(m_ICmp(m_Value(), m_Value()))); }},
    {"select(icmp eq(%x, 0), _, %x)",
     [](Instruction* root) {
       Value* test = nullptr;
       Value* x = nullptr;
       return match(root, m_Select(m_Value(test), m_Value(), m_Value(x))) &&
              compares(test, ICmpInst::ICMP_EQ, m_Specific(x), m_SpecificInt(0));
     }},
    {"add nsw(shl(%x, const), %x) : <4 x i32>",
     [](Instruction* root) {
       Value* x = nullptr;
       auto* i32 = llvm::Type::getInt32Ty(root->getContext());
       return match(root, m_c_Add(m_Shl(m_Value(x), m_Constant()), m_Deferred(x))) &&
              root->hasNoSignedWrap() && root->getType() == llvm::FixedVectorType::get(i32, 4);
     }},
    {"llvm.memcpy(_, _, const, true)",
     [](Instruction* root) {
       return match(root, m_Intrinsic<intrinsic::memcpy>()) &&
              llvm::cast<llvm::CallInst>(root)->arg_size() == 4 &&
              match(root,
                    m_Intrinsic<intrinsic::memcpy>(m_Value(), m_Value(), m_Constant(), m_One()));
     }},
    {"shufflevector(_, poison, ...)",
     [](Instruction* root) { return match(root, m_Shuffle(m_Value(), m_Poison())); }},
    {"or(and(%x, %y), xor(%x, %y))",
     [](Instruction* root) {
       Value* x = nullptr;
       Value* y = nullptr;
       return match(root,
                    m_c_Or(m_And(m_Value(x), m_Value(y)), m_c_Xor(m_Deferred(x), m_Deferred(y))));
     }},
    {"icmp ult(add(%x, _), %x)",
     [](Instruction* root) {
       Value* x = nullptr;
       return compares(root, ICmpInst::ICMP_UGT, m_Value(x), m_c_Add(m_Deferred(x), m_Value()));
     }},
    {"llvm.smax|llvm.smin(sub(0, %x), %x)",
     [](Instruction* root) {
       // LLVM 21's m_c_Intrinsic would try a deferred value before it is bound.
       Value* x = nullptr;
       Value* y = nullptr;
       return (match(root, m_Intrinsic<intrinsic::smax>(m_Value(x), m_Value(y))) ||
               match(root, m_Intrinsic<intrinsic::smin>(m_Value(x), m_Value(y)))) &&
              (match(x, m_Sub(m_SpecificInt(0), m_Specific(y))) ||
               match(y, m_Sub(m_SpecificInt(0), m_Specific(x))));
     }},
    {"fadd(fmul(_, 2.0), arg)",
     [](Instruction* root) {
       Value* other = nullptr;
       const auto doubled = m_c_FMul(m_Value(), m_SpecificFP(2.0));
       return match(root, m_c_FAdd(doubled, m_Value(other))) && llvm::isa<llvm::Argument>(other);
     }},
    {"store(add|sub(load(%p), 1), %p)",
     [](Instruction* root) {
       Value* stored = nullptr;
       Value* p = nullptr;
       return match(root, m_Store(m_Value(stored), m_Value(p))) &&
              match(stored, m_CombineOr(m_c_Add(m_Load(m_Specific(p)), m_SpecificInt(1)),
                                        m_Sub(m_Load(m_Specific(p)), m_SpecificInt(1))));
     }},
    {"add(oneuse(add(_, %b)), %b)",
     [](Instruction* root) {
       Value* b = nullptr;
       return match(root, m_c_Add(m_Value(b), m_OneUse(m_c_Add(m_Value(), m_Deferred(b)))));
     }},
    {"load(oneuse(_))",
     [](Instruction* root) {
       return match(root, m_Load(m_Value())) && has_one_use(root->getOperand(0));
     }},
    {"and(_, pow2|negpow2)",
     [](Instruction* root) {
       return match(root, m_c_And(m_Value(), splat(m_CombineOr(m_Power2(), m_NegatedPower2()))));
     }},
    {"binop !nsw(oneuse(binop), mask|signmask)",
     [](Instruction* root) {
       const auto inner = m_OneUse(m_BinOp());
       const auto bits = splat(m_CombineOr(m_LowBitMask(), m_SignMask()));
       const bool has_nsw =
           llvm::isa<llvm::OverflowingBinaryOperator>(root) && root->hasNoSignedWrap();
       return !has_nsw && (root->isCommutative() ? match(root, m_c_BinOp(inner, bits))
                                                 : match(root, m_BinOp(inner, bits)));
     }},
    {"shl(!const, 0..7) : i*",
     [](Instruction* root) {
       const llvm::APInt* amount = nullptr;
       return match(root, m_Shl(m_Unless(m_Constant()), m_APInt(amount))) && amount->ule(7) &&
              root->getType()->isIntegerTy();
     }},
    {"cast(cmp) : <* x i*>",
     [](Instruction* root) {
       return llvm::isa<llvm::CastInst>(root) && match(root->getOperand(0), m_Cmp()) &&
              llvm::isa<llvm::FixedVectorType>(root->getType()) &&
              root->getType()->isIntOrIntVectorTy();
     }},
    {"minmax(sub(!%x, _), %x)",
     [](Instruction* root) {
       const auto fits = [&](unsigned first) {
         return match(root->getOperand(first),
                      m_Sub(m_Unless(m_Specific(root->getOperand(1 - first))), m_Value()));
       };
       return llvm::isa<llvm::MinMaxIntrinsic>(root) && (fits(0) || fits(1));
     }},
    {"getelementptr(_, !const) : <vscale x * x *> | i8",
     [](Instruction* root) {
       const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(root);
       return address && address->getNumIndices() == 1 &&
              !match(root->getOperand(1), m_Constant()) &&
              (llvm::isa<llvm::ScalableVectorType>(root->getType()) ||
               llvm::isa<llvm::ScalableVectorType>(address->getSourceElementType()) ||
               address->getSourceElementType()->isIntegerTy(8));
     }},
    {"xor(_, -1)", [](Instruction* root) { return match(root, m_c_Xor(m_Value(), m_AllOnes())); },
     /*poison_lanes=*/true},
    {"sub(0, !oneuse(_))",
     [](Instruction* root) {
       return match(root, m_Sub(m_ZeroInt(), m_Value())) && !has_one_use(root->getOperand(1));
     },
     /*poison_lanes=*/true},
};

} // namespace irscan::oracle
