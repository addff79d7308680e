// The memory of a job in a worker: an arena that is thrown away whole, so that no module need be
// torn down, and that enforces the memory limit.
#pragma once

#include <cstdint>

namespace llvm {
class LLVMContext;
}

namespace irscan {

/// True inside a job in a worker: destructors that only free memory are then wasted work.
bool job_memory_is_discarded();

/// A new context, which the caller owns. A job's first one is copied from a snapshot.
llvm::LLVMContext* take_fresh_context();

/// Forgets all that the last job allocated, and serves allocations from the arena until
/// `end_job_memory`. Past `limit` bytes it calls `on_exhausted`, which must not return.
void begin_job_memory(uint64_t limit, void (*on_exhausted)());
void end_job_memory();

} // namespace irscan
