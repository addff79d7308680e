// Derives a pattern from an IR function, as people write one in a bug report.
#pragma once

#include "scanner/fence/fence.h"

#include <string>
#include <string_view>

namespace irscan {

/// The pattern for what `@src` returns, or the first function if there is none of that name. The
/// function's arguments become names, and types are left open. Throws Error, which cites `path`.
std::string pattern_like(std::string_view path, std::string_view bytes, const Limits& limits);

} // namespace irscan
