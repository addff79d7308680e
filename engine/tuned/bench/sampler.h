// Samples this thread's stack on a timer.
#pragma once

#include "engine/jobs.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace irscan::tuned {

/// Samples 5,000 times a second while `work` runs, or less often if it is expected to be long. The
/// first sample comes at a random moment, so that very short work gets its fair share too.
Samples sample_stacks(llvm::function_ref<void()> work, double expected_nanoseconds);

} // namespace irscan::tuned
