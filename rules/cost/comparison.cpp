#include "rules/cost/comparison.h"

#include "rules/cost/statistics.h"

#include <algorithm>
#include <map>

namespace irscan {
namespace {

/// The most that is put down to the machine beyond what the yardstick shows.
constexpr double greatest_drift = 1.08;
/// With fewer benchmarks, a real change in one or two would pass for drift.
constexpr size_t least_for_drift = 5;

struct Pair {
  const Series& old_series;
  const Series& new_series;
};

std::vector<double> in_yardsticks(const Series& series, double factor = 1) {
  std::vector<double> result;
  result.reserve(series.nanoseconds.size());
  for (size_t i = 0; i < series.nanoseconds.size(); ++i)
    result.push_back(series.nanoseconds[i] / series.yardsticks[i] * factor);
  return result;
}

double ratio_of(const Pair& pair) {
  return median(in_yardsticks(pair.new_series)) / median(in_yardsticks(pair.old_series));
}

bool is_comparable(const Series& series) {
  return series.nanoseconds.size() >= least_repetitions && median(in_yardsticks(series)) > 0;
}

double drift_of(const std::vector<Pair>& pairs) {
  if (pairs.size() < least_for_drift)
    return 1;
  std::vector<double> ratios(pairs.size());
  std::ranges::transform(pairs, ratios.begin(), ratio_of);
  return std::clamp(median(ratios), 1 / greatest_drift, greatest_drift);
}

double yardstick_ratio_of(const std::vector<Pair>& pairs) {
  std::vector<double> ratios(pairs.size());
  std::ranges::transform(pairs, ratios.begin(), [](const Pair& pair) {
    return median(pair.new_series.yardsticks) / median(pair.old_series.yardsticks);
  });
  return median(ratios);
}

std::vector<Change> changes_of(const std::vector<Pair>& pairs, double drift, bool slower) {
  std::vector<double> p_values(pairs.size());
  std::ranges::transform(pairs, p_values.begin(), [&](const Pair& pair) {
    const double margin = slower ? change_margin : 1 / change_margin;
    const std::vector<double> bound = in_yardsticks(pair.old_series, drift * margin);
    const std::vector<double> now = in_yardsticks(pair.new_series);
    return slower ? p_value_of_greater(now, bound) : p_value_of_greater(bound, now);
  });
  p_values = correct_for_number(p_values);

  std::vector<Change> changes;
  for (size_t i = 0; i < pairs.size(); ++i)
    if (p_values[i] < significance_level)
      changes.push_back({.name = pairs[i].new_series.name,
                         .old_nanoseconds = median(pairs[i].old_series.nanoseconds),
                         .new_nanoseconds = median(pairs[i].new_series.nanoseconds),
                         .ratio = ratio_of(pairs[i]) / drift,
                         .p_value = p_values[i]});
  std::ranges::sort(changes, {},
                    [&](const Change& change) { return slower ? -change.ratio : change.ratio; });
  return changes;
}

} // namespace

Comparison compare_runs(const std::vector<Series>& old_run, const std::vector<Series>& new_run) {
  std::map<std::string_view, const Series*> old_by_name;
  for (const Series& series : old_run)
    old_by_name[series.name] = &series;

  Comparison comparison;
  std::vector<Pair> pairs;
  for (const Series& series : new_run) {
    const Series* old = old_by_name[series.name];
    if (old && old->label == series.label && is_comparable(*old) && is_comparable(series))
      pairs.push_back({*old, series});
    else
      comparison.not_compared.push_back(series.name);
  }
  if (pairs.empty())
    return comparison;

  const double drift = drift_of(pairs);
  comparison.compared = pairs.size();
  comparison.machine_ratio = yardstick_ratio_of(pairs) * drift;
  comparison.slower = changes_of(pairs, drift, true);
  comparison.faster = changes_of(pairs, drift, false);
  return comparison;
}

} // namespace irscan
