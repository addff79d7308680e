// A timer signals the thread, and the handler unwinds the stack into memory that was set aside.
#include "engine/tuned/bench/sampler.h"

#include "engine/any/timing.h"
#include "support/hash.h"

#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <ctime>
#include <memory>
#include <span>

namespace irscan::tuned {
namespace {

constexpr double least_period = 200'000; // in nanoseconds
constexpr size_t most_samples = 2048;

struct RawStack {
  size_t depth;
  std::array<uint64_t, 24> addresses; ///< the frame that names a family is never far out
};

/// All that the signal handler writes to; it must not allocate.
struct Recording {
  std::unique_ptr<RawStack[]> stacks = std::make_unique_for_overwrite<RawStack[]>(most_samples);
  size_t count = 0;
};

_Unwind_Reason_Code add_frame(_Unwind_Context* context, void* argument) {
  auto& stack = *static_cast<RawStack*>(argument);
  int was_interrupted = 0;
  const uint64_t address = _Unwind_GetIPInfo(context, &was_interrupted);
  // A return address may lie past its function's end; the handler's own frames are of no interest.
  if (was_interrupted != 0 || stack.depth > 0)
    stack.addresses[stack.depth++] = was_interrupted != 0 ? address : address - 1;
  return stack.depth < stack.addresses.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void take_sample(int, siginfo_t* signal, void*) {
  auto& recording = *static_cast<Recording*>(signal->si_value.sival_ptr);
  if (recording.count == most_samples)
    return;
  RawStack& stack = recording.stacks[recording.count++];
  stack.depth = 0;
  _Unwind_Backtrace(add_frame, &stack);
}

timespec as_timespec(uint64_t nanoseconds) {
  return {static_cast<time_t>(nanoseconds / 1'000'000'000),
          static_cast<long>(nanoseconds % 1'000'000'000)};
}

bool install_handler() {
  struct sigaction action{};
  action.sa_sigaction = take_sample;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  return sigaction(SIGPROF, &action, nullptr) == 0;
}

} // namespace

Samples sample_stacks(llvm::function_ref<void()> work, double expected_nanoseconds) {
  static const bool has_handler = install_handler();
  Samples samples{.nanoseconds_each =
                      std::max(least_period, expected_nanoseconds / (most_samples / 2.0))};
  Recording recording;
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGPROF;
  event.sigev_value.sival_ptr = &recording;
  event._sigev_un._tid = gettid();
  // The clocks of CPU time tick only with the scheduler, which is far too seldom.
  timer_t timer{};
  if (!has_handler || timer_create(CLOCK_MONOTONIC, &event, &timer) != 0)
    return samples;

  const auto period = static_cast<uint64_t>(samples.nanoseconds_each);
  const uint64_t phase = hash_bytes(encode(any::thread_nanoseconds())) % period;
  const itimerspec schedule{as_timespec(period), as_timespec(1 + phase)};
  timer_settime(timer, 0, &schedule, nullptr);
  work();
  timer_delete(timer);

  for (const RawStack& stack : std::span(recording.stacks.get(), recording.count))
    samples.stacks.emplace_back(stack.addresses.begin(), stack.addresses.begin() + stack.depth);
  return samples;
}

} // namespace irscan::tuned
