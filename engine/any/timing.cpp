// One repetition of a benchmark. The verifier runs again and again for two milliseconds, each time
// after a yardstick: fixed work that tells how fast the machine is at that moment.
#include "engine/any/timing.h"

#include "engine/any/jobs.h"
#include "engine/any/module.h"
#include "support/statistics.h"

#include <ctime>
#include <map>
#include <unordered_set>

namespace irscan::any {
namespace {

constexpr double nanoseconds_per_repetition = 2e6;
constexpr size_t least_passes = 2;

/// It uses nothing of LLVM, so it is the same in every build. But it is the verifier's kind of work
/// (short calls, hash tables, pointers, small strings), so a busy core slows both much alike.
class Yardstick {
public:
  Yardstick() {
    for (uint32_t number = 0; number < 32; ++number) {
      names_.push_back("name." + std::to_string(number * 37));
      numbers_[names_.back()] = number;
    }
  }

  /// Takes some tens of microseconds.
  [[gnu::noinline]] void run() {
    for (uint32_t round = 0; round < 16; ++round) {
      seen_.clear();
      for (const std::string& name : names_)
        seen_.insert(numbers_.at(name) + std::to_string(name.size() * 1000).size());
    }
  }

private:
  std::vector<std::string> names_;
  std::map<std::string, uint32_t> numbers_;
  std::unordered_set<uint32_t> seen_;
};

/// The verifier hashes addresses, so the heap's layout changes its speed. Moving the heap in each
/// repetition makes that part of the spread, where it would else be a difference between runs.
[[nodiscard]] std::vector<char> shift_heap() {
  return std::vector<char>(1 + static_cast<uint64_t>(thread_nanoseconds()) % 4093 * 16);
}

bool is_valid(LLVMModuleRef module, bool by_function) {
  if (!by_function)
    return api.VerifyModule(module, LLVMReturnStatusAction, nullptr) == 0;
  for (LLVMValueRef function : functions_of(module))
    if (api.VerifyFunction(function, LLVMReturnStatusAction) != 0)
      return false;
  return true;
}

} // namespace

double thread_nanoseconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
}

Timing time_verifier(const TimeVerifierJob& job, std::string_view text) {
  const std::vector<char> padding = shift_heap();
  const auto module = parse_text(text);
  const auto control = job.control.empty() ? nullptr : parse_text(job.control);
  for (const Module* read : {module.get(), control.get()})
    if (read != nullptr && read->get() == nullptr)
      return {.error =
                  "this LLVM cannot read irscan's text of it: " + read->complaints.front().message};

  bool all_are_valid = true;
  const auto time_of = [&](const Module& timed) {
    return nanoseconds_of([&] { all_are_valid &= is_valid(timed.get(), job.by_function); });
  };
  Yardstick yardstick;
  std::vector<double> times;
  std::vector<double> yardsticks;
  const double deadline = thread_nanoseconds() + nanoseconds_per_repetition;
  while (times.size() < least_passes || thread_nanoseconds() < deadline) {
    yardstick.run(); // the verifier has pushed it out of the caches
    yardsticks.push_back(nanoseconds_of([&] { yardstick.run(); }));
    times.push_back(time_of(*module));
    if (control)
      times.back() -= time_of(*control);
  }
  if (!all_are_valid)
    return {.error = "this LLVM's verifier rejects it"};
  return {quantile(times, 0.25), quantile(yardsticks, 0.25)};
}

} // namespace irscan::any
