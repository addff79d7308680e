#include "scanner/modules/incomplete_ir.h"

#include "scanner/fence/job_memory.h"

#include <llvm/Support/CommandLine.h>

namespace irscan {
namespace {

constinit std::shared_mutex parsers;
constinit bool is_allowed = false;

void set_option(bool allow) {
  if (allow == is_allowed)
    return;
  static auto* const option =
      static_cast<llvm::cl::opt<bool>*>(llvm::cl::getRegisteredOptions()["allow-incomplete-ir"]);
  option->setValue(allow);
  is_allowed = allow;
}

} // namespace

IncompleteIrSetting::IncompleteIrSetting(bool allow) {
  // A worker runs one job at a time, and must hold no lock when LLVM ends that job.
  if (!job_memory_is_discarded()) {
    if (allow)
      exclusive_ = std::unique_lock(parsers);
    else
      shared_ = std::shared_lock(parsers);
  }
  set_option(allow);
}

IncompleteIrSetting::~IncompleteIrSetting() { set_option(false); }

} // namespace irscan
