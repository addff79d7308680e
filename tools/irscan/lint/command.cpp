// irscan lint: finds tests that pass whatever the compiler does.
#include "tools/irscan/commands.h"

#include "scanner/lint/lint.h"
#include "support/error.h"
#include "support/text.h"
#include "tools/irscan/common_flags.h"
#include "tools/irscan/lint/report.h"
#include "tools/irscan/lint/rule_flags.h"
#include "tools/irscan/progress.h"
#include "tools/irscan/reports/destination.h"
#include "tools/irscan/stdin_name.h"

#include <algorithm>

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

Fixing choose_fixing(const CommandLine& line, const WorkspaceOptions& workspace) {
  if (!line.given("--fix") && !line.given("--diff"))
    return Fixing::none;
  if (line.given("--diff") && (line.given("--fix") || line.given("--report")))
    throw Error("--diff only prints a patch, so it goes with neither --fix nor --report");
  if (line.given("--baseline"))
    throw Error("--fix and --diff take every fix, so they do not go with --baseline");
  if (std::ranges::count(workspace.paths, standard_input_path) != 0 || !workspace.stand_in.empty())
    throw Error("--fix and --diff need files, not standard input");
  return line.given("--fix") ? Fixing::in_files : Fixing::to_patch;
}

/// Returns the exit code.
int write_patch(const LintResult& result, const std::string& output_path) {
  const bool has_fixes = std::ranges::any_of(result.files, &LintedFile::fixes);
  const int exit_code = std::ranges::any_of(result.skipped, &SkippedFile::is_error) ? 2
                        : has_fixes                                                 ? 1
                                                                                    : 0;
  Output output(output_path, exit_code);
  const bool is_terminal = output.is_terminal();
  for (const LintedFile& file : result.files)
    for (std::string_view rest = file.patch; !rest.empty();) {
      const std::string_view line = take_until(rest, '\n');
      output.print("{}\n", is_terminal ? printable(line) : line);
    }
  output.flush();
  return exit_code;
}

LintResult lint_with_progress(LintOptions options) {
  ProgressBar bar("Linting");
  options.on_progress = [&](uint64_t done, uint64_t total) { bar.update(done, total); };
  return lint(options);
}

} // namespace

int lint_command(CommandLine& line) {
  LintOptions options;
  std::string baseline_path;
  line.list("PATH", options.workspace.paths, "PATH", "Files and folders; else the index's roots");
  RuleFlags rule_flags(line);
  bool is_given = false;
  line.flag("--fix", is_given, "Apply each fix that is certain, and list the tests to rerun");
  line.flag("--diff", is_given, "Print those fixes as a patch, and change nothing");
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
      "  irscan lint llvm/test --disable all --enable stale-check --llvm build\n"
      "  irscan lint llvm/test --fix\n"
      "  irscan lint llvm/test --baseline lint.json");
  line.parse();
  stdin_name.apply_to(options.workspace, options.limits.max_size);
  common.apply();
  options.switches = rule_flags.switches();
  options.fixing = choose_fixing(line, options.workspace);
  protect_baseline(report_flags.output_path, report_flags.format, baseline_path);
  std::optional<OldReport> baseline;
  if (!baseline_path.empty())
    baseline = read_old_report(baseline_path, OldReport::Kind::lint);
  if (options.fixing == Fixing::in_files) // else the list of fixed files could be lost
    protect_inputs(report_flags.output_path, open_workspace(options.workspace));

  const LintResult result = lint_with_progress(options);
  if (result.workspace.roots.empty())
    throw Error("nothing to lint: give a PATH, or run `irscan scan PATH` first");
  for (const SkippedFile& file : result.skipped)
    notice(fmt::format("{}: {}", printable(file.path), file.reason));

  protect_inputs(report_flags.output_path, result.workspace);
  if (options.fixing == Fixing::to_patch)
    return write_patch(result, report_flags.output_path);
  const LintReport report(result, options, baseline ? &*baseline : nullptr);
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
