#include "tools/irscan/scan/report_flags.h"

#include "support/stopwatch.h"
#include "tools/irscan/progress.h"
#include "tools/irscan/scan/scan_report.h"

namespace irscan {
namespace {

void print_stats(const ScanResult& scan, double report_seconds) {
  std::string text = fmt::format("read {} of {}", with_commas(scan.files_read),
                                 counted(scan.files.size(), "file"));
  const auto add = [&](std::string_view name, double seconds) {
    text += fmt::format("\n  {:<24}{:8.3f} s", name, seconds);
  };
  for (const StageTime& stage : scan.stages)
    add(stage.name, stage.seconds);
  add("report", report_seconds);
  add("total", scan.seconds + report_seconds);
  notice(text);
}

} // namespace

ReportFlags::ReportFlags(CommandLine& line) {
  line.choice("--report", format_, {"text", "json", "sarif", "junit"}, "The report's format");
  line.path("-o,--output", output_path_, "FILE", "Write the report to FILE");
  line.path("--baseline", baseline_path_, "REPORT.json",
            "Compare with an earlier JSON report, and fail only on what is new");
  line.flag("-v,--verbose", verbose_,
            "Abridge nothing in the text report, and list expected failures too");
  line.flag("--stats", stats_, "Print the time of each stage on standard error");
}

void ReportFlags::read_baseline() {
  if (!baseline_path_.empty())
    baseline_ = read_old_report(baseline_path_, OldReport::Kind::scan);
}

int ReportFlags::write(const ScanResult& scan, const CommonFlags& common) const {
  const Stopwatch stopwatch;
  const ScanReport report(scan, baseline_ ? &*baseline_ : nullptr);
  report_unreadable(scan.skipped);

  Output output(output_path_);
  if (format_ == "json")
    write_json_report(report, output);
  else if (format_ == "sarif")
    write_sarif_report(report, output);
  else if (format_ == "junit")
    write_junit_report(report, output);
  else
    write_text_report(report, output, common.palette(output), verbose_);
  output.flush();

  if (stats_)
    print_stats(scan, stopwatch.seconds());
  return report.exit_code();
}

} // namespace irscan
