// Google Benchmark runs in this process and the verifier in a worker, so each repetition is one job
// that brings its own time back.
#include "tools/bench/runner.h"

#include "support/version.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <map>
#include <sstream>

namespace irscan {
namespace {

class Reporter : public benchmark::JSONReporter {
public:
  void ReportRuns(const std::vector<Run>& reports) override {
    std::vector<Run> runs = reports;
    for (Run& run : runs) {
      run.run_name = {.function_name = run.run_name.function_name};
      // The job's time is CPU time; what this process spent waiting for it means nothing.
      run.cpu_accumulated_time = run.real_accumulated_time;
    }
    JSONReporter::ReportRuns(runs);
  }
};

/// A benchmark that failed once is not tried again.
void run_repetition(benchmark::State& state, MeasuredBenchmark& measured) {
  const Timing timing =
      measured.error.empty() ? measured.benchmark.measure() : Timing{.error = measured.error};
  if (!timing.error.empty()) {
    measured.error = timing.error;
    state.SkipWithError(timing.error.c_str());
    return;
  }
  while (state.KeepRunning())
    state.SetIterationTime(timing.nanoseconds * 1e-9);
  state.counters["yardstick"] = timing.yardstick;
  state.SetLabel(measured.series.label);
  measured.series.nanoseconds.push_back(timing.nanoseconds);
  measured.series.yardsticks.push_back(timing.yardstick);
}

void start_library() {
  // Interleaving spreads each benchmark over the whole run, so that a slow spell hits all alike.
  static char program[] = "irscan";
  static char interleave[] = "--benchmark_enable_random_interleaving=true";
  char* words[] = {program, interleave};
  int count = std::size(words);
  benchmark::Initialize(&count, words);
  benchmark::AddCustomContext("irscan", std::string(irscan_version()));
  benchmark::AddCustomContext("llvm", std::string(llvm_version()));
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
  for (Benchmark& one : benchmarks) {
    Series series{one.name, one.origin};
    results.measured.push_back({std::move(one), std::move(series)});
  }

  start_library();
  uint64_t done = 0;
  for (MeasuredBenchmark& measured : results.measured) {
    const auto repeat = [&](benchmark::State& state) {
      run_repetition(state, measured);
      progress(++done, results.measured.size() * repetitions);
    };
    benchmark::RegisterBenchmark(measured.series.name.c_str(), repeat)
        ->Iterations(1)
        ->Repetitions(static_cast<int>(repetitions))
        ->UseManualTime();
  }

  std::ostringstream report;
  Reporter reporter;
  reporter.SetOutputStream(&report);
  if (results.measured.empty()) {
    reporter.ReportContext({});
    reporter.Finalize();
  } else {
    benchmark::RunSpecifiedBenchmarks(&reporter, ".");
  }
  benchmark::ClearRegisteredBenchmarks();
  results.google_report = report.str();
  results.growth = growth_of(results.measured);
  return results;
}

} // namespace irscan
