#include "scanner/bench/verification.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Pass.h>

#include <ctime>

namespace irscan {

double thread_nanoseconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
}

void drop_outdated_debug_info(llvm::Module& module) {
  if (llvm::getDebugMetadataVersionFromModule(module) != llvm::DEBUG_METADATA_VERSION)
    llvm::StripDebugInfo(module);
}

bool passes_verifier(const llvm::Module& module) { return !llvm::verifyModule(module); }

bool passes_verifier_by_function(const llvm::Module& module) {
  return llvm::none_of(module,
                       [](const llvm::Function& function) { return verifyFunction(function); });
}

std::vector<double> nanoseconds_by_function(llvm::Module& module) {
  // Only the legacy pass keeps one verifier across functions. It is a static because the first one
  // enters itself in LLVM's registry, which must outlive the job.
  [[maybe_unused]] static const llvm::FunctionPass* const first = llvm::createVerifierPass(false);
  const std::unique_ptr<llvm::FunctionPass> pass(llvm::createVerifierPass(false));
  pass->doInitialization(module);
  std::vector<double> times;
  for (llvm::Function& function : module)
    times.push_back(nanoseconds_of([&] { pass->runOnFunction(function); }));
  return times;
}

} // namespace irscan
