// Notices when a tree belongs to another LLVM than the one that judges it.
#pragma once

#include "scanner/tree/workspace.h"

#include <string>
#include <vector>

namespace irscan {

/// A sentence for each LLVM checkout around `roots` whose major version is not the linked one's.
std::vector<std::string> checkout_warnings(const std::vector<Root>& roots);

} // namespace irscan
