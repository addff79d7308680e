#include "index/lex/printed_modules.h"

#include "index/lex/timestamps.h"
#include "support/text.h"

#include <re2/re2.h>

namespace irscan {
namespace {

constexpr std::string_view bundle_marker = "; __CLANG_OFFLOAD_BUNDLE____";
constexpr std::string_view module_id = "; ModuleID = ";

/// Takes the first line off `text`, and gives it without its timestamp and blanks.
std::string_view take_bare_line(std::string_view& text) {
  text.remove_prefix(std::max(timestamp_size(text), byte_order_mark_size(text)));
  return trim(take_until(text, '\n'));
}

/// Numba centres its titles in dashes, so a long one has few or none.
bool is_title(std::string_view line) {
  if (line.starts_with("----") || line.starts_with("====") || line.starts_with(bundle_marker))
    return true;
  line = line.substr(std::min(line.find_first_not_of('-'), line.size()));
  consume(line, "FUNCTION ");
  return line.starts_with("LLVM DUMP ") || line.starts_with("OPTIMIZED DUMP ");
}

bool can_only_be_ir(std::string_view line) {
  if (line.empty() || !is_one_of(line[0], "admt@%$!^"))
    return false;
  static const RE2 pattern(
      R"((?:define|declare)\s[^@;]*@(?:[-\w$.]+|"[^"]*")\s*\()"
      R"(|target\s+(?:triple|datalayout)\s*=\s*"|module\s+asm\s+"|attributes\s+#\d+\s*=)"
      R"(|[@%$](?:[-\w$.]+|"[^"]*")\s*=\s*(?:type|comdat|(?:[\w()]+\s+)*)"
      R"((?:global|constant|alias|ifunc))\s)"
      R"(|![-\w$.]+\s*=\s*(?:distinct\s+)?!|\^\d+ = \w+: )",
      RE2::Latin1);
  re2::StringPiece rest(line.data(), line.size());
  return RE2::Consume(&rest, pattern);
}

std::string_view first_bare_line(std::string_view text) {
  std::string_view line;
  while (line.empty() && !text.empty())
    line = take_bare_line(text);
  return line;
}

} // namespace

bool starts_as_ir(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = take_bare_line(text);
    if (line.starts_with(module_id))
      return true;
    // A file of settings may have a `source_filename = "a.c"` too.
    if (!line.empty() && !line.starts_with(';') && !line.starts_with("source_filename") &&
        !is_title(line))
      return can_only_be_ir(line);
  }
  return false;
}

bool has_line_of_ir(std::string_view text) {
  for (const std::string_view word : {std::string_view("define "), module_id})
    for (size_t at = 0; (at = find_text(text, word, at)) != text.npos;
         at = next_line_start(text, at))
      if (starts_as_ir(line_around(text, at)))
        return true;
  return false;
}

bool is_text_bundle(std::string_view text) { return trim_start(text).starts_with(bundle_marker); }

std::vector<PrintedModule> find_titled_modules(std::string_view text) {
  if (!is_title(first_bare_line(text)) || !starts_as_ir(text))
    return {};
  std::vector<PrintedModule> modules;
  PrintedModule module;
  const auto end_module = [&](size_t end) {
    module.lines.end = end;
    // Numba prints assembly under such titles too.
    if (starts_as_ir(module.lines.in(text)) || has_line_of_ir(module.lines.in(text)))
      modules.push_back(module);
  };
  for (std::string_view rest = text; !rest.empty();) {
    const size_t start = text.size() - rest.size();
    std::string_view line = take_bare_line(rest);
    if (!is_title(line))
      continue;
    end_module(start);
    const bool names_target = consume(line, bundle_marker) && consume(line, "START__ ");
    module = {{.begin = text.size() - rest.size()}, names_target ? line : ""};
  }
  end_module(text.size());
  return modules;
}

} // namespace irscan
