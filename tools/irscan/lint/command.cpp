// irscan lint: finds tests that pass whatever the compiler does.
#include "tools/irscan/commands.h"

#include "scanner/lint/lint.h"
#include "support/error.h"
#include "tools/irscan/common_flags.h"
#include "tools/irscan/lint/report.h"
#include "tools/irscan/progress.h"
#include "tools/irscan/reports/destination.h"
#include "tools/irscan/stdin_name.h"

#include <ranges>

namespace irscan {
namespace {

std::string list_of_rules() {
  std::string text = "Rules (those marked * are off by default):\n";
  for (size_t rule = 0; rule < lint_rule_count; ++rule) {
    const LintRuleText& about = text_of(LintRule(rule));
    text += fmt::format("  {:<28} {}{}\n", about.id, about.summary, about.is_default ? "" : " *");
  }
  return text;
}

/// Each of `lists` holds ids or "all", with commas between them. With `want_all` only "all" is
/// applied, and without it only the ids.
void switch_rules(LintRuleSet& rules, const std::vector<std::string>& lists, bool is_on,
                  bool want_all) {
  for (const std::string& list : lists)
    for (const auto piece : std::views::split(list, ',')) {
      const std::string_view id(piece.begin(), piece.end());
      const std::optional<LintRule> named = find_lint_rule(id);
      if (!named && id != "all")
        throw Error(fmt::format("'{}' is no lint rule; `irscan lint --help` lists them", id));
      for (size_t rule = 0; rule < lint_rule_count; ++rule)
        if (want_all ? !named : named == LintRule(rule))
          rules.set(LintRule(rule), is_on);
    }
}

/// An id wins over "all", so `--disable all --enable ID` leaves one rule. Otherwise --disable wins.
LintRuleSet choose_rules(const std::vector<std::string>& enabled,
                         const std::vector<std::string>& disabled) {
  LintRuleSet rules = LintRuleSet::defaults();
  for (const bool want_all : {true, false}) {
    switch_rules(rules, enabled, true, want_all);
    switch_rules(rules, disabled, false, want_all);
  }
  return rules;
}

LintResult lint_with_progress(LintOptions options) {
  ProgressBar bar("Linting");
  options.on_progress = [&](uint64_t done, uint64_t total) { bar.update(done, total); };
  return lint(options);
}

} // namespace

int lint_command(CommandLine& line) {
  LintOptions options;
  std::vector<std::string> enabled;
  std::vector<std::string> disabled;
  std::string baseline_path;
  line.list("PATH", options.workspace.paths, "PATH", "Files and folders; else the index's roots");
  line.list("--enable", enabled, "ID", "Also apply this rule, or 'all'");
  line.list("--disable", disabled, "ID", "Leave out this rule, or 'all' but those enabled by name");
  ReportFlags report_flags(line, {"text", "json", "sarif", "junit"});
  line.path("--baseline", baseline_path, "REPORT.json",
            "Compare with an earlier JSON report, and fail only on what is new");
  StdinNameFlag stdin_name(line);
  add_selection_flags(line, options.workspace.selection);
  add_limit_flags(line, options.limits);
  const CommonFlags common(line, options.workspace);
  line.footer(
      list_of_rules() +
      "\nExit code: 0 without findings, 1 with some, 2 on a usage error or an unreadable file.\n\n"
      "Examples:\n"
      "  irscan lint llvm/test\n"
      "  irscan lint llvm/test --disable all --enable stale-check-not\n"
      "  irscan lint llvm/test --baseline lint.json");
  line.parse();
  stdin_name.apply_to(options.workspace, options.limits.max_size);
  common.apply();
  options.rules = choose_rules(enabled, disabled);
  protect_baseline(report_flags.output_path, report_flags.format, baseline_path);
  std::optional<OldReport> baseline;
  if (!baseline_path.empty())
    baseline = read_old_report(baseline_path, OldReport::Kind::lint);

  const LintResult result = lint_with_progress(options);
  if (result.workspace.roots.empty())
    throw Error("nothing to lint: give a PATH, or run `irscan scan PATH` first");
  for (const SkippedFile& file : result.skipped)
    notice(fmt::format("{}: {}", printable(file.path), file.reason));

  const LintReport report(result, options.rules, baseline ? &*baseline : nullptr);
  protect_inputs(report_flags.output_path, result.workspace);
  Output output(report_flags.output_path, report.exit_code());
  if (report_flags.format == "json")
    report.write_json(output);
  else if (report_flags.format == "sarif")
    report.write_sarif(output);
  else if (report_flags.format == "junit")
    report.write_junit(output);
  else
    report.write_text(output, common.palette(output));
  output.flush();
  return report.exit_code();
}

} // namespace irscan
