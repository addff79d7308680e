// Samples this thread's stack on a timer.
#pragma once

#include "support/codec.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>
#include <vector>

namespace irscan {

/// Code addresses, innermost first. A worker is this same position-dependent program, so those
/// within the program mean the same to its parent.
using Stack = std::vector<uint64_t>;

struct Samples {
  std::vector<Stack> stacks;
  double nanoseconds_each = 0; ///< the time that one of them stands for

  IRSCAN_FIELDS(stacks, nanoseconds_each)
};

/// Samples 5,000 times a second while `work` runs, or less often if it is expected to be long. The
/// first sample comes at a random moment, so that very short work gets its fair share too.
Samples sample_stacks(llvm::function_ref<void()> work, double expected_nanoseconds);

} // namespace irscan
