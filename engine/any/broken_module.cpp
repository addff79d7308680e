// The way out is a jump rather than an exception, since a build of LLVM may have no tables to
// unwind by.
#include "engine/any/broken_module.h"

#include "engine/engine.h"

#include <csetjmp>
#include <utility>

namespace irscan::any {

std::recursive_mutex one_at_a_time;

static constinit thread_local std::jmp_buf* on_broken_module = nullptr;

bool runs_to_its_end(llvm::function_ref<void()> call_llvm) {
  std::jmp_buf here;
  if (setjmp(here) != 0) // NOLINT(cert-err52-cpp,modernize-avoid-setjmp-longjmp)
    return false;
  on_broken_module = &here;
  call_llvm();
  on_broken_module = nullptr;
  return true;
}

void on_fatal_error(const char* reason) {
  const std::string_view words = reason;
  if (std::jmp_buf* caller = std::exchange(on_broken_module, nullptr);
      caller != nullptr &&
      (words.starts_with("Broken module found") || words.starts_with("Broken function found")))
    std::longjmp(*caller, 1); // NOLINT(cert-err52-cpp,modernize-avoid-setjmp-longjmp)
  end_job_fatally(reason);
}

} // namespace irscan::any
