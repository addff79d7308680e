// Random choices that are the same on every machine, which those of <random>'s distributions are
// not.
#pragma once

#include <cstdint>
#include <iterator>
#include <numeric>
#include <random>
#include <span>

namespace irscan::mutate {

class Random {
public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t below(uint64_t limit) { return engine_() % limit; }
  bool percent(uint64_t chance) { return below(100) < chance; }

  /// There must be one.
  template <class Range>
  const auto& one_of(const Range& range) {
    return *std::next(std::begin(range), below(std::size(range)));
  }

  /// A place in `weights`, whose sum must not be 0.
  size_t weighted(std::span<const uint64_t> weights) {
    size_t place = 0;
    for (uint64_t left = below(std::reduce(weights.begin(), weights.end()));
         left >= weights[place];)
      left -= weights[place++];
    return place;
  }

private:
  std::mt19937_64 engine_;
};

} // namespace irscan::mutate
