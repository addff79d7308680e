// The statistics of benchmarks, on made-up times.
#include "scanner/bench/comparison.h"
#include "scanner/bench/paired.h"
#include "support/statistics.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace irscan {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(Statistics, QuantilesInterpolate) {
  EXPECT_EQ(median({4, 1, 3, 2}), 2.5);
  EXPECT_EQ(median({7}), 7);
  EXPECT_EQ(spread({1, 2, 3, 4, 100}), 1);
}

TEST(Statistics, TheUTestIsOneSided) {
  const std::vector<double> low = {1, 2, 3, 4, 5};
  const std::vector<double> high = {6, 7, 8, 9, 10};
  // U = 25, with mean 12.5 and variance 275 / 12, so z = 2.507.
  EXPECT_NEAR(p_value_of_greater(high, low), 0.00609, 0.00001);
  EXPECT_GT(p_value_of_greater(low, high), 0.99);
  EXPECT_GT(p_value_of_greater(low, low), 0.5);
}

TEST(Statistics, HolmsCorrectionKeepsTheOrder) {
  EXPECT_THAT(correct_for_number({0.04, 0.01, 0.03, 0.9}),
              ElementsAre(DoubleNear(0.09, 1e-9), DoubleNear(0.04, 1e-9), DoubleNear(0.09, 1e-9),
                          DoubleNear(0.9, 1e-9)));
}

GrowthFit fit_of(double smallest, double (*time)(double)) {
  std::vector<double> sizes;
  std::vector<double> times;
  for (const double factor : {1, 2, 4, 8}) {
    sizes.push_back(smallest * factor);
    times.push_back(time(sizes.back()));
  }
  return fit_growth(sizes, times);
}

TEST(Statistics, GrowthIsToldApart) {
  EXPECT_NEAR(fit_of(128, [](double n) { return 3 * n * n; }).exponent, 2, 1e-9);
  EXPECT_FALSE(fit_of(128, [](double n) { return n * std::log(n); }).superlinear);
  EXPECT_TRUE(fit_of(128, [](double n) { return n * n + 100 * n; }).superlinear);
  EXPECT_FALSE(fit_of(2, [](double n) { return std::pow(n, 4); }).exponential);
  EXPECT_TRUE(fit_of(2, [](double n) { return std::pow(2, n); }).exponential);
}

/// A run on a machine that is 1.6 times slower for a share of the time, which each benchmark feels
/// somewhat more or less than the yardstick does.
std::vector<Series> noisy_run(unsigned seed, double busy_share) {
  std::mt19937 random(seed);
  std::lognormal_distribution<double> noise(0, 0.04);
  std::vector<Series> run;
  for (int number = 0; number < 100; ++number) {
    Series series{"b" + std::to_string(number)};
    const double sensitivity = 0.8 + 0.005 * number;
    for (int repetition = 0; repetition < 20; ++repetition) {
      const double slowness = std::bernoulli_distribution(busy_share)(random) ? 1.6 : 1;
      series.nanoseconds.push_back(100 * std::pow(slowness, sensitivity) * noise(random));
      series.yardsticks.push_back(1000 * slowness);
    }
    run.push_back(series);
  }
  return run;
}

void slow_down(Series& series, double factor) {
  for (double& time : series.nanoseconds)
    time *= factor;
}

TEST(Comparison, ABusyMachineIsNoRegression) {
  unsigned seed = 0;
  for (const double before : {0.0, 0.3, 1.0})
    for (const double after : {0.0, 0.3, 1.0}) {
      seed += 2;
      const Comparison found = compare_runs(noisy_run(seed, before), noisy_run(seed + 1, after));
      EXPECT_EQ(found.compared, 100U);
      EXPECT_THAT(found.slower, IsEmpty()) << before << " " << after;
    }
}

TEST(Comparison, OneSlowBenchmarkIsCaughtOnABusyMachine) {
  for (const size_t number : {0, 50, 99}) {
    std::vector<Series> now = noisy_run(2, 0.7);
    slow_down(now[number], 1.3);
    const Comparison found = compare_runs(noisy_run(1, 0.2), now);
    ASSERT_EQ(found.slower.size(), 1U);
    EXPECT_EQ(found.slower[0].name, now[number].name);
    EXPECT_NEAR(found.slower[0].ratio, 1.3, 0.1);
    EXPECT_EQ(compare_runs(now, noisy_run(1, 0.2)).faster.size(), 1U);
  }
}

TEST(Comparison, ABuildThatIsSlowerThroughoutIsCaught) {
  std::vector<Series> now = noisy_run(2, 0);
  for (Series& series : now)
    slow_down(series, 1.3);
  EXPECT_GT(compare_runs(noisy_run(1, 0), now).slower.size(), 90U);
}

TEST(Comparison, UnlikeBenchmarksAreSetAside) {
  std::vector<Series> old_run = noisy_run(1, 0);
  old_run[0].label = "another file";
  old_run[1].nanoseconds.resize(3);
  old_run[2].name = "gone";
  EXPECT_THAT(compare_runs(old_run, noisy_run(2, 0)).not_compared, ElementsAre("b0", "b1", "b2"));
}

TEST(InTurns, NamesWhatChangedThoughTheMachineSwings) {
  const Llvm before;
  const Llvm after;
  std::mt19937 random(3);
  std::normal_distribution<double> noise(0, 0.06);
  size_t calls = 0;
  std::vector<Benchmark> benchmarks;
  for (int number = 0; number < 100; ++number)
    benchmarks.push_back(
        {.name = std::to_string(number), .measure = [&, number](const Llvm& llvm) {
           const double machine = calls++ / 14 % 2 == 0 ? 1 : 2;
           const double change = number == 7 ? 1.3 : number == 8 ? 0.7 : 1.03;
           return Timing{machine * (&llvm == &after ? change : 1) * std::exp(noise(random)), 1};
         }});
  std::vector<PairedSeries> run;
  for (const Benchmark& benchmark : benchmarks) {
    PairedSeries& times = run.emplace_back(PairedSeries{&benchmark});
    for (int repetition = 0; repetition < 5; ++repetition)
      time_in_turns(benchmark, {before, after}, times.before, times.after);
  }
  const Comparison comparison = compare_in_turns(run, {before, after}, [](uint64_t, uint64_t) {});
  ASSERT_EQ(comparison.slower.size(), 1U);
  EXPECT_EQ(comparison.slower[0].name, "7");
  EXPECT_NEAR(comparison.slower[0].ratio, 1.3, 0.06);
  ASSERT_EQ(comparison.faster.size(), 1U);
  EXPECT_EQ(comparison.faster[0].name, "8");
  EXPECT_DOUBLE_EQ(p_value_of_majority(9, 10), 11.0 / 1024);
}

} // namespace
} // namespace irscan
