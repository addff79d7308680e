#include "tools/irscan/reports/text.h"

#include "support/utf8.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Unicode.h>

#include <algorithm>
#include <cmath>

namespace irscan {
namespace {

constexpr size_t bytes_before_caret = 100;
constexpr size_t bytes_in_line = 160;
constexpr size_t max_detail_lines = 6;

/// The start of the UTF-8 character that holds byte `at`.
size_t character_start(std::string_view text, size_t at) {
  if (at >= text.size())
    return text.size();
  while (at > 0 && !starts_character(text[at]))
    --at;
  return at;
}

std::string shortened(std::string_view text, size_t most) {
  const size_t end = character_start(text, most);
  return printable(text.substr(0, end)) + (end < text.size() ? "…" : "");
}

/// Blanks that take as much room as `shown`, whatever the tab stops.
std::string blanks_under(std::string_view shown) {
  std::string blanks;
  for (const llvm::StringRef piece : llvm::split(shown, '\t')) {
    const int width = llvm::sys::unicode::columnWidthUTF8(piece);
    blanks.append(width < 0 ? piece.size() : width, ' ') += '\t';
  }
  if (!blanks.empty())
    blanks.pop_back();
  return blanks;
}

std::string detail_lines(const Diagnostic& diagnostic, const Palette& palette) {
  std::string text;
  size_t count = 0;
  const llvm::StringRef detail =
      diagnostic.renumbered_detail.empty() ? diagnostic.detail : diagnostic.renumbered_detail;
  const bool repeats_source_line = detail.trim() == llvm::StringRef(diagnostic.source_line).trim();
  if (detail.empty() || repeats_source_line)
    return text;
  for (const llvm::StringRef line : llvm::split(detail, '\n')) {
    const bool is_last = ++count > max_detail_lines;
    text += fmt::format("{}{} {}{}\n", palette.faint, count == 1 ? "  LLVM:" : "       ",
                        is_last ? "…" : shortened(line.trim(), bytes_in_line), palette.reset);
    if (is_last)
      break;
  }
  return text;
}

} // namespace

std::string diagnostic_heading(std::string_view path, uint32_t line, uint32_t column,
                               Severity severity, std::string_view message,
                               const Palette& palette) {
  std::string place = printable(path);
  if (line != 0)
    place += column != 0 ? fmt::format(":{}:{}", line, column) : fmt::format(":{}", line);
  return fmt::format("{}{}:{} {}{}:{} {}", palette.bold, place, palette.reset,
                     severity == Severity::error ? palette.error : palette.warning,
                     name_of(severity), palette.reset, printable(message));
}

std::string source_excerpt(std::string_view text, uint32_t line, uint32_t column,
                           const Palette& palette) {
  if (text.empty() || column == 0 || column > text.size() + 1)
    return {};
  const size_t caret = column - 1;
  const size_t start = character_start(text, caret - std::min(caret, bytes_before_caret));
  const std::string before = (start > 0 ? "…" : "") + printable(text.substr(start, caret - start));
  const std::string after = shortened(text.substr(caret), bytes_in_line - (caret - start));
  const std::string number = fmt::format("{:5}", line);
  return fmt::format("{} | {}{}\n{:{}} | {}{}^{}\n", number, before, after, "", number.size(),
                     blanks_under(before), palette.good, palette.reset);
}

std::string note_line(std::string_view label, std::string_view text, const Palette& palette) {
  return fmt::format("  {}{}:{} {}\n", palette.bold, label, palette.reset, printable(text));
}

std::string describe_diagnostic(std::string_view path, const Diagnostic& diagnostic,
                                const Palette& palette) {
  std::string text = diagnostic_heading(path, diagnostic.line, diagnostic.column,
                                        diagnostic.severity, diagnostic.message, palette);
  if (!diagnostic.function.empty())
    text +=
        fmt::format(" {}(in @{}){}", palette.faint, printable(diagnostic.function), palette.reset);
  text += '\n';
  text += source_excerpt(diagnostic.source_line, diagnostic.line, diagnostic.column, palette);
  text += detail_lines(diagnostic, palette);
  if (!diagnostic.demangled.empty())
    text += note_line("function", diagnostic.demangled, palette);
  if (!diagnostic.origin.empty())
    text += note_line("source", diagnostic.origin, palette);
  for (const Note& note : diagnostic.notes)
    text += note_line("note", note.text, palette);
  if (!diagnostic.hint.empty())
    text += note_line("hint", diagnostic.hint, palette);
  if (!diagnostic.command.empty())
    text += note_line("repeat", diagnostic.command, palette);
  return text;
}

std::string bar(double value, double largest, int width, std::string_view cell) {
  const double fraction = largest > 0 ? std::clamp(value / largest, 0.0, 1.0) : 0;
  std::string text;
  for (long cells = std::lround(fraction * width); cells > 0; --cells)
    text += cell;
  return text;
}

} // namespace irscan
