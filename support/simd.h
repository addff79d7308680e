// Looks at many bytes at once: 16 as the lanes of a vector, or 64 as the bits of a mask.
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
/// Comparing two gives all ones in each lane where the comparison holds, and 0 in the others.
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

constexpr size_t mask_width = 64;

/// Bit N is set where `bytes[N]` is one of `wanted`.
template <char... wanted>
inline uint64_t mask_of(const char* bytes) {
  uint64_t mask = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
  for (size_t at = 0; at < mask_width; at += 16) {
    const __m128i part = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + at));
    const __m128i equal = (_mm_cmpeq_epi8(part, _mm_set1_epi8(wanted)) | ...);
    mask |= static_cast<uint64_t>(_mm_movemask_epi8(equal)) << at;
  }
#else
  for (size_t at = 0; at < mask_width; ++at)
    mask |= static_cast<uint64_t>(((bytes[at] == wanted) || ...)) << at;
#endif
  return mask;
}

} // namespace irscan
