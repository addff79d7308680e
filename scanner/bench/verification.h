// Runs LLVM's verifier in the ways that get timed. Use it inside a job.
#pragma once

#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace irscan {

/// The CPU time of this thread, which does not count the time that others have the core.
double thread_nanoseconds();

template <class Work>
double nanoseconds_of(const Work& work) {
  const double start = thread_nanoseconds();
  work();
  return thread_nanoseconds() - start;
}

/// Readers drop debug info of another version unseen, so it has no part in the verifier's time.
void drop_outdated_debug_info(llvm::Module& module);

/// Broken debug info fails too.
bool passes_verifier(const llvm::Module& module);

/// Gives each function to a new verifier, as a function pass manager does.
bool passes_verifier_by_function(const llvm::Module& module);

/// Each function's part in verifying the whole of a valid module, in the module's order. What
/// functions share is checked once, and counts for the first that uses it.
std::vector<double> nanoseconds_by_function(llvm::Module& module);

} // namespace irscan
