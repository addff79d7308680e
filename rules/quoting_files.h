// Tells the files in which RUN lines, IR and dumps may be mere quotations.
#pragma once

#include "support/paths.h"

#include <algorithm>
#include <string_view>

namespace irscan {

/// A manual is neither a test nor a log, whatever it shows.
inline bool is_manual(std::string_view path) {
  constexpr std::string_view suffixes[] = {".md", ".rst", ".html"};
  return std::ranges::count(suffixes, suffix_of(path)) != 0;
}

/// A program may be a test and have parts that are IR, but is not IR itself.
inline bool is_program(std::string_view path) {
  constexpr std::string_view suffixes[] = {".py", ".sh", ".c", ".cpp", ".h"};
  return std::ranges::count(suffixes, suffix_of(path)) != 0;
}

} // namespace irscan
