// Google Benchmark runs in this process and the verifier in a worker, so each repetition is one job
// that brings its own time back.
#include "tools/irscan/bench/runner.h"

#include "support/terminal.h"
#include "support/version.h"
#include "tools/irscan/bench/plugin.h"
#include "tools/irscan/plugins.h"

#include <algorithm>
#include <map>

extern "C" const char irscan_bench_plugin_begin[], irscan_bench_plugin_end[];

namespace irscan {
namespace {

/// A benchmark that failed once is not tried again.
Repetition repeat(MeasuredBenchmark& measured) {
  if (!measured.error.empty())
    return {.error = measured.error};
  const Timing timing = measured.benchmark.measure();
  measured.error = timing.error;
  if (timing.error.empty()) {
    measured.series.nanoseconds.push_back(timing.nanoseconds);
    measured.series.yardsticks.push_back(timing.yardstick);
  }
  return {timing.nanoseconds, timing.yardstick, measured.series.label, timing.error};
}

std::vector<Growth> growth_of(const std::vector<MeasuredBenchmark>& measured) {
  struct Points {
    std::vector<double> sizes;
    std::vector<double> times;
  };
  std::map<const Shape*, Points> by_shape;
  for (const MeasuredBenchmark& one : measured)
    if (one.benchmark.shape && one.error.empty()) {
      by_shape[one.benchmark.shape].sizes.push_back(one.benchmark.size);
      by_shape[one.benchmark.shape].times.push_back(median(one.series.nanoseconds));
    }
  std::vector<Growth> growth;
  for (const auto& [shape, points] : by_shape)
    if (points.sizes.size() >= 3)
      growth.push_back({shape, fit_growth(points.sizes, points.times),
                        static_cast<uint32_t>(points.sizes.back()), points.times.back()});
  std::ranges::stable_sort(growth, {}, [](const Growth& one) { return -one.fit.exponent; });
  return growth;
}

} // namespace

BenchResults run_benchmarks(std::vector<Benchmark> benchmarks, uint32_t repetitions,
                            const Progress& progress) {
  BenchResults results;
  BenchmarkSuite suite{.repetitions = static_cast<int>(repetitions)};
  suite.context.emplace_back("irscan", irscan_version());
  suite.context.emplace_back("llvm", llvm_version());
  for (Benchmark& one : benchmarks) {
    suite.names.push_back(one.name);
    Series series{one.name, printable(one.origin)};
    results.measured.push_back({std::move(one), std::move(series)});
  }
  uint64_t done = 0;
  suite.repeat = [&](size_t number) {
    progress(done++, results.measured.size() * repetitions);
    return repeat(results.measured[number]);
  };

  void* run_suite = load_plugin({irscan_bench_plugin_begin, irscan_bench_plugin_end},
                                "irscan_run_suite", "Google Benchmark");
  reinterpret_cast<decltype(&irscan_run_suite)>(run_suite)(suite, results.google_report);
  results.growth = growth_of(results.measured);
  return results;
}

} // namespace irscan
