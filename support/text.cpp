#include "support/text.h"

#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace irscan {
namespace {

#ifdef __x86_64__
__attribute__((target("avx2"))) uint32_t places_of(char wanted, const char* block) {
  return _mm256_movemask_epi8(_mm256_cmpeq_epi8(
      _mm256_loadu_si256(reinterpret_cast<const __m256i*>(block)), _mm256_set1_epi8(wanted)));
}

/// Skips text in which the needle cannot start, going by three of its bytes. It gives up on text
/// that is full of near misses, so that the search stays linear.
__attribute__((target("avx2"))) size_t skip_to_needle(std::string_view text,
                                                      std::string_view needle, size_t from) {
  const size_t middle = needle.size() / 2;
  const size_t last = needle.size() - 1;
  size_t bytes_compared = 0;
  for (size_t at = from;; at += 32) {
    if (at + last + 32 > text.size() || bytes_compared > at - from + 4096)
      return at;
    const char* block = text.data() + at;
    for (uint32_t hits = places_of(needle[0], block) & places_of(needle[middle], block + middle) &
                         places_of(needle[last], block + last);
         hits != 0; hits &= hits - 1, bytes_compared += last)
      if (std::memcmp(block + __builtin_ctz(hits), needle.data(), last) == 0)
        return at + __builtin_ctz(hits);
  }
}
#endif

} // namespace

size_t find_text(std::string_view text, std::string_view needle, size_t from) {
  if (needle.empty() || from + needle.size() > text.size())
    return text.find(needle, from);
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2"))
    from = skip_to_needle(text, needle, from);
#endif
  text.remove_prefix(from);
  if (text.size() < 32 + needle.size() || text.starts_with(needle)) {
    const size_t near = text.find(needle);
    return near == std::string_view::npos ? near : from + near;
  }
  const void* hit = memmem(text.data(), text.size(), needle.data(), needle.size());
  return hit ? from + (static_cast<const char*>(hit) - text.data()) : std::string_view::npos;
}

} // namespace irscan
