// The flags that choose a scan's report, and the writing of it.
#pragma once

#include "tools/irscan/common_flags.h"
#include "tools/irscan/reports/baseline.h"

#include <optional>
#include <string>

namespace irscan {

/// --report, -o, --baseline, --verbose and --stats.
class ReportFlags {
public:
  explicit ReportFlags(CommandLine& line);

  /// Call it once the line is parsed, so that a bad baseline is refused before the work.
  void read_baseline();
  /// Returns the command's exit code.
  int write(const ScanResult& scan, const CommonFlags& common) const;

private:
  std::string format_ = "text";
  std::string output_path_;
  std::string baseline_path_;
  bool verbose_ = false;
  bool stats_ = false;
  std::optional<OldReport> baseline_;
};

} // namespace irscan
