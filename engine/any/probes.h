// Two things that a loaded LLVM tells only by ending the process, so a copy of it is asked.
#pragma once

#include <string>

namespace irscan::any {

// Both throw Error if no copy can be started.

/// What `--version` prints, such as "14.0.6".
std::string printed_version();

/// One more than the last intrinsic's number. Asking for the name of that one crashes, or gives a
/// name that is not its own.
unsigned count_intrinsics_by_trial();

} // namespace irscan::any
