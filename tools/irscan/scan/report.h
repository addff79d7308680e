// A scan's report: its contents, its four formats, and the flags that choose among them.
#pragma once

#include "scanner/scan/scan.h"
#include "support/output.h"
#include "support/terminal.h"
#include "tools/irscan/common_flags.h"
#include "tools/irscan/reports/baseline.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace irscan {

/// How a module differs from the baseline's.
enum class Change : uint8_t { none, newly_failing, fixed, other_rule };

struct ReportedModule {
  const ScannedFile* file = nullptr;
  const ModuleResult* result = nullptr;
  const Llvm* llvm = nullptr; ///< set if it is not the first that was chosen
  Change change = Change::none;
  std::string_view old_rule; ///< the rule of its first error in the baseline
  /// If it is unexpected and was so in the baseline: the errors that it did not have then, in
  /// order.
  std::vector<const Diagnostic*> new_errors;

  /// " [part] (variant) (with --llvm 23)", as far as it has them.
  std::string qualifier() const;
  /// Its first error, else its first warning, else null.
  const Diagnostic* main_diagnostic() const;
  bool is_new_error(const Diagnostic& diagnostic) const;
};

inline bool is_mixed_log(const ScannedFile& file) {
  return file.record.log && file.record.log->mixed_at_line != 0;
}

struct ReportedLog {
  const ScannedFile* file = nullptr;
  const ModuleResult* first_broken = nullptr; ///< null too if threads have mixed their dumps
  uint64_t broken = 0;
  uint64_t unknown = 0;
};

/// What one LLVM found. It points into the scan and the baseline that it was made from.
struct ScanReport {
  const ScanResult& scan;
  const OldReport* baseline = nullptr;
  std::vector<ReportedModule> modules;
  std::vector<ReportedLog> logs;
  uint64_t bytes = 0;
  const PipelineRun* pipeline_run = nullptr; ///< with --passes
  std::array<uint64_t, verdict_names.size()> verdicts{};
  std::array<uint64_t, status_names.size()> statuses{};
  /// In the first LLVM's report, those of the others. They have the same modules in the same order.
  std::vector<ScanReport> others;

  /// `llvm` is a place in `scan.llvms`.
  ScanReport(const ScanResult& scan, const OldReport* baseline, size_t llvm = 0);

  /// Whether it makes the command fail: it is unexpected, and was not so in the baseline.
  bool fails(const ReportedModule& module) const;
  /// Whether the module at that place fails with any LLVM.
  bool fails_with_any(size_t module) const;
  /// The results of the other LLVMs, where they say more than the first's do.
  std::vector<const ReportedModule*> dissenting_modules() const;
  /// Whether some dump of a log could not be verified, since threads have mixed it with others.
  bool has_mixed_dumps() const;
  int exit_code() const;
};

/// With `verbose`, expected failures are listed too, and nothing is abridged.
void write_text_report(const ScanReport& report, Output& output, const Palette& palette,
                       bool verbose);
/// The last lines of the text report.
std::string text_summary(const ScanReport& report, const Palette& palette);
void write_json_report(const ScanReport& report, Output& output);
void write_sarif_report(const ScanReport& report, Output& output);
void write_junit_report(const ScanReport& report, Output& output);

/// --report, -o, --baseline, --verbose and --stats, for `scan` and `merge`.
class ScanReportFlags {
public:
  explicit ScanReportFlags(CommandLine& line);

  /// Call it once the line is parsed, so that a bad baseline is refused before the work.
  void read_baseline();
  /// Returns the command's exit code.
  int write(const ScanResult& scan, const CommonFlags& common) const;

private:
  ReportFlags report_;
  std::string baseline_path_;
  bool verbose_ = false;
  bool stats_ = false;
  std::optional<OldReport> baseline_;
};

} // namespace irscan
