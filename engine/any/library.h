// Fills the table of LLVM's C interface from libraries that are loaded at run time.
#pragma once

#include "engine/llvm.h"

#include <span>
#include <string>
#include <vector>

namespace irscan::any {

struct LoadedLibrary {
  std::string version;
  std::vector<StampedFile> files;
};

/// Call it once, before any job. Throws Error, with the cause, if these are no usable LLVM.
LoadedLibrary load_library(std::span<const std::string> paths);

/// Every function that `load_library` looks for, but those of passes and targets.
std::vector<std::string> symbols_to_link();

/// Those others. `targets` are named as in "X86".
std::vector<std::string> symbols_for_passes(std::span<const std::string> targets);

} // namespace irscan::any
