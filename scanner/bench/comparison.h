// Decides which benchmarks differ between two runs.
//
// A machine's speed drifts between runs by more than repetitions within one differ, so a plain test
// of the times raises false alarms. Three things prevent that. Each time is corrected by that of a
// yardstick, fixed work outside LLVM that was timed in the same moment. What all benchmarks still
// share is put down to the machine, up to a limit, so that a build that is slower throughout is
// still caught. And the test asks whether a change exceeds a margin, not whether there is any.
#pragma once

#include "engine/jobs.h"

#include <string>
#include <vector>

namespace irscan {

/// One benchmark's repetitions.
struct Series {
  std::string name;
  std::string label; ///< where its example came from
  std::vector<double> nanoseconds;
  std::vector<double> yardsticks; ///< one for each time

  void add(const Timing& timing) {
    nanoseconds.push_back(timing.nanoseconds);
    yardsticks.push_back(timing.yardstick);
  }
};

/// Fewer cannot reach significance once hundreds of comparisons are corrected for.
constexpr size_t least_repetitions = 9;
constexpr double significance_level = 0.05;
constexpr double change_margin = 1.08;

struct TimeChange {
  std::string name;
  double old_nanoseconds = 0;
  double new_nanoseconds = 0;
  double ratio = 1;   ///< new to old, without the machine's share
  double p_value = 1; ///< corrected for the number of comparisons
};

struct Comparison {
  size_t compared = 0;
  double machine_ratio = 1;       ///< how much longer the same work took in the new run
  std::vector<TimeChange> slower; ///< worst first
  std::vector<TimeChange> faster; ///< best first
  /// The new run's benchmarks that the old one lacks, repeated too seldom or took from elsewhere.
  std::vector<std::string> not_compared;
};

Comparison compare_runs(const std::vector<Series>& old_run, const std::vector<Series>& new_run);

} // namespace irscan
