// LLVM's C interface as a table of functions. This engine reaches LLVM through nothing else, so
// any library that can fill the table will do. engine/builtin_llvm.cpp fills it from the linked
// LLVM, and library.cpp from one that is loaded.
#pragma once

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

// Each by its name without "LLVM". A library must have all of the first list.
// clang-format off
#define IRSCAN_LLVM_FUNCTIONS(X)                                                                   \
  X(AddFunction) X(BasicBlockAsValue) X(ConstNull) X(ContextCreate) X(ContextDispose)              \
  X(ContextSetDiagnosticHandler) X(CreateMemoryBufferWithMemoryRange) X(DeleteFunction)            \
  X(DisposeMemoryBuffer) X(DisposeMessage) X(DisposeModule) X(GetBitcodeModuleInContext2)          \
  X(GetCalledValue) X(GetDataLayoutStr) X(GetDiagInfoDescription) X(GetDiagInfoSeverity)           \
  X(GetFirstBasicBlock) X(GetFirstFunction) X(GetFirstGlobal) X(GetFirstGlobalAlias)               \
  X(GetFirstGlobalIFunc) X(GetFirstInstruction) X(GetFirstParam) X(GetFirstUse)                    \
  X(GetInstructionOpcode) X(GetIntrinsicDeclaration) X(GetIntrinsicID) X(GetModuleContext)         \
  X(GetModuleDebugMetadataVersion) X(GetNamedFunction) X(GetNextBasicBlock) X(GetNextFunction)     \
  X(GetNextGlobal) X(GetNextGlobalAlias) X(GetNextGlobalIFunc) X(GetNextInstruction)               \
  X(GetNextParam) X(GetSourceFileName) X(GetTarget) X(GetTypeKind) X(GetValueKind)                 \
  X(GetValueName2) X(GlobalGetValueType) X(InstallFatalErrorHandler)                               \
  X(IntrinsicCopyOverloadedName) X(IntrinsicIsOverloaded) X(IsConstant) X(IsDeclaration)           \
  X(LookupIntrinsicID) X(ModuleCreateWithNameInContext) X(ParseBitcodeInContext2)                  \
  X(ParseCommandLineOptions) X(PrintModuleToString) X(PrintTypeToString) X(PrintValueToString)     \
  X(SetDataLayout) X(SetModuleIdentifier) X(SetSourceFileName) X(SetTarget)                        \
  X(StripModuleDebugInfo) X(TokenTypeInContext) X(TypeOf)

// Without one of these, it can do all but `irscan match`.
#define IRSCAN_LLVM_FUNCTIONS_FOR_PATTERNS(X)                                                      \
  X(ConstInt) X(ConstIntGetZExtValue) X(ConstIntOfArbitraryPrecision)                              \
  X(ConstRealGetDouble) X(ConstTrunc) X(ConstVector) X(GetCondition) X(GetConstOpcode)             \
  X(GetElementType) X(GetFCmpPredicate) X(GetICmpPredicate) X(GetIndices) X(GetIntTypeWidth)       \
  X(GetMaskValue) X(GetNumArgOperands) X(GetNumIndices) X(GetNumMaskElements) X(GetNumOperands)    \
  X(GetNumSuccessors) X(GetOperand) X(GetPointerAddressSpace) X(GetPoison) X(GetReturnType)        \
  X(GetSuccessor) X(GetTypeContext) X(GetVectorSize) X(IntTypeInContext) X(IsNull)                 \
  X(ScalableVectorType)

// Without one of these, flags are read from the printed text.
#define IRSCAN_LLVM_FUNCTIONS_FOR_FLAGS(X)                                                         \
  X(CanValueUseFastMathFlags) X(GEPGetNoWrapFlags) X(GetAtomicRMWBinOp) X(GetExact)                \
  X(GetFastMathFlags) X(GetIsDisjoint) X(GetNNeg) X(GetNSW) X(GetNUW) X(GetOrdering)               \
  X(GetVolatile) X(GetWeak)

// Without one of these it runs no passes. The built-in LLVM is linked without them.
#define IRSCAN_LLVM_FUNCTIONS_FOR_PASSES(X)                                                        \
  X(CreatePassBuilderOptions) X(DisposeErrorMessage) X(DisposePassBuilderOptions)                  \
  X(GetErrorMessage) X(PassBuilderOptionsSetDebugLogging) X(PassBuilderOptionsSetVerifyEach)       \
  X(RunPasses) X(GetNamedMetadataNumOperands) X(GetNamedMetadataOperands)

// Without one of these it has no targets.
#define IRSCAN_LLVM_FUNCTIONS_FOR_TARGETS(X)                                                       \
  X(CopyStringRepOfTargetData) X(CreateTargetDataLayout) X(CreateTargetMachine)                    \
  X(DisposeTargetMachine) X(GetFirstTarget) X(GetNextTarget) X(GetTargetFromTriple)                \
  X(GetTargetName)
// clang-format on

namespace irscan::any {

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses): LLVM's own names
struct Api {
#define IRSCAN_DECLARE(name) decltype(&::LLVM##name) name;
  IRSCAN_LLVM_FUNCTIONS(IRSCAN_DECLARE)
  IRSCAN_LLVM_FUNCTIONS_FOR_PATTERNS(IRSCAN_DECLARE)
  IRSCAN_LLVM_FUNCTIONS_FOR_FLAGS(IRSCAN_DECLARE)
  IRSCAN_DECLARE(GetAggregateElement)
  IRSCAN_LLVM_FUNCTIONS_FOR_PASSES(IRSCAN_DECLARE)
  IRSCAN_LLVM_FUNCTIONS_FOR_TARGETS(IRSCAN_DECLARE)
#undef IRSCAN_DECLARE

  decltype(&::LLVMVerifyModule) VerifyModule;
  decltype(&::LLVMVerifyFunction) VerifyFunction;

  using ParseIR = LLVMBool (*)(LLVMContextRef, LLVMMemoryBufferRef, LLVMModuleRef*, char**);
  /// It frees the buffer. Null if there is the next one, which came with LLVM 22 and does not.
  ParseIR ParseIRInContext;
  ParseIR ParseIRInContext2;

  /// Null before LLVM 14, where it is what the pointer points to.
  LLVMTypeRef (*GetGEPSourceElementType)(LLVMValueRef address);
  /// Null before LLVM 21.
  LLVMBool (*GetICmpSameSign)(LLVMValueRef comparison);
  /// Null before LLVM 22, where the values of a switch's cases are among its operands.
  LLVMValueRef (*GetSwitchCaseValue)(LLVMValueRef choice, unsigned successor);

  // The C interface has nothing for these four.

  /// `llvm::ValueAsMetadata::getIfExists`. It may be null.
  LLVMMetadataRef (*existing_metadata_for)(LLVMValueRef value);
  /// One more than the last intrinsic's number.
  unsigned (*count_intrinsics)();
  /// The data layout that `opt` gives a module that has this triple and no layout; empty if none.
  std::string (*data_layout_for)(const std::string& triple);
  /// Such as "LLVM23.1.0". Any release can read that of any other.
  std::string (*producer_of)(std::string_view bitcode);

  unsigned major_version;
  bool reads_flags;
  bool has_passes;
  std::string_view missing_for_patterns; ///< the names of those that are null
};
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)

extern constinit Api api;

/// If metadata holds `token none`, LLVM frees that twice with its context. The damaged heap would
/// then make later modules hang or crash.
inline bool is_safe_to_dispose(LLVMContextRef context) {
  return api.existing_metadata_for == nullptr ||
         api.existing_metadata_for(api.ConstNull(api.TokenTypeInContext(context))) == nullptr;
}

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
