#include "scanner/bench/timing.h"

#include "scanner/bench/statistics.h"
#include "scanner/bench/verification.h"
#include "scanner/bench/yardstick.h"

namespace irscan {
namespace {

constexpr double nanoseconds_per_repetition = 2e6;
constexpr size_t least_passes = 2;

/// The verifier hashes addresses, so the heap's layout changes its speed. Moving the heap in each
/// repetition makes that part of the spread, where it would else be a difference between runs.
[[nodiscard]] std::vector<char> shift_heap() {
  return std::vector<char>(1 + static_cast<uint64_t>(thread_nanoseconds()) % 4093 * 16);
}

/// Alternates the yardstick with `measure`, which returns nanoseconds, so that both meet the same
/// machine.
Timing time_in_turns(llvm::function_ref<double()> measure) {
  Yardstick yardstick;
  std::vector<double> times;
  std::vector<double> yardsticks;
  const double deadline = thread_nanoseconds() + nanoseconds_per_repetition;
  while (times.size() < least_passes || thread_nanoseconds() < deadline) {
    yardstick.run(); // the verifier has pushed it out of the caches
    yardsticks.push_back(nanoseconds_of([&] { yardstick.run(); }));
    times.push_back(measure());
  }
  return {quantile(times, 0.25), quantile(yardsticks, 0.25)};
}

Timing example_job(const Example& example, std::string_view) {
  const std::vector<char> padding = shift_heap();
  const RepeatedExample repeated(example, false);
  const RepeatedExample control(example, true);
  return time_in_turns([&] {
    const double with = nanoseconds_of([&] { passes_verifier(*repeated.module()); });
    const double without = nanoseconds_of([&] { passes_verifier(*control.module()); });
    return (with - without) / RepeatedExample::copies;
  });
}

Timing shape_job(bool by_function, std::string_view text) {
  const std::vector<char> padding = shift_heap();
  const LoadedModule loaded(text, false, {}, LoadedModule::Checks::none);
  if (!loaded.module())
    return {.error = "this LLVM cannot read it: " + loaded.diagnostics.front().message};
  const auto verify = by_function ? passes_verifier_by_function : passes_verifier;
  bool is_valid = true;
  const Timing timing =
      time_in_turns([&] { return nanoseconds_of([&] { is_valid = verify(*loaded.module()); }); });
  return is_valid ? timing : Timing{.error = "this LLVM's verifier rejects it"};
}

Timing timing_of(const JobOutcome& outcome) {
  return outcome.returned() ? outcome.reply<Timing>() : Timing{.error = outcome.text};
}

} // namespace

Timing time_example(const Example& example, const Limits& limits) {
  return timing_of(run_fenced<example_job>(limits, example, {}, Transfer::verbatim));
}

Timing time_shape(const Shape& shape, uint32_t size, const Limits& limits) {
  return timing_of(run_fenced<shape_job>(limits, shape.by_function(), shape.module_of_size(size),
                                         Transfer::verbatim));
}

} // namespace irscan
