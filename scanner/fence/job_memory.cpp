#include "scanner/fence/job_memory.h"

#include "scanner/fence/arena.h"

#include <llvm/IR/LLVMContext.h>

#include <string>
#include <utility>

namespace irscan {

#ifdef IRSCAN_SANITIZED

// A sanitizer must see every allocation and release, so there is no arena.
bool job_memory_is_discarded() { return false; }
llvm::LLVMContext* take_fresh_context() { return new llvm::LLVMContext; }
void begin_job_memory(uint64_t, void (*)()) {}
void end_job_memory() {}

#else

static constinit llvm::LLVMContext* unused_context = nullptr;

bool job_memory_is_discarded() { return job_arena.active; }

llvm::LLVMContext* take_fresh_context() {
  return unused_context != nullptr ? std::exchange(unused_context, nullptr) : new llvm::LLVMContext;
}

void begin_job_memory(uint64_t limit, void (*on_exhausted)()) {
  static llvm::LLVMContext* context = nullptr;
  static Arena::Snapshot with_context;
  if (context == nullptr) {
    job_arena.open(on_exhausted);
    job_arena.active = true;
    context = new llvm::LLVMContext;
    job_arena.active = false;
    with_context = job_arena.snapshot();
  }
  job_arena.restore(with_context, limit);
  unused_context = context;
  job_arena.active = true;
}

void end_job_memory() { job_arena.active = false; }

#endif

} // namespace irscan
