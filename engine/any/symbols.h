// Looks up functions in the libraries of a loaded LLVM.
#pragma once

#include <dlfcn.h>
#include <span>

namespace irscan::any {

/// What `dlopen` gave for each.
using Libraries = std::span<void* const>;

/// Sets `function` to null, and returns false, if none of them has it.
template <class Function>
bool look_up(Libraries libraries, Function*& function, const char* name) {
  function = nullptr;
  for (size_t next = 0; next < libraries.size() && function == nullptr; ++next)
    function = reinterpret_cast<Function*>(dlsym(libraries[next], name));
  return function != nullptr;
}

} // namespace irscan::any
