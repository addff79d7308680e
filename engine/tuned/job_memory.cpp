// Before each job the arena is put back to a snapshot in which it holds one new LLVMContext. That
// forgets all that the last job allocated, and saves building a context.
#include "engine/tuned/arena.h"
#include "engine/tuned/tuned.h"

#include <llvm/IR/LLVMContext.h>

#include <utility>

namespace irscan::tuned {

#ifdef IRSCAN_SANITIZED

// A sanitizer must see every allocation and release, so there is no arena.
constexpr MemoryGuard memory_guard{[](uint64_t) {}, [] {}, [] {}};
bool job_memory_is_discarded() { return false; }
llvm::LLVMContext* take_fresh_context() { return new llvm::LLVMContext; }

#else

static constinit llvm::LLVMContext* unused_context = nullptr;

static void begin_job_memory(uint64_t limit) {
  static llvm::LLVMContext* context = nullptr;
  static Arena::Snapshot with_context;
  if (context == nullptr) {
    job_arena.open(end_job_for_want_of_memory);
    job_arena.active = true;
    context = new llvm::LLVMContext;
    job_arena.active = false;
    with_context = job_arena.snapshot();
  }
  job_arena.restore(with_context, limit);
  unused_context = context;
  job_arena.active = true;
}

// The arena refuses the very allocation that passes the limit, so nothing is left to check.
constexpr MemoryGuard memory_guard{begin_job_memory, [] {}, [] { job_arena.active = false; }};

bool job_memory_is_discarded() { return job_arena.active; }

llvm::LLVMContext* take_fresh_context() {
  return unused_context != nullptr ? std::exchange(unused_context, nullptr) : new llvm::LLVMContext;
}

#endif

} // namespace irscan::tuned
