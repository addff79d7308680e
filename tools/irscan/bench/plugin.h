// The part of irscan that calls Google Benchmark. It is a plugin, which sees nothing else of
// irscan.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace irscan {

struct Repetition {
  double nanoseconds = 0;
  double yardstick = 0;
  std::string label;
  std::string error; ///< why there is no time
};

struct BenchmarkSuite {
  std::vector<std::string> names;
  int repetitions = 1;
  std::vector<std::pair<std::string, std::string>> context;
  /// Runs the benchmark of that number once.
  std::function<Repetition(size_t)> repeat;
};

/// Gives the library's JSON report. Call it once in a process.
extern "C" [[gnu::visibility("default")]] void irscan_run_suite(const BenchmarkSuite& suite,
                                                                std::string& report);

} // namespace irscan
