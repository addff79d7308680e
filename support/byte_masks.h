// Looks at 64 bytes at once, giving a bit for each.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace irscan {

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
