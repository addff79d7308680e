// Where LLVM verifies a module on its own account, it ends a broken one with a fatal error. This
// catches that one error.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <mutex>

namespace irscan::any {

/// LLVM's options and standard error belong to the whole process, which matters with --in-process.
extern std::recursive_mutex one_at_a_time;

/// False if LLVM gave up on a broken module. It was left halfway then, so neither that module nor
/// its context can safely be freed. Nothing that `call_llvm` itself holds is destroyed either.
bool runs_to_its_end(llvm::function_ref<void()> call_llvm);

/// For LLVM to call on a fatal error.
void on_fatal_error(const char* reason);

} // namespace irscan::any
