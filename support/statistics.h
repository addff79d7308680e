// The little statistics that benchmarks need. All of it goes by ranks, since timings have outliers.
#pragma once

#include <span>
#include <vector>

namespace irscan {

/// Interpolated; `values` must not be empty.
double quantile(std::vector<double> values, double fraction);
double median(std::vector<double> values);

/// Half the distance between the quartiles.
double spread(const std::vector<double>& values);

/// The p-value of Mann and Whitney's one-sided U test that `high` tends to exceed `low`.
double p_value_of_greater(std::span<const double> high, std::span<const double> low);

/// The p-value of the one-sided sign test: the chance of so many heads or more from a fair coin.
double p_value_of_majority(size_t heads, size_t throws);

/// Holm's correction: rejecting where these are below a level keeps the chance of any false
/// rejection below that level.
std::vector<double> correct_for_number(const std::vector<double>& p_values);

struct GrowthFit {
  double exponent = 0; ///< k of the best time = c * size^k
  /// Far above what sorting and cache misses add to linear work.
  bool superlinear = false;
  bool exponential = false; ///< time = c^size fits better still
};

/// Needs three sizes or more, and times above zero.
GrowthFit fit_growth(std::span<const double> sizes, std::span<const double> times);

} // namespace irscan
