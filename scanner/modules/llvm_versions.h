// All that irscan does differently from one version of LLVM to another.
#pragma once

#include <string>

namespace irscan {

/// The data layout that `opt` gives a module that has this triple and no layout; empty if none.
std::string data_layout_for(const std::string& triple);

/// Whether `data_layout_for` aborts on a triple that its target refuses.
bool finding_a_layout_may_abort();

} // namespace irscan
