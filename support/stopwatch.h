// Measures wall-clock time.
#pragma once

#include <ctime>

namespace irscan {

class Stopwatch {
public:
  double seconds() const { return now() - start_; }

  /// The time since the last lap, or the start.
  double lap() {
    const double before = start_;
    start_ = now();
    return start_ - before;
  }

private:
  static double now() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
  }

  double start_ = now();
};

} // namespace irscan
