#include "tools/irscan/bench/plugin.h"

#include <benchmark/benchmark.h>

#include <sstream>

namespace irscan {
namespace {

class Reporter : public benchmark::JSONReporter {
public:
  void ReportRuns(const std::vector<Run>& reports) override {
    std::vector<Run> runs = reports;
    for (Run& run : runs) {
      run.run_name = {.function_name = run.run_name.function_name};
      // The worker's time is CPU time; what this process spent waiting for it means nothing.
      run.cpu_accumulated_time = run.real_accumulated_time;
    }
    JSONReporter::ReportRuns(runs);
  }
};

void record(benchmark::State& state, const Repetition& repetition) {
  if (!repetition.error.empty()) {
    state.SkipWithError(repetition.error.c_str());
    return;
  }
  while (state.KeepRunning())
    state.SetIterationTime(repetition.nanoseconds * 1e-9);
  state.counters["yardstick"] = repetition.yardstick;
  state.SetLabel(repetition.label);
}

void start_library() {
  // Interleaving spreads each benchmark over the whole run, so that a slow spell hits all alike.
  static char program[] = "irscan";
  static char interleave[] = "--benchmark_enable_random_interleaving=true";
  char* words[] = {program, interleave};
  int count = std::size(words);
  benchmark::Initialize(&count, words);
}

} // namespace

void irscan_run_suite(const BenchmarkSuite& suite, std::string& report) {
  start_library();
  for (const auto& [key, value] : suite.context)
    benchmark::AddCustomContext(key, value);
  for (size_t number = 0; number < suite.names.size(); ++number) {
    const auto run = [&, number](benchmark::State& state) { record(state, suite.repeat(number)); };
    benchmark::RegisterBenchmark(suite.names[number].c_str(), run)
        ->Iterations(1)
        ->Repetitions(suite.repetitions)
        ->UseManualTime();
  }

  std::ostringstream text;
  Reporter reporter;
  reporter.SetOutputStream(&text);
  if (suite.names.empty()) {
    reporter.ReportContext({});
    reporter.Finalize();
  } else {
    benchmark::RunSpecifiedBenchmarks(&reporter, ".");
  }
  benchmark::ClearRegisteredBenchmarks();
  report = text.str();
}

} // namespace irscan
