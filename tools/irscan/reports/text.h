// The pieces that text reports share: a diagnostic as a compiler prints it, and a bar for a table.
#pragma once

#include "rules/module.h"
#include "support/terminal.h"

#include <string>
#include <string_view>

namespace irscan {

/// "a.ll:8:3: error: MESSAGE", without a line ending. A line or column of 0 is left out.
std::string diagnostic_heading(std::string_view path, uint32_t line, uint32_t column,
                               Severity severity, std::string_view message, const Palette& palette);

/// A numbered source line, shortened around `column` if it is long, and a line with a caret.
/// Empty if the text does not reach that column.
std::string source_excerpt(std::string_view text, uint32_t line, uint32_t column,
                           const Palette& palette);

/// "  LABEL: TEXT" and a line ending.
std::string note_line(std::string_view label, std::string_view text, const Palette& palette);

/// Its heading, its source line, what LLVM printed below it, its notes and its hint.
std::string describe_diagnostic(std::string_view path, const Diagnostic& diagnostic,
                                const Palette& palette);

/// A bar for `value`, on a scale where `largest` fills `width` columns.
std::string bar(double value, double largest, int width, std::string_view cell = "█");

} // namespace irscan
