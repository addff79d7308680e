// What this program is, for reports and for deciding whether stored verdicts still hold.
#pragma once

#include <string_view>

namespace irscan {

std::string_view irscan_version();

/// The linker's hash of this very program, and so of the LLVM inside it.
std::string_view build_id();

} // namespace irscan
