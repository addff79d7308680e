// One module to a line, so that two reports can be compared with diff.
#include "tools/irscan/reports/json.h"
#include "tools/irscan/scan/scan_report.h"

namespace irscan {
namespace {

void write_summary(JsonWriter& json, const ScanReport& report) {
  const auto write_counts = [&](std::string_view name, const auto& names, const auto& counts) {
    json.key(name).object([&] {
      for (size_t i = 0; i < names.size(); ++i)
        json.member(names[i], counts[i]);
    });
  };
  json.member("files", report.scan.files.size()).member("bytes", report.bytes);
  json.member("modules", report.modules.size());
  json.key("seconds").verbatim(fmt::format("{:.3f}", report.scan.seconds));
  write_counts("verdicts", verdict_names, report.verdicts);
  write_counts("statuses", status_names, report.statuses);
}

void write_module_row(JsonWriter& json, const ReportedModule& module) {
  write_module(json.member("path", module.file->path), *module.result);
  json.objects("diagnostics", module.result->diagnostics, [&](const Diagnostic& diagnostic) {
    write_diagnostic_basics(json, diagnostic);
    if (!diagnostic.detail.empty())
      json.member("detail", diagnostic.detail);
    if (!diagnostic.intrinsic.empty())
      json.member("intrinsic", diagnostic.intrinsic);
    if (!diagnostic.hint.empty())
      json.member("hint", diagnostic.hint);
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
      });
      json.break_line(row_indent);
    }
  });
}

void write_changed(JsonWriter& json, std::string_view name, const ScanReport& report,
                   Change change) {
  json.key(name).array([&] {
    for (const ReportedModule& module : report.modules) {
      if (module.change != change)
        continue;
      json.object([&] {
        json.member("path", module.file->path).member_or_null("part", module.result->part);
        json.member_or_null("variant", module.result->variant);
      });
      json.break_line(row_indent);
    }
  });
}

} // namespace

void write_json_report(const ScanReport& report, Output& output) {
  constexpr size_t chunk_size = 128 << 10;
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
                 write_module_row(json, module);
                 if (json.size() > chunk_size)
                   json.send(output);
               });
    write_skipped(json, report.scan.skipped);
  });
}

} // namespace irscan
