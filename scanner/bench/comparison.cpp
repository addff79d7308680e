#include "scanner/bench/comparison.h"

#include "support/statistics.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

namespace irscan {
namespace {

// All the arithmetic is on logarithms, where ratios are differences.

/// The most that is put down to the machine beyond what the yardstick shows.
constexpr double greatest_drift = 0.08;
/// With fewer benchmarks, a real change in one or two would pass for drift.
constexpr size_t least_for_drift = 5;

/// Two repetitions whose yardsticks differ by this much met the machine in different states.
constexpr double least_telling_step = 0.2;
constexpr size_t least_steps = 30;
/// How far a sensitivity may be wrong, when it was fitted and when it was assumed.
constexpr double doubt_if_fitted = 0.1;
constexpr double doubt_if_assumed = 0.2;

struct Point {
  double time = 0;
  double yardstick = 0;
};
using Points = std::vector<Point>;

/// Noise can make a time that is net of its control negative; such a one just ranks lowest.
Points points_of(const Series& series) {
  Points points;
  points.reserve(series.nanoseconds.size());
  for (size_t i = 0; i < series.nanoseconds.size(); ++i)
    points.push_back(
        {std::log(std::max(series.nanoseconds[i], 1e-9)), std::log(series.yardsticks[i])});
  return points;
}

/// By how much more than the yardstick a busy machine slows this benchmark: Theil and Sen's slope,
/// within each run, since between the runs lies the change that is being looked for.
std::optional<double> sensitivity_of(const Points& old_points, const Points& new_points) {
  std::vector<double> slopes;
  for (const Points* points : {&old_points, &new_points})
    for (const Point& slow : *points)
      for (const Point& fast : *points)
        if (const double step = slow.yardstick - fast.yardstick; step > least_telling_step)
          slopes.push_back((slow.time - fast.time) / step);
  if (slopes.size() < least_steps)
    return std::nullopt;
  return std::clamp(median(slopes), 0.5, 1.5);
}

std::vector<double> corrected_times(const Points& points, double sensitivity) {
  std::vector<double> times(points.size());
  std::ranges::transform(points, times.begin(), [&](const Point& point) {
    return point.time - sensitivity * point.yardstick;
  });
  return times;
}

/// One benchmark in both runs, with the machine's state taken out.
struct Pair {
  TimeChange change;
  std::vector<double> old_times;
  std::vector<double> new_times;
  double difference = 0;
  double yardstick_difference = 0;
  double margin = 0;

  Pair(const Series& old_series, const Series& new_series)
      : change{new_series.name, median(old_series.nanoseconds), median(new_series.nanoseconds)} {
    const Points old_points = points_of(old_series);
    const Points new_points = points_of(new_series);
    const std::optional<double> sensitivity = sensitivity_of(old_points, new_points);
    old_times = corrected_times(old_points, sensitivity.value_or(1));
    new_times = corrected_times(new_points, sensitivity.value_or(1));
    difference = median(new_times) - median(old_times);
    yardstick_difference = std::log(median(new_series.yardsticks) / median(old_series.yardsticks));
    margin = std::log(change_margin) +
             std::abs(yardstick_difference) * (sensitivity ? doubt_if_fitted : doubt_if_assumed);
  }
};

bool is_comparable(const Series& series) {
  return series.nanoseconds.size() >= least_repetitions && median(series.nanoseconds) > 0;
}

double median_of(const std::vector<Pair>& pairs, double Pair::* member) {
  std::vector<double> values(pairs.size());
  std::ranges::transform(pairs, values.begin(), member);
  return median(values);
}

std::vector<TimeChange> changes_of(const std::vector<Pair>& pairs, double drift, bool slower) {
  std::vector<double> p_values(pairs.size());
  std::ranges::transform(pairs, p_values.begin(), [&](const Pair& pair) {
    std::vector<double> bound = pair.old_times;
    for (double& time : bound)
      time += drift + (slower ? pair.margin : -pair.margin);
    return slower ? p_value_of_greater(pair.new_times, bound)
                  : p_value_of_greater(bound, pair.new_times);
  });
  p_values = correct_for_number(p_values);

  std::vector<TimeChange> changes;
  for (size_t i = 0; i < pairs.size(); ++i)
    if (p_values[i] < significance_level) {
      TimeChange& change = changes.emplace_back(pairs[i].change);
      change.ratio = std::exp(pairs[i].difference - drift);
      change.p_value = p_values[i];
    }
  std::ranges::sort(
      changes, {}, [&](const TimeChange& change) { return slower ? -change.ratio : change.ratio; });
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
      pairs.emplace_back(*old, series);
    else
      comparison.not_compared.push_back(series.name);
  }
  if (pairs.empty())
    return comparison;

  const double drift =
      pairs.size() < least_for_drift
          ? 0
          : std::clamp(median_of(pairs, &Pair::difference), -greatest_drift, greatest_drift);
  comparison.compared = pairs.size();
  comparison.machine_ratio = std::exp(median_of(pairs, &Pair::yardstick_difference) + drift);
  comparison.slower = changes_of(pairs, drift, true);
  comparison.faster = changes_of(pairs, drift, false);
  return comparison;
}

} // namespace irscan
