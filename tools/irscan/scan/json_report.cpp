// One module to a line, so that two reports can be compared with diff.
#include "tools/irscan/reports/json_text.h"
#include "tools/irscan/scan/scan_report.h"

namespace irscan {
namespace {

template <class Names, class Counts>
void append_counts(std::string& out, const Names& names, const Counts& counts) {
  for (size_t i = 0; i < names.size(); ++i)
    out += fmt::format(R"({}"{}": {})", i == 0 ? "{" : ", ", names[i], counts[i]);
  out += '}';
}

void append_summary(std::string& out, const ScanReport& report) {
  out += fmt::format(R"({{"files": {}, "bytes": {}, "modules": {}, "seconds": {:.3f}, )",
                     report.scan.files.size(), report.bytes, report.modules.size(),
                     report.scan.seconds);
  append_counts(out += R"("verdicts": )", verdict_names, report.verdicts);
  append_counts(out += R"(, "statuses": )", status_names, report.statuses);
  out += '}';
}

void append_diagnostic(std::string& out, const Diagnostic& diagnostic) {
  append_json_string(out += R"({"rule": )", diagnostic.rule);
  append_json_string(out += R"(, "severity": )", name_of(diagnostic.severity));
  append_json_or_null(out += R"(, "line": )", diagnostic.line);
  append_json_or_null(out += R"(, "column": )", diagnostic.column);
  append_json_or_null(out += R"(, "function": )", diagnostic.function);
  append_json_string(out += R"(, "message": )", diagnostic.message);
  if (!diagnostic.detail.empty())
    append_json_string(out += R"(, "detail": )", diagnostic.detail);
  if (!diagnostic.intrinsic.empty())
    append_json_string(out += R"(, "intrinsic": )", diagnostic.intrinsic);
  if (!diagnostic.hint.empty())
    append_json_string(out += R"(, "hint": )", diagnostic.hint);
  out += '}';
}

/// Leaves the object open.
void append_identity(std::string& out, const ReportedModule& module) {
  append_json_string(out += R"({"path": )", module.file->path);
  append_json_or_null(out += R"(, "part": )", module.result->part);
  append_json_or_null(out += R"(, "variant": )", module.result->variant);
}

void append_module(std::string& out, const ReportedModule& module) {
  const ModuleResult& result = *module.result;
  append_identity(out, module);
  out.append(R"(, "verdict": ")").append(name_of(result.verdict));
  out.append(R"(", "status": ")").append(name_of(result.status));
  append_json_or_null(out += R"(", "reason": )", result.reason);
  append_json_list(out += R"(, "diagnostics": )", result.diagnostics, ", ",
                   [&](const Diagnostic& diagnostic) { append_diagnostic(out, diagnostic); });
  out += '}';
}

void append_log(std::string& out, const ReportedLog& log) {
  const FileRecord& record = log.file->record;
  append_json_string(out += R"({"path": )", log.file->path);
  out +=
      fmt::format(R"(, "dumps": {}, "machine_code_dumps": {}, "partial_dumps": {})",
                  record.modules.size(), record.log->machine_code_dumps, record.log->partial_dumps);
  append_json_or_null(out += R"(, "first_broken": )",
                      log.first_broken ? log.first_broken->part : "");
  out += '}';
}

void append_changes(std::string& out, const ScanReport& report, Change change) {
  std::vector<ReportedModule> changed;
  for (const ReportedModule& module : report.modules)
    if (module.change == change)
      changed.push_back(module);
  append_json_list(out, changed, ",\n  ", [&](const ReportedModule& module) {
    append_identity(out, module);
    out += '}';
  });
}

} // namespace

void write_json_report(const ScanReport& report, Output& output) {
  constexpr size_t chunk_size = 128 << 10;
  std::string out = json_report_start();
  append_roots_member(out, report.scan.workspace);
  append_summary(out += ",\n \"summary\": ", report);
  if (!report.logs.empty())
    append_json_list(out += ",\n \"logs\": ", report.logs, ",\n  ",
                     [&](const ReportedLog& log) { append_log(out, log); });
  if (report.baseline) {
    append_changes(out += ",\n \"baseline\": {\"new\": ", report, Change::newly_failing);
    append_changes(out += ",\n \"fixed\": ", report, Change::fixed);
    append_changes(out += ",\n \"changed\": ", report, Change::other_rule);
    out += '}';
  }
  append_json_list(out += ",\n \"modules\": ", report.modules, ",",
                   [&](const ReportedModule& module) {
                     append_module(out += "\n  ", module);
                     if (out.size() > chunk_size) {
                       output.write(out);
                       out.clear();
                     }
                   });
  append_skipped_member(out, report.scan.skipped);
  output.write(out += "}\n");
}

} // namespace irscan
