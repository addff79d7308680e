// Fills the table of LLVM's C interface from the LLVM that is linked into this program.
#include "engine/any/api.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/TargetParser/Triple.h>

#if LLVM_VERSION_MAJOR < 22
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

#if LLVM_VERSION_MAJOR >= 22

std::string data_layout_for(const std::string& triple) {
  return llvm::Triple(triple).computeDataLayout();
}

#else

// Only a target machine knows its layout, so cmake/llvm.cmake links every target.
std::string ask_target_machine(llvm::Triple triple) {
  // A target machine aborts on an object format that it cannot write, which is no module's fault.
  if ((triple.isOSBinFormatXCOFF() && (!triple.isPPC() || triple.isLittleEndian())) ||
      (triple.isOSBinFormatGOFF() && !triple.isSystemZ()) ||
      (triple.isOSBinFormatCOFF() && !triple.isOSWindows() && !triple.isUEFI()))
    triple = llvm::Triple(triple.getArchName());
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
    known.try_emplace(triple, ask_target_machine(llvm::Triple(triple)));
  return known[triple];
}

std::string data_layout_for(const std::string& triple) { return remembered_layout(triple); }

#endif

} // namespace

#define IRSCAN_BIND(name) .name = LLVM##name,
constinit const Api api = {
    IRSCAN_LLVM_FUNCTIONS(IRSCAN_BIND).VerifyModule = verify_module,
    .VerifyFunction = verify_function,
#if LLVM_VERSION_MAJOR >= 21
    .GetICmpSameSign = LLVMGetICmpSameSign,
#endif
#if LLVM_VERSION_MAJOR >= 22
    .GetSwitchCaseValue = LLVMGetSwitchCaseValue,
#endif
    .intrinsic_count = llvm::Intrinsic::num_intrinsics,
    .data_layout_for = data_layout_for,
};

} // namespace irscan::any
