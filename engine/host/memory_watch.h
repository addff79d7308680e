// Holds a job to its memory limit whatever allocator LLVM uses, by watching the worker's size.
//
// The size is looked at every few milliseconds of processor time and when the job ends, so a job
// may pass its limit by what it can touch in that time.
#pragma once

#include <cstdint>

namespace irscan {

/// Call it on the thread that runs the jobs, before each.
void watch_memory(uint64_t limit);

/// Ends the worker if it has grown by more than the limit since before its first job.
void check_watched_memory();

} // namespace irscan
