// A scan's reports for programs: JSON, SARIF and JUnit.
#include "tools/irscan/scan/report.h"

#include "rules/verifier/rule_id.h"
#include "tools/irscan/reports/json.h"
#include "tools/irscan/reports/junit.h"
#include "tools/irscan/reports/sarif.h"
#include "tools/irscan/reports/text.h"
#include "tools/irscan/scan/unverified.h"

#include <algorithm>

namespace irscan {
namespace {

void write_llvm(JsonWriter& json, const Llvm& llvm) {
  json.member("llvm", llvm.version).member("which", llvm.which);
}

void write_totals(JsonWriter& json, const ScanReport& report) {
  const auto write_counts = [&](std::string_view name, const auto& names, const auto& counts) {
    json.key(name).object([&] {
      for (size_t i = 0; i < names.size(); ++i)
        json.member(names[i], counts[i]);
    });
  };
  write_counts("verdicts", verdict_names, report.verdicts);
  write_counts("statuses", status_names, report.statuses);
  if (const PipelineRun* run = report.pipeline_run)
    json.key("passes").object([&] {
      json.member("pipeline", run->pipeline).member("llvm", run->version);
      json.member("modules", run->modules).member("without_target", run->without_target);
      json.member("unreadable", run->unreadable);
    });
}

void write_summary(JsonWriter& json, const ScanReport& report) {
  json.member("files", report.scan.files.size()).member("bytes", report.bytes);
  json.member("modules", report.modules.size());
  json.key("seconds").verbatim(fmt::format("{:.3f}", report.scan.seconds));
  write_totals(json, report);
  if (!report.others.empty())
    json.objects("others", report.others, [&](const ScanReport& other) {
      write_llvm(json, *report.scan.llvms[1 + (&other - report.others.data())]);
      write_totals(json, other);
    });
}

void write_diagnostics(JsonWriter& json, const ReportedModule& module) {
  json.objects("diagnostics", module.result->diagnostics, [&](const Diagnostic& diagnostic) {
    write_diagnostic_basics(json, diagnostic);
    if (!diagnostic.detail.empty())
      json.member("detail", diagnostic.detail);
    if (!diagnostic.renumbered_detail.empty())
      json.member("renumbered_detail", diagnostic.renumbered_detail);
    if (!diagnostic.intrinsic.empty())
      json.member("intrinsic", diagnostic.intrinsic);
    if (!diagnostic.hint.empty())
      json.member("hint", diagnostic.hint);
    if (!diagnostic.command.empty())
      json.member_or_null("pass", diagnostic.pass).member("command", diagnostic.command);
    if (!diagnostic.demangled.empty())
      json.member("demangled", diagnostic.demangled);
    if (!diagnostic.origin.empty())
      json.member("source", diagnostic.origin);
    if (!diagnostic.notes.empty())
      json.objects("notes", diagnostic.notes, [&](const Note& note) {
        json.member("message", note.text).member_or_null("line", note.line);
      });
    if (diagnostic.left_out > 0)
      json.member("left_out", diagnostic.left_out);
    if (module.is_new_error(diagnostic))
      json.member("new", true);
  });
}

void write_module_row(JsonWriter& json, const ScanReport& report, const ReportedModule& module) {
  write_module(json.member("path", module.file->path), *module.result);
  write_diagnostics(json, module);
  if (!report.others.empty())
    json.objects("others", report.others, [&](const ScanReport& other) {
      const ReportedModule& same = other.modules[&module - report.modules.data()];
      write_llvm(json, *same.llvm);
      json.member("verdict", name_of(same.result->verdict));
      json.member("status", name_of(same.result->status));
      json.member_or_null("reason", same.result->reason);
      write_diagnostics(json, same);
    });
}

void write_logs(JsonWriter& json, const std::vector<ReportedLog>& logs) {
  json.key("logs").array([&] {
    for (const ReportedLog& log : logs) {
      const FileRecord& record = log.file->record;
      json.object([&] {
        json.member("path", log.file->path).member("dumps", record.modules.size());
        json.member("machine_code_dumps", record.log->machine_code_dumps);
        json.member("partial_dumps", record.log->partial_dumps);
        json.member_or_null("first_broken", log.first_broken ? log.first_broken->part : "");
        if (record.log->mixed_at_line != 0)
          json.member("mixed_at_line", record.log->mixed_at_line);
      });
      json.break_line(row_indent);
    }
  });
}

void write_changed(JsonWriter& json, std::string_view name, const ScanReport& report,
                   Change change) {
  const auto write_rows_of = [&](const ScanReport& of_llvm) {
    for (const ReportedModule& module : of_llvm.modules) {
      if (module.change != change)
        continue;
      json.object([&] {
        json.member("path", module.file->path).member_or_null("part", module.result->part);
        json.member_or_null("variant", module.result->variant);
        if (module.llvm != nullptr)
          write_llvm(json, *module.llvm);
      });
      json.break_line(row_indent);
    }
  };
  json.key(name).array([&] {
    write_rows_of(report);
    std::ranges::for_each(report.others, write_rows_of);
  });
}

RuleDescription describe_rule(std::string_view id) {
  if (id == not_rejected_rule)
    return {"A test expects the verifier to reject a module that is valid",
            "The test checks for a diagnostic that LLVM's verifier no longer gives.",
            "Restore the verifier's check, or update the test."};
  const std::string_view stage = id.substr(0, id.find('/'));
  std::string words(id.substr(stage.size() + 1));
  std::ranges::replace(words, '-', ' ');
  if (stage == "passes")
    return {words, fmt::format("While the pipeline of --passes ran: {}.", words),
            "Run the command that comes with the result, or `irscan reduce --passes`."};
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
    if (module.is_new_error(diagnostic))
      added.is_new = true;
    if (!diagnostic.demangled.empty())
      added.message += "\nFunction: " + diagnostic.demangled;
    if (!diagnostic.origin.empty())
      added.message += "\nSource: " + diagnostic.origin;
    added.notes = diagnostic.notes;
    for (const Note& note : diagnostic.notes)
      added.message += "\nNote: " + note.text;
    if (!diagnostic.hint.empty())
      added.message += "\nHint: " + diagnostic.hint;
    if (!diagnostic.command.empty())
      added.message += "\nRepeat: " + diagnostic.command;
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
    if (!module.new_errors.empty())
      test.message += ", but has a new error: " + module.new_errors.front()->message;
  }
  return test;
}

} // namespace

void write_json_report(const ScanReport& report, Output& output) {
  write_report_object(output, row_layout, [&](JsonWriter& json) {
    write_roots(json, report.scan.workspace);
    json.break_line(section_indent).key("summary").object([&] { write_summary(json, report); });
    if (!report.logs.empty())
      write_logs(json.break_line(section_indent), report.logs);
    if (report.baseline)
      json.break_line(section_indent).key("baseline").object([&] {
        write_changed(json, "new", report, Change::newly_failing);
        write_changed(json.break_line(section_indent), "fixed", report, Change::fixed);
        write_changed(json.break_line(section_indent), "changed", report, Change::other_rule);
      });
    write_rows(json.break_line(section_indent), "modules", report.modules,
               [&](const ReportedModule& module) {
                 write_module_row(json, report, module);
                 json.send_if_long(output);
               });
    write_skipped(json, report.scan.skipped);
    write_unverified(json, report.scan);
  });
}

void write_sarif_report(const ScanReport& report, Output& output) {
  std::vector<SarifResult> results;
  for (const ReportedModule& module : report.modules)
    if (module.result->status != Status::expected)
      add_results(results, report, module);
  for (const ReportedModule* module : report.dissenting_modules())
    if (module->result->status != Status::expected)
      add_results(results, report, *module);
  write_sarif(std::move(results), describe_rule, report.scan.workspace.stand_in, output);
}

void write_junit_report(const ScanReport& report, Output& output) {
  std::vector<JunitCase> cases;
  cases.reserve(report.modules.size());
  for (const ReportedModule& module : report.modules)
    cases.push_back(case_of(report, module));
  for (const ReportedModule* module : report.dissenting_modules())
    cases.push_back(case_of(report, *module));
  write_junit("irscan", std::move(cases), report.scan.skipped, report.scan.seconds, output);
}

} // namespace irscan
