// Takes the comments out of IR, which LLVM's lexer would otherwise step through byte by byte.
#pragma once

#include <cstddef>
#include <string_view>

namespace irscan {

/// How many bytes past the end of its result `strip_comments` may scribble on.
constexpr size_t strip_slack = 64;

/// Copies `text` without its `;` comments and returns the size of the copy. Line ends stay, so LLVM
/// sees the same tokens at the same lines and columns.
size_t strip_comments(std::string_view text, char* out);

} // namespace irscan
