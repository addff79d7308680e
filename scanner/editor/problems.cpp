// The buffer stands in for its file in a real scan and a real lint, so the editor cannot come to
// disagree with the commands. What is left for this file is to give each result an extent.
#include "scanner/editor/problems.h"

#include "index/lex/ir_lexer.h"
#include "rules/verifier/rule_id.h"
#include "scanner/lint/lint.h"
#include "scanner/scan/scan.h"
#include "scanner/tree/stand_in.h"
#include "support/file_contents.h"
#include "support/text.h"
#include "support/utf8.h"

#include <fmt/format.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <tuple>

namespace irscan {
namespace {

using Level = Problem::Level;

Span rest_of_line_from(const Buffer& buffer, size_t offset) {
  return {offset, std::max(offset, buffer.line_at(offset).end)};
}

Span whole_line(const Buffer& buffer, uint32_t line) {
  const Span span = rest_of_line_from(buffer, buffer.offset_of_reported(line, 1));
  return Span::of(trim(span.in(buffer.text())), buffer.text());
}

/// The parser stops at one token, and the verifier rejects the whole of what starts there.
Span extent_of(const Diagnostic& diagnostic, Verdict verdict, const Buffer& buffer) {
  if (diagnostic.column == 0)
    return whole_line(buffer, diagnostic.line);
  const size_t start = buffer.offset_of_reported(diagnostic.line, diagnostic.column);
  IrLexer lexer(rest_of_line_from(buffer, start).in(buffer.text()));
  Span span{start, start};
  for (IrToken token = lexer.next_code(); token; token = lexer.next_code()) {
    span.end = Span::of(token.text, buffer.text()).end;
    if (verdict == Verdict::parse_error)
      break;
  }
  // The lexer takes a stray character such as a no-break space byte by byte.
  while (span.end < buffer.text().size() && !starts_character(buffer.text()[span.end]))
    ++span.end;
  return span;
}

/// The name, the directive or the RUN line that it points at.
Span extent_of(const Finding& finding, const Buffer& buffer) {
  const size_t start = buffer.offset_of_reported(finding.line, finding.column);
  const std::string_view rest = trim_end(rest_of_line_from(buffer, start).in(buffer.text()));
  const size_t size =
      rest.starts_with("RUN:") ? rest.size() : ascii::run_end(rest, 1, is_name_character);
  return {start, start + std::min(size, rest.size())};
}

/// A status's reason starts with the line that decided it, as in "line 2 runs 'not opt' on it".
uint32_t line_in_reason(std::string_view reason) {
  uint32_t line = 0;
  if (consume(reason, "line "))
    std::from_chars(reason.begin(), reason.end(), line);
  return line;
}

Level level_of(Status status, Severity severity) {
  if (status == Status::expected)
    return Level::hint;
  return status == Status::unexpected && severity == Severity::error ? Level::error
                                                                     : Level::warning;
}

void add_labelled_line(std::string& message, std::string_view label, std::string_view text) {
  if (!text.empty())
    message += fmt::format("\n{}: {}", label, text);
}

Problem problem_of(const Diagnostic& diagnostic, const ModuleResult& module, const Buffer& buffer) {
  Problem problem{extent_of(diagnostic, module.verdict, buffer),
                  level_of(module.status, diagnostic.severity), diagnostic.rule,
                  diagnostic.message};
  const std::string_view detail =
      trim(diagnostic.renumbered_detail.empty() ? diagnostic.detail : diagnostic.renumbered_detail);
  if (detail != trim(diagnostic.source_line))
    add_labelled_line(problem.message, "LLVM", detail);
  add_labelled_line(problem.message, "source", diagnostic.origin);
  for (const Note& note : diagnostic.notes) {
    add_labelled_line(problem.message, "note", note.text);
    if (note.line != 0)
      problem.related.push_back({whole_line(buffer, note.line), note.text});
  }
  add_labelled_line(problem.message, "hint", diagnostic.hint);
  if (diagnostic.line == 0)
    add_labelled_line(problem.message, "part", module.part);
  add_labelled_line(problem.message, "variant", module.variant);
  // "It has no RUN lines" would follow every slip in a file that was never meant as a test.
  const uint32_t deciding_line = line_in_reason(module.reason);
  if (module.status != Status::unexpected || deciding_line != 0)
    add_labelled_line(problem.message, name_of(module.status), module.reason);
  if (deciding_line != 0)
    problem.related.push_back({whole_line(buffer, deciding_line), module.reason});
  return problem;
}

Problem failure_to_check(const Buffer& buffer, std::string_view reason) {
  return {whole_line(buffer, 1), Level::error, "", fmt::format("not checked: {}", reason)};
}

void add_skipped(const std::vector<SkippedFile>& skipped, const Buffer& buffer,
                 std::vector<Problem>& problems) {
  for (const SkippedFile& file : skipped)
    problems.push_back(failure_to_check(buffer, file.reason));
}

/// No body of machine IR is ever verified, so to say that in each `.mir` would be noise.
bool has_unverified_ir(const FileRecord& record) {
  return (record.log && record.log->partial_dumps > 0) ||
         std::ranges::any_of(record.unverified,
                             [](Unverified part) { return part != Unverified::machine_code; });
}

void add_problems_of(const ScanResult& result, const Buffer& buffer,
                     std::vector<Problem>& problems) {
  add_skipped(result.skipped, buffer, problems);
  for (const ScannedFile& file : result.files) {
    if (result.skipped.empty() && has_unverified_ir(file.record))
      problems.push_back({whole_line(buffer, 1), Level::information, "",
                          "some of this file's IR is not verified; a scan of it says why"});
    for (const ModuleResult& module : file.record.modules) {
      for (const Diagnostic& diagnostic : module.diagnostics)
        problems.push_back(problem_of(diagnostic, module, buffer));
      if (module.verdict == Verdict::valid && module.status == Status::unexpected)
        problems.push_back({whole_line(buffer, line_in_reason(module.reason)), Level::error,
                            std::string(not_rejected_rule), module.reason});
    }
  }
}

Problem problem_of(const Finding& finding, const RuleSwitches& switches, const Buffer& buffer) {
  Problem problem{extent_of(finding, buffer), Level::warning, std::string(text_of(finding.rule).id),
                  finding.message};
  add_labelled_line(problem.message, "fix", finding.fix);
  problem.fix_title = finding.fix;
  problem.is_fixed_unasked = is_fixed_with(switches, finding);
  for (const LineEdit& edit : finding.edits)
    problem.fix.push_back({{buffer.offset_of_reported(edit.line, edit.column),
                            buffer.offset_of_reported(edit.line, edit.column + edit.length)},
                           edit.text});
  return problem;
}

void add_problems_of(const LintResult& result, const RuleSwitches& switches, const Buffer& buffer,
                     std::vector<Problem>& problems) {
  add_skipped(result.skipped, buffer, problems);
  for (const LintedFile& file : result.files)
    for (const Finding& finding : file.findings)
      problems.push_back(problem_of(finding, switches, buffer));
}

/// The variants of a module mostly share their faults. The gravest of each is kept.
void sort_and_drop_repeats(std::vector<Problem>& problems) {
  std::ranges::stable_sort(problems, {}, [](const Problem& problem) {
    return std::pair(problem.span.begin, problem.level);
  });
  std::set<std::tuple<size_t, std::string, std::string>> seen;
  std::erase_if(problems, [&](const Problem& problem) {
    return !seen.emplace(problem.span.begin, problem.rule, rest_of_line(problem.message, 0)).second;
  });
}

/// Editors hide a file's byte-order mark and write it back on saving, and LLVM cannot read one.
bool hides_byte_order_mark(const Buffer& buffer) {
  const FileContents saved(buffer.path(), FileContents::Access::sparse);
  return saved && byte_order_mark_size(saved.bytes()) > byte_order_mark_size(buffer.text());
}

} // namespace

std::vector<Problem> find_problems(const Buffer& buffer, const CheckOptions& options) {
  std::vector<Problem> problems;
  try {
    const StandIn stand_in(
        buffer.path(),
        fmt::format("{}{}", hides_byte_order_mark(buffer) ? "\xef\xbb\xbf" : "", buffer.text()));
    WorkspaceOptions workspace;
    stand_in.apply_to(workspace);
    const Limits limits = options.limits_for(buffer.path());
    choose_llvms({limits.llvm});
    ScanResult scanned;
    LintResult linted;
    tbb::parallel_invoke([&] { scanned = scan({workspace, options.verify, limits}); },
                         [&] { linted = lint({workspace, limits, options.switches}); });
    add_problems_of(scanned, buffer, problems);
    add_problems_of(linted, options.switches, buffer, problems);
  } catch (const std::exception& error) {
    problems.push_back(failure_to_check(buffer, error.what()));
  }
  sort_and_drop_repeats(problems);
  return problems;
}

std::vector<Replacement> safe_fixes(const std::vector<Problem>& problems) {
  std::map<size_t, const Replacement*> by_end;
  const auto touches_another = [&](const Replacement& edit) {
    const auto next = by_end.lower_bound(edit.span.begin);
    return next != by_end.end() && next->second->span.begin <= edit.span.end;
  };
  for (const Problem& problem : problems)
    if (problem.is_fixed_unasked && std::ranges::none_of(problem.fix, touches_another))
      for (const Replacement& edit : problem.fix)
        by_end.emplace(edit.span.end, &edit);
  std::vector<Replacement> edits;
  for (const auto& [end, edit] : by_end)
    edits.push_back(*edit);
  return edits;
}

} // namespace irscan
