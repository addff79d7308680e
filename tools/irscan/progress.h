// What a command tells on standard error as it reads a tree: its progress, and unreadable files.
#pragma once

#include "scanner/scan/scan.h"
#include "support/stopwatch.h"

#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

namespace irscan {

/// Drawn only on a terminal, and only once the work has taken a moment. It leaves no trace.
class ProgressBar {
public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// Thread-safe.
  void update(uint64_t done, uint64_t total);

private:
  std::string label_;
  bool enabled_;
  std::mutex mutex_;
  Stopwatch since_drawn_;
  bool drawn_ = false;
};

/// Scans with a progress bar on a terminal, and prints the scan's notices.
ScanResult scan_with_progress(ScanOptions options);

/// Names the files that should have been read and could not be. Returns whether there were any, in
/// which case the command exits with 2 after its report.
bool report_unreadable(const std::vector<SkippedFile>& skipped);

} // namespace irscan
