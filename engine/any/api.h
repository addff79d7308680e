// LLVM's C interface as a table of functions. This engine reaches LLVM through nothing else, so
// any library that can fill the table will do. engine/builtin_llvm.cpp fills it.
#pragma once

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

// Each by its name without "LLVM".
// clang-format off
#define IRSCAN_LLVM_FUNCTIONS(X)                                                                   \
  X(AddFunction) X(BasicBlockAsValue) X(CanValueUseFastMathFlags) X(ConstInt) X(ConstTrunc)        \
  X(ConstIntOfArbitraryPrecision)                                                                  \
  X(ConstIntGetZExtValue) X(ConstNull) X(ConstRealGetDouble) X(ConstVector) X(ContextCreate)       \
  X(ContextDispose) X(ContextSetDiagnosticHandler) X(CreateMemoryBufferWithMemoryRange)            \
  X(DeleteFunction) X(DisposeMemoryBuffer) X(DisposeMessage) X(DisposeModule)                      \
  X(GEPGetNoWrapFlags) X(GetAggregateElement) X(GetAtomicRMWBinOp) X(GetBitcodeModuleInContext2)   \
  X(GetCalledValue) X(GetCondition) X(GetConstOpcode) X(GetDataLayoutStr)                          \
  X(GetDiagInfoDescription) X(GetDiagInfoSeverity) X(GetElementType) X(GetExact)                   \
  X(GetFCmpPredicate) X(GetFastMathFlags) X(GetFirstBasicBlock) X(GetFirstFunction)                \
  X(GetFirstGlobal) X(GetFirstGlobalAlias) X(GetFirstGlobalIFunc) X(GetFirstInstruction)           \
  X(GetFirstParam) X(GetFirstUse) X(GetICmpPredicate) X(GetIndices) X(GetInstructionOpcode)        \
  X(GetIntTypeWidth) X(GetIntrinsicDeclaration) X(GetIntrinsicID) X(GetIsDisjoint)                 \
  X(GetMaskValue) X(GetModuleContext) X(GetModuleDebugMetadataVersion) X(GetNNeg) X(GetNSW)        \
  X(GetNUW) X(GetNamedFunction) X(GetNextBasicBlock) X(GetNextFunction) X(GetNextGlobal)           \
  X(GetNextGlobalAlias) X(GetNextGlobalIFunc) X(GetNextInstruction) X(GetNextParam)                \
  X(GetNumArgOperands) X(GetNumIndices) X(GetNumMaskElements) X(GetNumOperands)                    \
  X(GetNumSuccessors) X(GetOperand) X(GetOrdering) X(GetReturnType) X(GetPointerAddressSpace)      \
  X(GetPoison) X(GetSourceFileName) X(GetSuccessor) X(GetTarget) X(GetTypeContext) X(GetTypeKind)  \
  X(GetValueKind) X(GetValueName2) X(GetVectorSize) X(GetVolatile) X(GetWeak)                      \
  X(GlobalGetValueType) X(InstallFatalErrorHandler) X(IntTypeInContext)                            \
  X(IntrinsicCopyOverloadedName) X(IntrinsicIsOverloaded) X(IsConstant) X(IsDeclaration)           \
  X(IsNull) X(LookupIntrinsicID) X(ModuleCreateWithNameInContext) X(ParseBitcodeInContext2)        \
  X(ParseCommandLineOptions) X(ParseIRInContext) X(PrintModuleToString) X(PrintTypeToString)       \
  X(PrintValueToString) X(ScalableVectorType) X(SetDataLayout) X(SetModuleIdentifier)              \
  X(SetSourceFileName) X(SetTarget) X(StripModuleDebugInfo) X(TypeOf)
// clang-format on

namespace irscan::any {

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses): LLVM's own names
struct Api {
#define IRSCAN_DECLARE(name) decltype(&::LLVM##name) name;
  IRSCAN_LLVM_FUNCTIONS(IRSCAN_DECLARE)
#undef IRSCAN_DECLARE

  decltype(&::LLVMVerifyModule) VerifyModule;
  decltype(&::LLVMVerifyFunction) VerifyFunction;

  /// Null before LLVM 21.
  LLVMBool (*GetICmpSameSign)(LLVMValueRef comparison);
  /// Null before LLVM 22, where the values of a switch's cases are among its operands.
  LLVMValueRef (*GetSwitchCaseValue)(LLVMValueRef choice, unsigned successor);

  // The C interface has nothing for these two.

  /// One more than the last intrinsic's number.
  unsigned intrinsic_count;
  /// The data layout that `opt` gives a module that has this triple and no layout; empty if none.
  std::string (*data_layout_for)(const std::string& triple);
};
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)

extern const Api api;

/// Takes over a string that LLVM has allocated.
inline std::string take_text(const char* text) {
  const std::unique_ptr<char, void (*)(char*)> owner(const_cast<char*>(text), api.DisposeMessage);
  return text != nullptr ? text : "";
}

/// Empty if it has none.
inline std::string_view name_of(LLVMValueRef value) {
  size_t size = 0;
  const char* name = api.GetValueName2(value, &size);
  return {name, size};
}

/// LLVMGetValueKind says "instruction" of a constant that it has no name for, such as `no_cfi @f`.
/// Here those count as block addresses, which like them have no parts to look at.
inline LLVMValueKind kind_of(LLVMValueRef value) {
  const LLVMValueKind kind = api.GetValueKind(value);
  return kind == LLVMInstructionValueKind && api.IsConstant(value) != 0 ? LLVMBlockAddressValueKind
                                                                        : kind;
}

/// One of LLVM's linked lists, for a range-based loop. The loop may delete the current element.
template <class Element>
class List {
public:
  using Next = Element (*)(Element);

  List(Element first, Next next) : next_(next), following_(first) { ++*this; }

  List begin() const { return *this; }
  std::nullptr_t end() const { return nullptr; }
  bool operator!=(std::nullptr_t) const { return current_ != nullptr; }
  Element operator*() const { return current_; }
  void operator++() {
    current_ = following_;
    following_ = current_ != nullptr ? next_(current_) : nullptr;
  }

private:
  Next next_;
  Element current_ = nullptr;
  Element following_;
};

inline List<LLVMValueRef> functions_of(LLVMModuleRef module) {
  return {api.GetFirstFunction(module), api.GetNextFunction};
}

/// The functions that have a body.
inline std::vector<LLVMValueRef> definitions_of(LLVMModuleRef module) {
  std::vector<LLVMValueRef> definitions;
  for (LLVMValueRef function : functions_of(module))
    if (api.IsDeclaration(function) == 0)
      definitions.push_back(function);
  return definitions;
}

inline List<LLVMBasicBlockRef> blocks_of(LLVMValueRef function) {
  return {api.GetFirstBasicBlock(function), api.GetNextBasicBlock};
}

inline List<LLVMValueRef> instructions_of(LLVMBasicBlockRef block) {
  return {api.GetFirstInstruction(block), api.GetNextInstruction};
}

template <class Visit>
void for_each_instruction(LLVMValueRef function, Visit visit) {
  for (LLVMBasicBlockRef block : blocks_of(function))
    for (LLVMValueRef instruction : instructions_of(block))
      visit(instruction);
}

/// In the order in which LLVM numbers those that have no name.
template <class Visit>
void for_each_global(LLVMModuleRef module, Visit visit) {
  for (const auto& list :
       {List(api.GetFirstGlobal(module), api.GetNextGlobal),
        List(api.GetFirstGlobalAlias(module), api.GetNextGlobalAlias),
        List(api.GetFirstGlobalIFunc(module), api.GetNextGlobalIFunc), functions_of(module)})
    for (LLVMValueRef global : list)
      visit(global);
}

} // namespace irscan::any
