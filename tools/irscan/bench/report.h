// All that one run of `irscan bench` found, and its reports as text and as JSON.
#pragma once

#include "scanner/bench/benchmarks.h"
#include "scanner/bench/comparison.h"
#include "scanner/bench/profile.h"
#include "support/output.h"
#include "support/statistics.h"
#include "support/terminal.h"

#include <optional>
#include <string>
#include <vector>

namespace irscan {

struct MeasuredBenchmark {
  Benchmark benchmark;
  Series series;
  Series by_second;  ///< with two LLVMs, a time for each of `series`
  std::string error; ///< why it has no times
  bool was_cut_short = false;
};

struct Growth {
  const Shape* shape = nullptr;
  GrowthFit fit;
  uint32_t largest_size = 0;
  double largest_nanoseconds = 0;
};

struct BenchResults {
  std::optional<Profile> profile;
  std::vector<MeasuredBenchmark> measured;
  std::string google_report;            ///< as Google Benchmark wrote it
  std::vector<Growth> growth;           ///< steepest first
  std::optional<Comparison> comparison; ///< with the baseline
  std::optional<Comparison> of_second;  ///< the second LLVM against the first
};

/// Sorted tables with bars.
void print_bench_report(Output& output, const BenchResults& results, const Palette& palette);

/// Google Benchmark's JSON, with irscan's findings as further members.
std::string bench_json(const BenchResults& results);

} // namespace irscan
