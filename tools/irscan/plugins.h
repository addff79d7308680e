// Loads a shared object that the program carries inside itself (see cmake/plugins.cmake).
#pragma once

#include <string_view>

namespace irscan {

/// Returns the address of its function `entry`. Throws Error, saying that `what` cannot be loaded,
/// if a library that it needs is not installed.
void* load_plugin(std::string_view bytes, const char* entry, std::string_view what);

} // namespace irscan
