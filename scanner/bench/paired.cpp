#include "scanner/bench/paired.h"

#include "support/statistics.h"

#include <algorithm>
#include <cmath>

namespace irscan {
namespace {

/// Enough for a sign test to reach significance among hundreds of suspects, despite some outliers.
constexpr size_t confirming_pairs = 40;

/// Noise can make a time that is net of its control negative; such a one just ranks lowest.
std::vector<double> ratios_of(const PairedSeries& times) {
  constexpr double least = 1e-9;
  std::vector<double> ratios(times.before.nanoseconds.size());
  for (size_t pair = 0; pair < ratios.size(); ++pair)
    ratios[pair] = std::max(times.after.nanoseconds[pair], least) /
                   std::max(times.before.nanoseconds[pair], least);
  return ratios;
}

bool is_beyond_margin(double ratio, bool slower) {
  return slower ? ratio > change_margin : ratio < 1 / change_margin;
}

struct Suspect : PairedSeries {
  bool is_slower = false;
};

} // namespace

Timing time_in_turns(const Benchmark& benchmark, LlvmPair llvms, Series& before, Series& after) {
  const std::array<const Llvm*, 2> both = {&llvms.before, &llvms.after};
  std::array<Timing, 2> timings;
  for (size_t turn = 0; turn < both.size(); ++turn) {
    const size_t next = (before.nanoseconds.size() + turn) % both.size();
    timings[next] = benchmark.measure(*both[next]);
    if (!timings[next].error.empty()) {
      timings[next].error.insert(0, "with --llvm " + both[next]->which + ", ");
      return timings[next];
    }
  }
  before.add(timings[0]);
  after.add(timings[1]);
  return {};
}

Comparison compare_in_turns(std::span<const PairedSeries> run, LlvmPair llvms,
                            const Progress& progress) {
  Comparison comparison;
  std::vector<Suspect> suspects;
  for (const PairedSeries& times : run) {
    if (times.before.nanoseconds.empty() || median(times.before.nanoseconds) <= 0) {
      comparison.not_compared.push_back(times.benchmark->name);
      continue;
    }
    ++comparison.compared;
    if (const double ratio = median(ratios_of(times)); is_beyond_margin(ratio, ratio > 1))
      suspects.push_back({{times.benchmark}, ratio > 1});
  }

  for (size_t round = 0; round < confirming_pairs && !suspects.empty(); ++round) {
    progress(round, confirming_pairs);
    for (Suspect& suspect : suspects)
      if (const Timing failed =
              time_in_turns(*suspect.benchmark, llvms, suspect.before, suspect.after);
          !failed.error.empty())
        throw Error(suspect.benchmark->name + " cannot be timed again: " + failed.error);
  }
  std::vector<double> p_values;
  for (const Suspect& suspect : suspects) {
    const std::vector<double> ratios = ratios_of(suspect);
    const auto confirms = [&](double ratio) { return is_beyond_margin(ratio, suspect.is_slower); };
    p_values.push_back(p_value_of_majority(std::ranges::count_if(ratios, confirms), ratios.size()));
  }
  p_values = correct_for_number(p_values);

  for (size_t number = 0; number < suspects.size(); ++number)
    if (const Suspect& suspect = suspects[number]; p_values[number] < significance_level)
      (suspect.is_slower ? comparison.slower : comparison.faster)
          .push_back({suspect.benchmark->name, median(suspect.before.nanoseconds),
                      median(suspect.after.nanoseconds), median(ratios_of(suspect)),
                      p_values[number]});
  std::ranges::sort(comparison.slower, std::greater(), &TimeChange::ratio);
  std::ranges::sort(comparison.faster, {}, &TimeChange::ratio);
  return comparison;
}

} // namespace irscan
