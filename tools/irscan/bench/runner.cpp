// Google Benchmark runs in this process, but the verifier runs in a worker. So the library times
// nothing itself: each repetition is one job, and the time that the worker measured is handed to
// the library as a "manual time". The library chooses the order of the repetitions, works out their
// statistics, and writes the JSON that its own tools can compare.
#include "tools/irscan/bench/runner.h"

#include "engine/jobs.h"
#include "scanner/bench/paired.h"
#include "support/terminal.h"
#include "support/version.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <map>
#include <sstream>

namespace irscan {
namespace {

/// When any command starts, the library reads its verbosity from the variable V, and complains of
/// one such as V=1.2.3. irscan has no use for V, so this renames it before libraries start.
[[gnu::used, gnu::section(".preinit_array")]] void (*hide_verbosity)(int, char**, char**) =
    [](int, char**, char** environment) {
      for (; *environment != nullptr; ++environment)
        if ((*environment)[0] == 'V' && (*environment)[1] == '=')
          (*environment)[0] = 'v';
    };

class WorkerTimeReporter : public benchmark::JSONReporter {
public:
  void ReportRuns(const std::vector<Run>& reports) override {
    std::vector<Run> runs = reports;
    for (Run& run : runs) {
      // This turns "op/phi/iterations:1/repeats:9/manual_time" back into "op/phi".
      run.run_name = {.function_name = run.run_name.function_name};
      // The worker's time is CPU time; what this process spent waiting for it means nothing.
      run.cpu_accumulated_time = run.real_accumulated_time;
    }
    JSONReporter::ReportRuns(runs);
  }
};

void start_google_benchmark() {
  // Interleaving spreads each benchmark over the whole run, so that a slow spell hits all alike.
  // Only a flag can ask for it, and the library keeps a pointer to the program's name.
  static char program[] = "irscan";
  static char interleave[] = "--benchmark_enable_random_interleaving=true";
  char* words[] = {program, interleave};
  int count = std::size(words);
  benchmark::Initialize(&count, words);
  benchmark::AddCustomContext("irscan", std::string(irscan_version()));
  benchmark::AddCustomContext("llvm", std::string(llvm_version()));
  if (!first_llvm().is_builtin())
    benchmark::AddCustomContext("which", first_llvm().which);
}

/// Adds one time to `measured` and to the library's `state`. A benchmark that failed once is not
/// tried again.
void run_repetition(MeasuredBenchmark& measured, benchmark::State& state) {
  const auto llvms = chosen_llvms();
  if (measured.error.empty()) {
    const Timing timing = llvms.size() == 2
                              ? time_in_turns(measured.benchmark, {*llvms[0], *llvms[1]},
                                              measured.series, measured.by_second)
                              : measured.benchmark.measure(*llvms[0]);
    measured.error = timing.error;
    measured.was_cut_short = timing.was_cut_short;
    if (timing.error.empty() && llvms.size() == 1)
      measured.series.add(timing);
  }
  if (!measured.error.empty()) {
    state.SkipWithError(measured.error.c_str());
    return;
  }
  while (state.KeepRunning())
    state.SetIterationTime(measured.series.nanoseconds.back() * 1e-9);
  state.counters["yardstick"] = measured.series.yardsticks.back();
  if (llvms.size() == 2)
    state.counters["other_time"] = measured.by_second.nanoseconds.back();
  state.SetLabel(measured.series.label);
}

/// Runs all of `measured`, and returns the library's JSON report.
std::string run_interleaved(std::vector<MeasuredBenchmark>& measured, uint32_t repetitions,
                            const Progress& progress) {
  start_google_benchmark();
  uint64_t done = 0;
  for (MeasuredBenchmark& one : measured) {
    const auto run = [&](benchmark::State& state) {
      progress(done++, measured.size() * repetitions);
      run_repetition(one, state);
    };
    benchmark::RegisterBenchmark(one.benchmark.name.c_str(), run)
        ->Iterations(1)
        ->Repetitions(static_cast<int>(repetitions))
        ->UseManualTime();
  }

  std::ostringstream report;
  WorkerTimeReporter reporter;
  reporter.SetOutputStream(&report);
  if (measured.empty()) { // the library would complain, and write no report
    reporter.ReportContext({});
    reporter.Finalize();
  } else {
    benchmark::RunSpecifiedBenchmarks(&reporter, ".");
  }
  benchmark::ClearRegisteredBenchmarks();
  return report.str();
}

/// For each shape that was timed at three sizes or more, how its time grows. The steepest is first.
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
    Series series{one.name, printable(one.origin)};
    results.measured.push_back({std::move(one), std::move(series)});
  }
  results.google_report = run_interleaved(results.measured, repetitions, progress);
  results.growth = growth_of(results.measured);
  if (const auto llvms = chosen_llvms(); llvms.size() == 2) {
    std::vector<PairedSeries> run;
    for (const MeasuredBenchmark& one : results.measured)
      run.push_back(one.error.empty() ? PairedSeries{&one.benchmark, one.series, one.by_second}
                                      : PairedSeries{&one.benchmark});
    results.of_second = compare_in_turns(run, {*llvms[0], *llvms[1]}, progress);
  }
  return results;
}

} // namespace irscan
