#include "tools/irscan/lint/report.h"

#include "engine/llvm.h"
#include "support/hash.h"
#include "support/paths.h"
#include "support/text.h"
#include "support/utf8.h"
#include "tools/irscan/reports/baseline.h"
#include "tools/irscan/reports/json.h"
#include "tools/irscan/reports/junit.h"
#include "tools/irscan/reports/sarif.h"
#include "tools/irscan/reports/text.h"

#include <llvm/ADT/StringMap.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <set>
#include <utility>

namespace irscan {
namespace {

std::string describe(const ReportedFinding& reported, const Palette& palette) {
  const Finding& finding = *reported.finding;
  std::string text = diagnostic_heading(reported.file->path, finding.line, finding.column,
                                        Severity::warning, finding.message, palette);
  text += fmt::format(" {}[{}]{}\n", palette.faint, text_of(finding.rule).id, palette.reset);
  text += source_excerpt(finding.source_line, finding.line, finding.column, palette);
  if (!finding.fix.empty())
    text += note_line("fix", finding.fix, palette);
  return text;
}

RuleDescription describe_lint(std::string_view id) {
  const LintRuleText& text = text_of(find_lint_rule(id).value());
  return {std::string(text.summary), std::string(text.summary) + '.', std::string(text.help)};
}

void write_finding(JsonWriter& json, const OldFinding& finding, std::string_view fix) {
  json.member("path", finding.path).member("rule", finding.rule);
  json.member_or_null("line", finding.line).member_or_null("column", finding.column);
  json.member("message", finding.message).member_or_null("fix", fix);
}

std::string line_hash_of(const Finding& finding) {
  return fmt::format("{:08x}", uint32_t(hash_bytes(trim(finding.source_line))));
}

/// Many findings of a file may have one message. Those whose lines read as before are paired first,
/// so that the one that is left over is on the line that was added.
std::vector<std::optional<size_t>> pair_findings(std::vector<Identity> now,
                                                 std::vector<Identity> before,
                                                 const std::vector<ReportedFinding>& findings,
                                                 const OldReport& baseline) {
  const std::vector<Identity> now_keys = now;
  const std::vector<Identity> old_keys = before;
  std::vector<std::optional<size_t>> partners(now.size());
  const auto pair_rest_by = [&](const auto& now_key, const auto& old_key) {
    for (size_t i = 0; i < before.size(); ++i)
      before[i].within_file = old_key(i);
    for (size_t i = 0; i < now.size(); ++i)
      if (partners[i]) // a key that only these two have keeps them together
        now[i].within_file = before[*partners[i]].within_file = fmt::format("pair {}", i);
      else
        now[i].within_file = now_key(i);
    partners = pair_up(now, before);
  };
  pair_rest_by(
      [&](size_t i) { return now_keys[i].within_file + line_hash_of(*findings[i].finding); },
      [&](size_t i) {
        return old_keys[i].within_file + std::string(baseline.findings[i].line_hash);
      });
  pair_rest_by([&](size_t i) { return now_keys[i].within_file; },
               [&](size_t i) { return old_keys[i].within_file; });
  // 0.1.0 took some misspelt directives for unused prefixes, at the same place.
  const auto place = [](const auto& found) {
    return fmt::format("{}:{}", found.line, found.column);
  };
  if (!baseline.known_rules)
    pair_rest_by([&](size_t i) { return place(*findings[i].finding); },
                 [&](size_t i) { return place(baseline.findings[i]); });
  return partners;
}

void write_findings(JsonWriter& json, std::string_view name, auto&& findings) {
  write_rows(json, name, findings, [&](const ReportedFinding& reported) {
    const Finding& finding = *reported.finding;
    write_finding(json,
                  {reported.file->path, text_of(finding.rule).id, finding.message, finding.line,
                   finding.column},
                  finding.fix);
    json.member("line_hash", line_hash_of(finding));
    if (!finding.edits.empty())
      json.objects("edits", finding.edits, [&](const LineEdit& edit) {
        json.member("line", edit.line).member("column", edit.column);
        json.member("length", edit.length).member("text", edit.text);
      });
  });
}

bool knows_rule(const OldReport& baseline, LintRule rule) {
  return baseline.known_rules ? std::ranges::count(*baseline.known_rules, text_of(rule).id) != 0
                              : rule <= last_rule_of_first_release;
}

uint64_t count_ignored(const LintResult& result) {
  uint64_t ignored = 0;
  for (const LintedFile& file : result.files)
    ignored += file.ignored;
  return ignored;
}

/// They may have left out files and rules, and may lie far above the PATH.
std::string settings_files(const Workspace& workspace) {
  std::set<std::string_view> paths;
  std::string list;
  for (const Root& root : workspace.roots)
    if (const std::string& path = root.settings->path; !path.empty() && paths.insert(path).second)
      append_item(list, ", ", printable(relative_path(path, workspace.current_folder)));
  return list;
}

/// A revived check may fail, so the user must run these.
void list_fixed_files(const LintResult& result, Output& output, const Palette& palette) {
  uint64_t fixes = 0;
  uint64_t files = 0;
  std::string list;
  for (const LintedFile& file : result.files)
    if (file.fixes != 0) {
      fixes += file.fixes;
      ++files;
      list += fmt::format("  {}\n", printable(file.path));
    }
  if (files == 0)
    output.write("Nothing was fixed\n");
  else
    output.print("{}Fixed {}{}. A revived check may fail, so rerun {}:\n{}", palette.good,
                 counted(fixes, "finding"), palette.reset,
                 files == 1 ? "this test" : "these " + counted(files, "test"), list);
}

} // namespace

LintReport::LintReport(const LintResult& result, const LintOptions& options,
                       const OldReport* baseline)
    : result(result), options(options), has_baseline(baseline != nullptr) {
  for (const LintedFile& file : result.files)
    for (const Finding& finding : file.findings)
      findings.push_back({&file, &finding});
  if (!baseline)
    return;
  baseline_llvm = baseline->llvm;
  std::vector<Identity> now;
  now.reserve(findings.size());
  for (const auto& [file, finding, is_new, has_newer_rule] : findings)
    now.push_back({as_utf8(result.tree.files[file - result.files.data()].path),
                   std::string(text_of(finding->rule).id) + as_utf8(finding->message)});
  std::vector<std::string> old_paths = locate_today(*baseline, result.workspace, result.tree);
  std::vector<Identity> before;
  before.reserve(baseline->findings.size());
  for (const OldFinding& old : baseline->findings)
    before.push_back(
        {std::move(old_paths[before.size()]), std::string(old.rule) + std::string(old.message)});

  std::vector<bool> remains(before.size());
  const std::vector<std::optional<size_t>> partners =
      pair_findings(now, before, findings, *baseline);
  for (size_t i = 0; i < findings.size(); ++i)
    if (partners[i]) {
      findings[i].is_new = false;
      remains[*partners[i]] = true;
    } else {
      findings[i].has_newer_rule = !knows_rule(*baseline, findings[i].finding->rule);
    }
  llvm::StringMap<LintRuleSet> rules_of;
  for (size_t i = 0; i < result.files.size(); ++i)
    rules_of[as_utf8(result.tree.files[i].path)] = result.files[i].rules;
  for (size_t i = 0; i < before.size(); ++i)
    if (const auto rule = find_lint_rule(baseline->findings[i].rule);
        !remains[i] && rule && rules_of.lookup(before[i].path).has(*rule))
      fixed.push_back(&baseline->findings[i]);
}

int LintReport::exit_code() const {
  if (std::ranges::any_of(result.skipped, &SkippedFile::is_error))
    return 2;
  return std::ranges::any_of(findings, &ReportedFinding::fails) ? 1 : 0;
}

void LintReport::write_text(Output& output, const Palette& palette) const {
  std::array<uint64_t, lint_rule_count> counts{};
  uint64_t shown = 0;
  for (const ReportedFinding& reported : findings)
    if (reported.is_new) {
      output.write(describe(reported, palette));
      ++counts[size_t(reported.finding->rule)];
      ++shown;
    }
  output.write(shown == 0 ? "" : "\n");
  for (size_t rule = 0; rule < counts.size(); ++rule)
    if (counts[rule] != 0)
      output.print("{:>7}  {:<28} {}{}{}\n", with_commas(counts[rule]), text_of(LintRule(rule)).id,
                   palette.faint, text_of(LintRule(rule)).summary, palette.reset);
  // Which checks are stale, and so which findings seem new or fixed, depends on the LLVM.
  if (has_baseline && !baseline_llvm.empty() && baseline_llvm != first_llvm().version)
    output.print("Linted with {}, but the baseline with LLVM {}\n", printable(first_llvm().title()),
                 printable(baseline_llvm));
  else if (counts[size_t(LintRule::stale_check)] != 0)
    output.print("Linted with {}\n", printable(first_llvm().title()));
  const uint64_t of_newer_rules = std::ranges::count_if(findings, &ReportedFinding::has_newer_rule);
  output.print("{}{}{} in {}", shown == of_newer_rules ? palette.good : palette.warning,
               counted(shown - of_newer_rules, has_baseline ? "new finding" : "finding"),
               palette.reset, counted(result.files.size(), "file"));
  if (has_baseline)
    output.print("; {} in the baseline too, {} fixed", with_commas(findings.size() - shown),
                 with_commas(fixed.size()));
  if (of_newer_rules != 0)
    output.print("; {} by rules newer than the baseline", with_commas(of_newer_rules));
  if (const uint64_t ignored = count_ignored(result); ignored != 0)
    output.print("; {} ignored by comments", with_commas(ignored));
  const uint64_t fixable = std::ranges::count_if(findings, [&](const ReportedFinding& reported) {
    return reported.is_new && is_fixed_with(options.switches, *reported.finding);
  });
  if (fixable != 0 && options.fixing == Fixing::none)
    output.print("; --fix mends {}", with_commas(fixable));
  const uint64_t suffixes = std::ranges::count_if(findings, [&](const ReportedFinding& reported) {
    return !reported.finding->edits.empty() && !is_fixed_with(options.switches, *reported.finding);
  });
  if (suffixes != 0 && options.fixing != Fixing::none)
    output.print("; --enable wrong-intrinsic-suffix would fix {}", with_commas(suffixes));
  if (const std::string files = settings_files(result.workspace); !files.empty())
    output.print("; settings from {}", files);
  output.print(" ({:.2f} s)\n", result.seconds);
  if (options.fixing != Fixing::none)
    list_fixed_files(result, output, palette);
}

void LintReport::write_json(Output& output) const {
  write_report_object(output, row_layout, [&](JsonWriter& json) {
    write_roots(json, result.workspace);
    json.break_line(section_indent).key("known_rules").array([&] {
      for (size_t rule = 0; rule < lint_rule_count; ++rule)
        json.value(text_of(LintRule(rule)).id);
    });
    write_findings(json.break_line(section_indent), "findings", findings);
    json.member("ignored", count_ignored(result));
    if (options.fixing != Fixing::none)
      write_rows(json.break_line(section_indent), "fixed_files",
                 result.files | std::views::filter(&LintedFile::fixes),
                 [&](const LintedFile& file) {
                   json.member("path", file.path).member("fixes", file.fixes);
                 });
    if (has_baseline)
      json.break_line(section_indent).key("baseline").object([&] {
        write_findings(json, "new", findings | std::views::filter(&ReportedFinding::fails));
        if (std::ranges::any_of(findings, &ReportedFinding::has_newer_rule))
          write_findings(json.break_line(section_indent), "of_newer_rules",
                         findings | std::views::filter(&ReportedFinding::has_newer_rule));
        write_rows(json.break_line(section_indent), "fixed", fixed,
                   [&](const OldFinding* old) { write_finding(json, *old, {}); });
        json.break_line(section_indent).key("changed").array([] {}); // only a scan has any
      });
    write_skipped(json, result.skipped);
  });
}

void LintReport::write_sarif(Output& output) const {
  std::vector<SarifResult> results;
  results.reserve(findings.size());
  for (const auto& [file, finding, is_new, has_newer_rule] : findings)
    results.push_back(
        {.path = file->path,
         .below_root = file->below_root,
         .rule = text_of(finding->rule).id,
         .severity = Severity::warning,
         .line = finding->line,
         .column = finding->column,
         .source_line = finding->source_line,
         .message = finding->message + (finding->fix.empty() ? "" : "\nFix: " + finding->fix),
         .is_new = has_baseline ? std::optional(is_new) : std::nullopt});
  irscan::write_sarif(std::move(results), describe_lint, result.workspace.stand_in, output);
}

void LintReport::write_junit(Output& output) const {
  std::vector<JunitCase> cases;
  auto next = findings.begin();
  for (const LintedFile& file : result.files) {
    if (!file.is_test && file.findings.empty())
      continue;
    JunitCase& test = cases.emplace_back(JunitCase{.path = file.path});
    for (; next != findings.end() && next->file == &file; ++next) {
      if (!next->fails())
        continue;
      if (std::exchange(test.outcome, JunitCase::Outcome::failed) == JunitCase::Outcome::passed) {
        test.type = text_of(next->finding->rule).id;
        test.message = next->finding->message;
      }
      test.text += describe(*next, {});
    }
  }
  irscan::write_junit("irscan lint", std::move(cases), result.skipped, result.seconds, output);
}

} // namespace irscan
