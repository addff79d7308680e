// Looks at 16 bytes at once. A comparison of lanes gives all ones where it holds.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace irscan {

constexpr int lane_count = 16;
using Lanes [[gnu::vector_size(lane_count)]] = int8_t;

inline Lanes lanes_at(const void* bytes) {
  Lanes lanes;
  std::memcpy(&lanes, bytes, sizeof lanes);
  return lanes;
}

inline Lanes within(Lanes bytes, int8_t low, int8_t high) {
  return (bytes >= low) & (bytes <= high);
}

/// All ones in the first `count` lanes.
inline Lanes first_lanes(int count) {
  static constexpr std::array<int64_t, 4> ones_then_zeros = {-1, -1, 0, 0};
  return lanes_at(reinterpret_cast<const char*>(ones_then_zeros.data()) + lane_count - count);
}

/// For how many lanes a comparison holds before the first where it does not.
inline int leading_count(Lanes holds) {
#ifdef __SSE2__
  return std::countr_one<unsigned>(_mm_movemask_epi8(std::bit_cast<__m128i>(holds)));
#else
  const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(holds);
  return (std::countr_one(low) + (low == UINT64_MAX ? std::countr_one(high) : 0)) / 8;
#endif
}

} // namespace irscan
