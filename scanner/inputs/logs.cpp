#include "scanner/inputs/logs.h"

#include "index/lex/lines.h"
#include "index/lit/text.h"
#include "scanner/inputs/dump_context.h"
#include "scanner/inputs/part_names.h"
#include "support/paths.h"

#include <fmt/core.h>

#include <optional>

namespace irscan {
namespace {

constexpr size_t npos = std::string_view::npos;

/// A line such as "; *** IR Dump After SROAPass on f ***".
struct Banner {
  size_t start = 0;
  size_t end = 0;         ///< the start of the next line
  std::string_view title; ///< "Dump After SROAPass on f"
  std::string_view scope; ///< "(function: f)", which the legacy pass manager may add
  bool is_comment = false;
};

std::optional<Banner> next_banner(std::string_view text, size_t from) {
  constexpr std::string_view opening = "*** IR ";
  for (size_t at = 0; (at = find_text(text, opening, from)) != npos;) {
    from = next_line_start(text, at);
    const size_t start = line_start(text, at);
    std::string_view prefix = text.substr(start, at - start);
    prefix.remove_prefix(byte_order_mark_size(prefix));
    const std::string_view rest = text.substr(at, from - at).substr(opening.size());
    const size_t closing = rest.rfind(" ***");
    if (closing != npos && (prefix.empty() || prefix == "; " || prefix == "# "))
      return Banner{start, from, rest.substr(0, closing), trim(rest.substr(closing + 4)),
                    prefix == "; "};
  }
  return std::nullopt;
}

std::string part_name(const Banner& banner) {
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

struct Dump {
  enum class Kind { nothing, module, functions, machine_code, partial };

  Kind kind = Kind::nothing;
  Span ir; ///< without what the compiler printed around it, such as a warning
};

bool is_top_level_ir(std::string_view line) {
  for (const std::string_view start : {"declare ", "attributes #", "target ", "source_filename ",
                                       "module asm ", "uselistorder", "; ModuleID "})
    if (line.starts_with(start))
      return true;
  return line.find_first_of("@%$!^") == 0 && contains_text(line, " = ");
}

Dump inspect_dump(std::string_view body) {
  Dump dump;
  bool in_function = false;
  for (std::string_view rest = body; !rest.empty();) {
    const size_t start = body.size() - rest.size();
    const std::string_view line = trim_end(take_until(rest, '\n'));
    if (dump.kind == Dump::Kind::nothing) {
      if (line.starts_with("# Machine code for ") || line == "---")
        return {Dump::Kind::machine_code};
      if (line.starts_with("; Preheader:") || line.starts_with("; Loop:") ||
          (line.ends_with(':') && line.find_first_of(" +-") == 0))
        return {Dump::Kind::partial};
      if (line.starts_with("; ModuleID ") || line.starts_with("source_filename "))
        dump.kind = Dump::Kind::module;
      else if (line.starts_with("define ") || line.starts_with("declare "))
        dump.kind = Dump::Kind::functions;
    }
    in_function = in_function || line.starts_with("define ");
    if (in_function || is_top_level_ir(line))
      dump.ir = {dump.ir.size() == 0 ? start : dump.ir.begin, body.size() - rest.size()};
    in_function = in_function && line != "}";
  }
  return dump;
}

/// What the parser says when a function cannot be read without the rest of its module.
bool lacks_context(const ModuleSource& dump, const ModuleResult& result) {
  if (!dump.reading.allow_incomplete_ir || result.verdict != Verdict::parse_error)
    return false;
  const Diagnostic& error = result.diagnostics.front();
  return error.message.starts_with("use of undefined type") ||
         error.message.starts_with("use of undefined metadata") ||
         error.message == "expected function name in blockaddress" ||
         uses_undefined_type(dump.bytes(), error.source_line);
}

} // namespace

bool is_pass_log(std::string_view path, std::string_view text) {
  // Prose and programs may quote a dump.
  const std::string_view suffix = suffix_of(path);
  for (const std::string_view quoting : {".md", ".rst", ".html", ".py", ".c", ".cpp", ".h", ".mir"})
    if (suffix == quoting)
      return false;
  // Few .ll files are logs, so only their start is searched.
  const bool is_ll = suffix == ".ll";
  const std::optional<Banner> first = next_banner(is_ll ? text.substr(0, 1024) : text, 0);
  if (!first || contains_text(is_ll ? text : text.substr(0, first->start), "RUN:"))
    return false;
  // One dump saved under its banner is a module like any other, unless -ir-dump-directory saved it.
  return !is_ll || !first->is_comment || next_banner(text, first->end) ||
         path.ends_with("-after.ll") || path.ends_with("-before.ll") ||
         path.ends_with("-invalidated.ll");
}

PassLog split_pass_log(std::string_view text) {
  PassLog log;
  PartNames names;
  LineCounter lines(text);
  DumpContext context(text.size());
  for (std::optional<Banner> banner = next_banner(text, 0), next; banner; banner = next) {
    next = next_banner(text, banner->end);
    const size_t end = next ? next->start : text.size();
    const Dump dump = inspect_dump(text.substr(banner->end, end - banner->end));
    log.summary.machine_code_dumps += dump.kind == Dump::Kind::machine_code;
    log.summary.partial_dumps += dump.kind == Dump::Kind::partial;
    if (dump.kind != Dump::Kind::module && dump.kind != Dump::Kind::functions)
      continue;

    ModuleSource& source = log.dumps.emplace_back();
    source.part = names.unique(part_name(*banner));
    const Span ir{banner->end + dump.ir.begin, banner->end + dump.ir.end};
    if (dump.kind == Dump::Kind::module) {
      source.in_file = ir.in(text);
      source.first_line = lines.line_at(ir.begin);
      context.learn_from(source.in_file);
    } else {
      // What the functions need takes the place of the line above them, so that no line moves.
      const Span with_line_above{line_start(text, ir.begin - 1), ir.end};
      source.in_file = with_line_above.in(text);
      source.first_line = lines.line_at(with_line_above.begin);
      source.rewritten = context.complete(ir.in(text));
      source.is_rewritten = true;
      source.reading.allow_incomplete_ir = true;
    }
  }
  return log;
}

void judge_dumps(const std::vector<ModuleSource>& dumps, std::vector<ModuleResult>& results) {
  const ModuleResult* first_broken = nullptr;
  for (size_t i = 0; i < results.size(); ++i) {
    ModuleResult& result = results[i];
    if (result.verdict == Verdict::valid) {
      result.status = Status::ok;
    } else if (lacks_context(dumps[i], result)) {
      result.status = Status::unknown;
      result.reason =
          "the dump needs more of its module than the log holds; add -print-module-scope";
    } else {
      result.status = Status::unexpected;
      result.reason = first_broken
                          ? fmt::format("an earlier dump is broken too: {}", first_broken->part)
                          : fmt::format("the first broken dump is {}", result.part);
      first_broken = first_broken ? first_broken : &result;
    }
  }
}

} // namespace irscan
