// A progress bar on standard error, drawn only when that is a terminal.
#pragma once

#include "support/stopwatch.h"

#include <cstdint>
#include <mutex>
#include <string>

namespace irscan {

/// It appears only once the work has taken a moment, and leaves no trace.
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

} // namespace irscan
