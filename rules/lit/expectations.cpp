#include "rules/lit/expectations.h"

#include "index/lex/lit/checks.h"
#include "rules/lit/posix_regex.h"
#include "rules/lit/sed.h"
#include "support/text.h"

#include <charconv>

namespace irscan {
namespace {

constexpr size_t npos = std::string_view::npos;

std::string merge_blanks(std::string_view text) {
  std::string merged;
  for (const char c : text)
    if (c != ' ' && c != '\t' && c != '\r')
      merged += c;
    else if (c != '\r' && !merged.ends_with(' '))
      merged += ' ';
  return merged;
}

/// The expression for what stands between [[ and ]] on a check file's `line`.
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

/// Consumes what follows `[[`, in which a regular expression may have brackets of its own.
std::string_view take_variable(std::string_view& pattern) {
  size_t end = 0;
  for (int depth = 0; end < pattern.size(); ++end) {
    if (depth == 0 && pattern.substr(end).starts_with("]]"))
      break;
    depth += (pattern[end] == '[') - (pattern[end] == ']' && depth > 0);
    end += pattern[end] == '\\';
  }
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

std::vector<Expectation> read_grep_patterns(const ShellCommand& grep) {
  const SedProgram program(grep);
  if (program.inverts || program.scripts.size() != 1)
    return {};
  const PosixRegex regex(program.scripts[0], program.syntax);
  if (regex.literal().empty())
    return {{CheckKind::plain, ".*", grep.line}};
  return {{CheckKind::plain, quote_regex(merge_blanks(regex.literal())), grep.line}};
}

} // namespace

std::vector<Expectation> read_expectations(const Inspection& inspection) {
  if (inspection.checker->must_fail)
    return {};
  if (!is_filecheck(*inspection.checker))
    return read_grep_patterns(*inspection.checker);
  if (!inspection.check_file)
    return {};
  std::vector<Expectation> expectations;
  const std::vector<std::string> prefixes = check_prefixes(*inspection.checker);
  const ModuleSource& file = inspection.check_file->source;
  const std::string_view case_flag = inspection.checker->has_flag("ignore-case") ? "(?i)" : "";
  std::string_view rest = file.bytes();
  for (uint32_t line = 1; !rest.empty(); ++line) {
    const auto directive = find_check_directive(take_until(rest, '\n'), prefixes);
    if (!directive || directive->kind == CheckKind::negative || directive->pattern.empty())
      continue;
    const std::string pattern = merge_blanks(directive->pattern);
    const uint32_t own_line =
        inspection.check_file->keeps_line_numbers ? file.file_line(line) : line;
    expectations.push_back(
        {directive->kind,
         std::string(case_flag) +
             (directive->is_literal ? quote_regex(pattern) : pattern_regex(pattern, own_line)),
         file.file_line(line)});
  }
  return expectations;
}

Transcript::Transcript(std::string_view text) : text_(merge_blanks(text)) {}

size_t Transcript::find(const Expectation& expectation, size_t from) const {
  const PosixRegex regex(expectation.pattern, PosixRegex::Syntax::extended);
  if (!regex.is_usable())
    return from;
  std::string_view match;
  return regex.find(text_, from, {&match, 1}) ? match.data() - text_.data() : npos;
}

const Expectation* Transcript::first_unmet(std::span<const Expectation> expectations) const {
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

bool Transcript::meets_any(std::span<const Expectation> expectations) const {
  return std::ranges::any_of(
      expectations, [&](const Expectation& expectation) { return find(expectation, 0) != npos; });
}

} // namespace irscan
