// Makes a pattern of what the user typed or wrote, with the engine's help.
#pragma once

#include "engine/jobs.h"
#include "index/match/pattern.h"

#include <string>
#include <string_view>

namespace irscan {

/// Throws QueryError. It runs jobs of its own if the pattern names an intrinsic or a type.
Pattern compile_pattern(std::string_view text, const Limits& limits);

/// The pattern for what `@src` returns, or the first function if there is none of that name. The
/// function's arguments become names, and types are left open. Throws Error, which cites `path`.
std::string pattern_like(std::string_view path, std::string_view bytes, const Limits& limits);

} // namespace irscan
