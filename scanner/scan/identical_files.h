// Finds the large files of a tree that are copies of one another, or links to one file.
#pragma once

#include "scanner/tree/walk.h"

#include <cstdint>
#include <vector>

namespace irscan {

/// Takes them out of `files`, which are places in `tree.files`, and returns them in runs of
/// identical ones, largest files first. A run is meant for one thread.
std::vector<std::vector<uint32_t>> take_identical_files(const Tree& tree,
                                                        std::vector<uint32_t>& files);

} // namespace irscan
