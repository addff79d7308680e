// Fills the table of LLVM's C interface from the LLVM that is linked into this program.
#include "engine/any/api.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/TargetParser/Triple.h>

#if LLVM_VERSION_MAJOR < 22
#include "engine/any/layouts.h"
#if IRSCAN_TUNED
#include "engine/tuned/arena.h"
#endif

#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#endif

namespace irscan::any {
namespace {

// LLVM's own LLVMVerifyModule and LLVMVerifyFunction share an object file with the registration of
// every analysis. Linking that would slow the start of each command, so these two stand in.

LLVMBool verify_module(LLVMModuleRef module, LLVMVerifierFailureAction, char** message) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  const bool is_broken = llvm::verifyModule(*llvm::unwrap(module), message ? &stream : nullptr);
  if (message != nullptr)
    *message = LLVMCreateMessage(text.c_str());
  return is_broken;
}

LLVMBool verify_function(LLVMValueRef function, LLVMVerifierFailureAction action) {
  return llvm::verifyFunction(*llvm::unwrap<llvm::Function>(function),
                              action == LLVMReturnStatusAction ? nullptr : &llvm::errs());
}

LLVMMetadataRef existing_metadata_for(LLVMValueRef value) {
  return llvm::wrap(llvm::ValueAsMetadata::getIfExists(llvm::unwrap(value)));
}

std::string producer_of(std::string_view bitcode) {
  return llvm::expectedToOptional(llvm::getBitcodeProducerString({bitcode, ""})).value_or("");
}

#if LLVM_VERSION_MAJOR >= 22

std::string data_layout_for(const std::string& triple) {
  return llvm::Triple(triple).computeDataLayout();
}

#else

// Only a target machine knows its layout, so cmake/llvm.cmake links every target.
std::string ask_target_machine(const llvm::Triple& triple) {
  [[maybe_unused]] static const bool registered = [] {
    llvm::InitializeAllTargetInfos();
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    return true;
  }();
#if LLVM_VERSION_MAJOR >= 21
  const llvm::Triple& name = triple;
#else
  const std::string& name = triple.str();
#endif
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(name, error);
  if (!target)
    return {};
  const std::unique_ptr<llvm::TargetMachine> machine(
      target->createTargetMachine(name, "", "", llvm::TargetOptions(), std::nullopt));
  return machine ? machine->createDataLayout().getStringRepresentation() : "";
}

const std::string& remembered_layout(const std::string& triple) {
#if IRSCAN_TUNED
  // Both the answers and what a target machine puts in LLVM's globals outlive the job.
  std::optional<llvm::SaveAndRestore<bool>> lasting_memory;
  if (tuned::job_arena.active)
    lasting_memory.emplace(tuned::job_arena.active, false);
#endif
  thread_local llvm::StringMap<std::string> known;
  if (!known.contains(triple))
    known.try_emplace(triple, ask_target_machine(llvm::Triple(as_targets_take_it(triple))));
  return known[triple];
}

std::string data_layout_for(const std::string& triple) { return remembered_layout(triple); }

#endif

} // namespace

#define IRSCAN_BIND(name) .name = LLVM##name,
constinit Api api = {
    // clang-format off
    IRSCAN_LLVM_FUNCTIONS(IRSCAN_BIND)
    IRSCAN_LLVM_FUNCTIONS_FOR_PATTERNS(IRSCAN_BIND)
    IRSCAN_LLVM_FUNCTIONS_FOR_FLAGS(IRSCAN_BIND)
    IRSCAN_BIND(GetAggregateElement)
    .VerifyModule = verify_module,
    // clang-format on
    .VerifyFunction = verify_function,
#if LLVM_VERSION_MAJOR >= 22
    .ParseIRInContext2 = LLVMParseIRInContext2,
#else
    .ParseIRInContext = LLVMParseIRInContext,
#endif
    .GetGEPSourceElementType = LLVMGetGEPSourceElementType,
#if LLVM_VERSION_MAJOR >= 21
    .GetICmpSameSign = LLVMGetICmpSameSign,
#endif
#if LLVM_VERSION_MAJOR >= 22
    .GetSwitchCaseValue = LLVMGetSwitchCaseValue,
#endif
    .existing_metadata_for = existing_metadata_for,
    .count_intrinsics = [] { return unsigned{llvm::Intrinsic::num_intrinsics}; },
    .data_layout_for = data_layout_for,
    .producer_of = producer_of,
    .major_version = LLVM_VERSION_MAJOR,
    .reads_flags = true,
};
#undef IRSCAN_BIND

} // namespace irscan::any
