#include "support/statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace irscan {
namespace {

constexpr double least_superlinear_exponent = 1.4;
constexpr double least_exponential_exponent = 3;

struct Line {
  double slope = 0;
  double squared_error = 0;
};

Line fit_line(std::span<const double> xs, std::span<const double> ys) {
  const double mean_x = std::reduce(xs.begin(), xs.end()) / double(xs.size());
  const double mean_y = std::reduce(ys.begin(), ys.end()) / double(ys.size());
  double xx = 0;
  double xy = 0;
  double yy = 0;
  for (size_t i = 0; i < xs.size(); ++i) {
    xx += (xs[i] - mean_x) * (xs[i] - mean_x);
    xy += (xs[i] - mean_x) * (ys[i] - mean_y);
    yy += (ys[i] - mean_y) * (ys[i] - mean_y);
  }
  return {xy / xx, yy - xy * xy / xx};
}

std::vector<double> logarithms(std::span<const double> values) {
  std::vector<double> result;
  for (const double value : values)
    result.push_back(std::log(value));
  return result;
}

} // namespace

double quantile(std::vector<double> values, double fraction) {
  std::ranges::sort(values);
  const double place = fraction * double(values.size() - 1);
  return std::lerp(values[size_t(place)], values[size_t(std::ceil(place))],
                   place - std::floor(place));
}

double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

double spread(const std::vector<double>& values) {
  return (quantile(values, 0.75) - quantile(values, 0.25)) / 2;
}

double p_value_of_greater(std::span<const double> high, std::span<const double> low) {
  std::vector<double> sorted(low.begin(), low.end());
  std::ranges::sort(sorted);
  double wins = 0;
  for (const double value : high) {
    const auto equal = std::ranges::equal_range(sorted, value);
    wins += double(equal.begin() - sorted.begin()) + double(equal.size()) / 2;
  }
  // The normal approximation errs on the safe side, both in the far tail and with ties.
  const double pairs = double(high.size()) * double(low.size());
  const double deviation = std::sqrt(pairs * double(high.size() + low.size() + 1) / 12);
  return std::erfc((wins - 0.5 - pairs / 2) / deviation / std::numbers::sqrt2) / 2;
}

double p_value_of_majority(size_t heads, size_t throws) {
  double sum = 0;
  double chance = std::exp2(-double(throws)); // of `tails` tails
  for (size_t tails = 0; tails + heads <= throws; ++tails) {
    sum += chance;
    chance *= double(throws - tails) / double(tails + 1);
  }
  return sum;
}

std::vector<double> correct_for_number(const std::vector<double>& p_values) {
  std::vector<size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t i) { return p_values[i]; });
  std::vector<double> corrected(p_values.size());
  double so_far = 0;
  size_t left = order.size();
  for (const size_t i : order) {
    so_far = std::clamp(p_values[i] * double(left--), so_far, 1.0);
    corrected[i] = so_far;
  }
  return corrected;
}

GrowthFit fit_growth(std::span<const double> sizes, std::span<const double> times) {
  const std::vector<double> log_times = logarithms(times);
  const Line power = fit_line(logarithms(sizes), log_times);
  return {.exponent = power.slope,
          .superlinear = power.slope >= least_superlinear_exponent,
          .exponential = power.slope >= least_exponential_exponent &&
                         fit_line(sizes, log_times).squared_error < power.squared_error};
}

} // namespace irscan
