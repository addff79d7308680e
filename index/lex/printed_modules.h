// Tells by content whether a text is IR, and finds the modules among the titles that some tools
// print around them:
//
//   ------------LLVM DUMP <function descriptor 'inc$1'>------------
//   define i32 @"inc"(i32 %".1")
//   ...
//   ===============================================================
#pragma once

#include "support/lines.h"

#include <string_view>
#include <vector>

namespace irscan {

/// Whether the first line that is not blank, a comment or a title can only be IR. A manual or a
/// program that quotes IR starts otherwise.
bool starts_as_ir(std::string_view text);

/// Whether any line starts a function or a module.
bool has_line_of_ir(std::string_view text);

/// Whether it starts with the line that clang-offload-bundler puts before each target's text.
bool is_text_bundle(std::string_view text);

struct PrintedModule {
  Span lines;
  std::string_view target; ///< in a bundle
};

/// What lies between the titles. None unless the text starts with one, and IR follows.
std::vector<PrintedModule> find_titled_modules(std::string_view text);

} // namespace irscan
