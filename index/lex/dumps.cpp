#include "index/lex/dumps.h"

#include "index/lex/timestamps.h"
#include "support/text.h"

namespace irscan {

constexpr std::string_view banner_opening = "*** IR ";

static bool is_top_level_ir(std::string_view line) {
  for (const std::string_view start : {"declare ", "attributes #", "target ", "source_filename ",
                                       "module asm ", "uselistorder", "; ModuleID "})
    if (line.starts_with(start))
      return true;
  return line.find_first_of("@%$!^") == 0 && contains_text(line, " = ");
}

/// Whether -print-changed=diff or cdiff printed it: a label, or an instruction after `+` or `-`.
static bool is_line_of_diff(std::string_view line) {
  return (line.ends_with(':') && line.find_first_of(" +-") == 0) || line.starts_with("+  ") ||
         line.starts_with("-  ") || line.starts_with("\33[32m+") || line.starts_with("\33[31m-");
}

std::optional<Banner> next_banner(std::string_view text, size_t from) {
  for (size_t at = 0; (at = find_text(text, banner_opening, from)) != std::string_view::npos;) {
    from = next_line_start(text, at);
    const size_t start = line_start(text, at);
    std::string_view prefix = text.substr(start, at - start);
    prefix.remove_prefix(std::max(timestamp_size(prefix), byte_order_mark_size(prefix)));
    const std::string_view rest = text.substr(at, from - at).substr(banner_opening.size());
    const size_t closing = rest.rfind(" ***");
    if (closing != std::string_view::npos && (prefix.empty() || prefix == "; " || prefix == "# "))
      return Banner{start, from, rest.substr(0, closing), trim(rest.substr(closing + 4)),
                    prefix == "; "};
  }
  return std::nullopt;
}

std::string dump_name(const Banner& banner) {
  std::string_view title = banner.title;
  std::string name;
  if (consume(title, "Dump Before "))
    name = "before ";
  else if (consume(title, "Dump At Start"))
    name = "before the first pass";
  else if (!consume(title, "Dump After "))
    consume(title, "Dump ");
  name += title;
  if (banner.scope.starts_with('('))
    name.append(" ").append(banner.scope);
  return name;
}

std::optional<Banner> first_banner_of_log(std::string_view text, NamedAs name) {
  // Modules are many and large, so only their start is searched.
  if (name == NamedAs::module && !contains_text(text.substr(0, 1024), banner_opening))
    return std::nullopt;
  const std::optional<Banner> first = next_banner(text, 0);
  if (!first)
    return std::nullopt;
  const std::optional<Banner> second = next_banner(text, first->end);
  const Dump dump = inspect_dump(Span{first->end, second ? second->start : text.size()}.in(text));
  // Further on in a log, "RUN:" may be a string of the program that was compiled.
  const size_t run_lines_end = name == NamedAs::module ? text.size() : first->end + dump.ir.begin;
  // A CI job's log may show those of a test that it ran.
  if (const size_t run = find_text(text.substr(0, run_lines_end), "RUN:");
      run != text.npos && timestamp_size(line_around(text, run)) == 0)
    return std::nullopt;
  // IR before the first banner makes it a module that has banners as comments.
  if (name != NamedAs::log && inspect_dump(text.substr(0, first->start)).ir.size() > 0)
    return std::nullopt;
  // One dump saved under its banner is a module like any other.
  return name == NamedAs::module && first->is_comment && !second ? std::nullopt : first;
}

Dump inspect_dump(std::string_view body) {
  Dump dump;
  bool in_function = false;
  const bool has_timestamps = timestamp_size(trim_start(body)) > 0; // a blank line may have none
  for (std::string_view rest = body; !rest.empty();) {
    const size_t start = body.size() - rest.size();
    rest.remove_prefix(has_timestamps ? timestamp_size(rest) : 0);
    const std::string_view line = trim_end(take_until(rest, '\n'));
    if (dump.kind == Dump::Kind::nothing) {
      if (line.starts_with("# Machine code for ") || line == "---")
        return {Dump::Kind::machine_code};
      if (line.starts_with("; Preheader:") || line.starts_with("; Loop:") || is_line_of_diff(line))
        return {Dump::Kind::partial};
      if (line.starts_with("; ModuleID ") || line.starts_with("source_filename "))
        dump.kind = Dump::Kind::module;
      else if (line.starts_with("define ") || line.starts_with("declare "))
        dump.kind = Dump::Kind::functions;
    }
    if (dump.ir.size() > 0 && line.starts_with("; ModuleID "))
      break; // the tool's own output, which `2>&1` puts after the last dump
    in_function = in_function || line.starts_with("define ");
    if (in_function || is_top_level_ir(line))
      dump.ir = {dump.ir.size() == 0 ? start : dump.ir.begin, body.size() - rest.size()};
    in_function = in_function && line != "}";
  }
  return dump;
}

} // namespace irscan
