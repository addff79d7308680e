#include "scanner/modules/llvm_versions.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/TargetParser/Triple.h>

#if LLVM_VERSION_MAJOR < 22
#include <llvm/MC/TargetRegistry.h>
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
std::string data_layout_for(const std::string& triple) {
  [[maybe_unused]] static const bool registered = [] {
    llvm::InitializeAllTargetInfos();
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    return true;
  }();
  const llvm::Triple parsed(triple);
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(parsed, error);
  if (!target)
    return {};
  const std::unique_ptr<llvm::TargetMachine> machine(
      target->createTargetMachine(parsed, "", "", llvm::TargetOptions(), std::nullopt));
  return machine ? machine->createDataLayout().getStringRepresentation() : "";
}

#endif

} // namespace irscan
