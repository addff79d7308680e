// A scan in the terms of SARIF and of JUnit.
#include "tools/irscan/reports/junit.h"
#include "tools/irscan/reports/sarif.h"
#include "tools/irscan/reports/text.h"
#include "tools/irscan/scan/scan_report.h"

#include <algorithm>

namespace irscan {
namespace {

/// For a module that has no diagnostic to show.
constexpr std::string_view not_rejected_rule = "verifier/expected-rejection-is-missing";

RuleDescription describe_rule(std::string_view id) {
  if (id == not_rejected_rule)
    return {"A test expects the verifier to reject a module that is valid",
            "The test checks for a diagnostic that LLVM's verifier no longer gives.",
            "Restore the verifier's check, or update the test."};
  const std::string_view stage = id.substr(0, id.find('/'));
  std::string words(id.substr(stage.size() + 1));
  std::ranges::replace(words, '-', ' ');
  return {words, fmt::format("LLVM's {} reports: {}.", stage, words),
          "Mend the IR. If the failure is the point of the test, run the tool that reads it under "
          "`not`, and check the message."};
}

void add_results(std::vector<SarifResult>& results, const ScanReport& report,
                 const ReportedModule& module) {
  const ModuleResult& result = *module.result;
  const bool is_unexpected = result.status == Status::unexpected;
  SarifResult common{.path = module.file->path, .below_root = module.file->below_root};
  if (report.baseline && is_unexpected)
    common.is_new = report.fails(module);

  if (is_unexpected && result.verdict == Verdict::valid) {
    SarifResult& added = results.emplace_back(common);
    added.rule = not_rejected_rule;
    added.message = result.reason + module.qualifier();
    added.context = module.qualifier();
  }
  for (const Diagnostic& diagnostic : result.diagnostics) {
    SarifResult& added = results.emplace_back(common);
    added.rule = diagnostic.rule;
    added.severity = is_unexpected ? diagnostic.severity : Severity::warning;
    added.line = diagnostic.line;
    added.column = diagnostic.column;
    added.source_line = diagnostic.source_line;
    added.context = diagnostic.function.empty() ? "" : " (in @" + diagnostic.function + ")";
    added.context += module.qualifier();
    added.message = diagnostic.message + added.context;
    if (!diagnostic.hint.empty())
      added.message += "\nHint: " + diagnostic.hint;
    if (result.status != Status::ok && !result.reason.empty())
      added.message += fmt::format("\nStatus {}: {}", name_of(result.status), result.reason);
  }
}

JunitCase case_of(const ScanReport& report, const ReportedModule& module) {
  const ModuleResult& result = *module.result;
  JunitCase test{.path = module.file->path, .qualifier = module.qualifier()};
  if (report.fails(module)) {
    const Diagnostic* main = result.verdict == Verdict::valid ? nullptr : module.main_diagnostic();
    test.outcome = JunitCase::Outcome::failed;
    test.type = main ? main->rule : not_rejected_rule;
    test.message = main ? main->message : result.reason;
    for (const Diagnostic& diagnostic : result.diagnostics)
      test.text += describe_diagnostic(test.path, diagnostic, {});
    if (!result.reason.empty())
      test.text += note_line("unexpected", result.reason, {});
  } else if (result.status == Status::unexpected || result.status == Status::unknown) {
    test.outcome = JunitCase::Outcome::skipped;
    test.message =
        result.status == Status::unknown ? result.reason : "it fails in the baseline too";
  }
  return test;
}

} // namespace

void write_sarif_report(const ScanReport& report, Output& output) {
  std::vector<SarifResult> results;
  for (const ReportedModule& module : report.modules)
    if (module.result->status != Status::expected)
      add_results(results, report, module);
  write_sarif(std::move(results), describe_rule, output);
}

void write_junit_report(const ScanReport& report, Output& output) {
  std::vector<JunitCase> cases;
  cases.reserve(report.modules.size());
  for (const ReportedModule& module : report.modules)
    cases.push_back(case_of(report, module));
  for (const SkippedFile& file : report.scan.skipped)
    if (file.is_error)
      cases.push_back({.path = file.path,
                       .outcome = JunitCase::Outcome::error,
                       .type = "unreadable",
                       .message = file.reason});
  write_junit("irscan", cases, report.scan.seconds, output);
}

} // namespace irscan
