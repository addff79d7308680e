// A test under `not` should fail for the reason that it checks, and not for another. irscan runs
// neither the tool nor FileCheck. It turns each CHECK line into one regular expression, rebuilds
// the tool's messages from the module's diagnostics, and matches the one against the other. Where
// it cannot be exact it is lenient: the use of a variable, or an expression that RE2 refuses,
// matches anything.
#include "rules/lit/expectations.h"

#include "index/lex/lit/checks.h"
#include "rules/lit/posix_regex.h"
#include "rules/lit/sed.h"
#include "support/text.h"

#include <fmt/format.h>

#include <charconv>

namespace irscan {
namespace {

constexpr size_t npos = std::string_view::npos;

/// Makes one blank of each run of blanks and tabs, and drops carriage returns.
std::string merge_blanks(std::string_view text) {
  std::string merged;
  for (const char c : text)
    if (c != ' ' && c != '\t' && c != '\r')
      merged += c;
    else if (c != '\r' && !merged.ends_with(' '))
      merged += ' ';
  return merged;
}

/// The regular expression for what stands between [[ and ]] on a check file's `line`: a number for
/// `@LINE+1`, any number for `#N`, the expression itself for `X:[a-z]+`, and anything for `X`.
std::string variable_regex(std::string_view inside, uint32_t line) {
  const bool is_numeric = consume(inside, "#");
  inside = trim(inside);
  if (consume(inside, "@LINE")) {
    inside = trim_start(inside);
    const bool is_above = consume(inside, "-");
    consume(inside, "+");
    inside = trim_start(inside);
    int64_t distance = 0;
    if (std::from_chars(inside.begin(), inside.end(), distance).ptr == inside.end())
      return std::to_string(line + (is_above ? -1 : 1) * (distance & 0xffffffff));
  }
  if (is_numeric)
    return "-?[0-9a-fA-Fx]+";
  take_until(inside, ':');
  return inside.empty() ? ".*" : '(' + std::string(inside) + ')';
}

/// Consumes what follows `[[`, and returns it without the `]]`.
std::string_view take_variable(std::string_view& pattern) {
  const size_t end = find_variable_end(pattern);
  const std::string_view inside = pattern.substr(0, end);
  pattern.remove_prefix(std::min(end + 2, pattern.size()));
  return inside;
}

std::string pattern_regex(std::string_view pattern, uint32_t line) {
  std::string regex;
  while (!pattern.empty()) {
    if (consume(pattern, "{{")) {
      const std::string_view inside = pattern.substr(0, pattern.find("}}"));
      pattern.remove_prefix(std::min(inside.size() + 2, pattern.size()));
      regex += '(' + std::string(inside) + ')';
    } else if (!pattern.starts_with("[[[") && consume(pattern, "[[")) {
      regex += variable_regex(take_variable(pattern), line);
    } else {
      regex += quote_regex(pattern.substr(0, 1));
      pattern.remove_prefix(1);
    }
  }
  return regex;
}

/// A pattern that is fixed text must occur in the messages. Any other is assumed to match.
std::vector<Expectation> read_grep_patterns(const ShellCommand& grep) {
  const SedProgram program(grep);
  if (program.inverts || program.scripts.size() != 1)
    return {};
  const PosixRegex regex(program.scripts[0], program.syntax);
  if (regex.literal().empty())
    return {{CheckKind::plain, ".*", grep.line}};
  return {{CheckKind::plain, quote_regex(merge_blanks(regex.literal())), grep.line}};
}

constexpr std::string_view llvm_as_rejects = "does not verify as correct";
constexpr std::string_view opt_rejects = "input module is broken";
constexpr std::string_view llc_rejects = "input module cannot be verified";
constexpr std::string_view debug_info_rejected = "ignoring invalid debug info";

/// A parse error as the tool prints it, with the line and the caret below.
std::string reader_message(const Diagnostic& error, const ModuleUse& use, uint32_t hidden_lines) {
  const std::string speaker = use.tool == "llc" ? "llc: error: llc" : use.tool;
  if (error.line == 0 && use.tool == "llvm-dis")
    return fmt::format("{}: error: {}\n", speaker, error.message);
  if (error.line == 0)
    return fmt::format("{}: {}: error: {}\n", speaker, use.input_name, error.message);
  return fmt::format("{}: {}:{}:{}: error: {}\n{}\n ^\n", speaker, use.input_name,
                     error.line - hidden_lines, error.column, error.message, error.source_line);
}

} // namespace

std::vector<Expectation> read_expectations(const StderrCheck& check) {
  if (check.checker->must_fail)
    return {}; // `not grep error` asks for no message
  if (!is_filecheck(*check.checker))
    return read_grep_patterns(*check.checker);
  if (!check.check_file)
    return {};
  std::vector<Expectation> expectations;
  const std::vector<std::string> prefixes = check_prefixes(*check.checker);
  const ModuleSource& file = check.check_file->source;
  const std::string_view case_flag = check.checker->has_flag("ignore-case") ? "(?i)" : "";
  std::string_view rest = file.bytes();
  for (uint32_t line = 1; !rest.empty(); ++line) {
    const auto directive = find_check_directive(take_until(rest, '\n'), prefixes);
    if (!directive || directive->kind == CheckKind::negative || directive->pattern.empty())
      continue;
    const std::string pattern = merge_blanks(directive->pattern);
    const uint32_t own_line = check.check_file->keeps_line_numbers ? file.file_line(line) : line;
    expectations.push_back(
        {directive->kind,
         std::string(case_flag) +
             (directive->is_literal ? quote_regex(pattern) : pattern_regex(pattern, own_line)),
         file.file_line(line)});
  }
  return expectations;
}

CheckedOutput::CheckedOutput(std::string_view text) : text_(merge_blanks(text)) {}

size_t CheckedOutput::find(const Expectation& expectation, size_t from) const {
  const PosixRegex regex(expectation.pattern, PosixRegex::Syntax::extended);
  if (!regex.is_usable())
    return from;
  std::string_view match;
  return regex.find(text_, from, {&match, 1}) ? match.data() - text_.data() : npos;
}

const Expectation* CheckedOutput::first_unmet(std::span<const Expectation> expectations) const {
  size_t from = 0;
  for (const Expectation& expectation : expectations) {
    const size_t at = find(expectation, from);
    if (at == npos)
      return &expectation;
    if (expectation.kind != CheckKind::dag)
      from = std::min(at + 1, text_.size());
  }
  return nullptr;
}

bool CheckedOutput::meets_any(std::span<const Expectation> expectations) const {
  return std::ranges::any_of(
      expectations, [&](const Expectation& expectation) { return find(expectation, 0) != npos; });
}

bool knows_wording_of(std::string_view tool) {
  return tool == "llvm-as" || tool == "opt" || tool == "llc" || tool == "llvm-dis";
}

std::string tool_messages(const ModuleResult& module, const ModuleUse& use, uint32_t hidden_lines) {
  if (module.verdict == Verdict::parse_error)
    return reader_message(module.diagnostics.front(), use, hidden_lines);
  if (module.verdict == Verdict::fatal)
    return "LLVM ERROR: " + bare_messages(module);

  std::string text;
  if (module.verdict == Verdict::invalid && use.tool == "llvm-as")
    text = fmt::format("llvm-as: assembly parsed, but {}!\n", llvm_as_rejects);
  for (const Diagnostic& diagnostic : module.diagnostics)
    text += fmt::format("{}{}\n{}\n", diagnostic.severity == Severity::warning ? "warning: " : "",
                        diagnostic.message, diagnostic.detail);
  if (module.verdict == Verdict::broken_debug_info)
    return text + fmt::format("warning: {} in {}\n", debug_info_rejected, use.input_name);
  if (use.tool == "opt")
    text += fmt::format("opt: {}: error: {}!\n", use.input_name, opt_rejects);
  else if (use.tool == "llc")
    text += fmt::format("llc: error: '{}': {}\n", use.input_name, llc_rejects);
  // A module with debug info is verified while it is read, and the tool then dies with these words
  // instead. Both endings are included, so that a check for either matches.
  return text + "LLVM ERROR: Broken module found, compilation aborted!\n";
}

std::string bare_messages(const ModuleResult& module) {
  std::string text;
  for (const Diagnostic& diagnostic : module.diagnostics)
    text += diagnostic.message + '\n';
  if (module.verdict == Verdict::broken_debug_info)
    text += fmt::format("warning: {} in\n", debug_info_rejected);
  return text;
}

bool quotes_a_message(std::span<const Expectation> checks, const ModuleResult& module) {
  const auto is_quoted = [&](std::string_view message) {
    const std::string quoted = quote_regex(message);
    return std::ranges::any_of(
        checks, [&](const Expectation& check) { return contains_text(check.pattern, quoted); });
  };
  return (module.verdict == Verdict::broken_debug_info && is_quoted(debug_info_rejected)) ||
         (module.verdict == Verdict::invalid &&
          (is_quoted("module is broken") || is_quoted("Broken module"))) ||
         std::ranges::any_of(module.diagnostics, is_quoted, &Diagnostic::message);
}

const Expectation* find_check_for_rejection(std::span<const Expectation> checks) {
  for (const Expectation& check : checks)
    for (const auto words : {llvm_as_rejects, opt_rejects, llc_rejects, debug_info_rejected})
      if (contains_text(check.pattern, words))
        return &check;
  return nullptr;
}

} // namespace irscan
