// The clock that benchmarks of the verifier go by.
#pragma once

namespace irscan::any {

/// The CPU time of this thread, which does not count the time that others have the core.
double thread_nanoseconds();

template <class Work>
double nanoseconds_of(const Work& work) {
  const double start = thread_nanoseconds();
  work();
  return thread_nanoseconds() - start;
}

} // namespace irscan::any
