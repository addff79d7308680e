// Tells the files in which RUN lines, IR and dumps may be mere quotations.
#pragma once

#include "support/paths.h"

#include <string_view>

namespace irscan {

/// A manual is neither a test nor a log, whatever it shows.
inline bool is_manual(std::string_view path) {
  return has_any_suffix(path, {".md", ".rst", ".html"});
}

/// A program may be a test and have parts that are IR, but is not IR itself.
inline bool is_program(std::string_view path) {
  return has_any_suffix(path, {".py", ".sh", ".c", ".cpp", ".h"});
}

} // namespace irscan
