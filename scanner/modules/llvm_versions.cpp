#include "scanner/modules/llvm_versions.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/TargetParser/Triple.h>

#if LLVM_VERSION_MAJOR < 22
#include "scanner/fence/arena.h"

#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#endif

namespace irscan {

#if LLVM_VERSION_MAJOR >= 22

std::string data_layout_for(const std::string& triple) {
  return llvm::Triple(triple).computeDataLayout();
}

#else

// Only a target machine knows its layout, so cmake/dependencies.cmake links every target.
static std::string ask_target_machine(llvm::Triple triple) {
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
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
  if (!target)
    return {};
  const std::unique_ptr<llvm::TargetMachine> machine(
      target->createTargetMachine(triple, "", "", llvm::TargetOptions(), std::nullopt));
  return machine ? machine->createDataLayout().getStringRepresentation() : "";
}

std::string data_layout_for(const std::string& triple) {
  // Both the answers and what a target machine puts in LLVM's globals outlive the job.
  std::optional<llvm::SaveAndRestore<bool>> lasting_memory;
  if (job_arena.active)
    lasting_memory.emplace(job_arena.active, false);
  thread_local llvm::StringMap<std::string> known;
  if (!known.contains(triple))
    known.try_emplace(triple, ask_target_machine(llvm::Triple(triple)));
  const std::string& layout = known[triple];
  lasting_memory.reset();
  return layout;
}

#endif

bool finding_a_layout_may_abort() { return LLVM_VERSION_MAJOR < 22; }

} // namespace irscan
