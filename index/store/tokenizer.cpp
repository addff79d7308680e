// The AVX2 tokenizer takes 64 bytes at a time and makes a mask with a bit for each byte that is in
// a token. XORing the mask with itself shifted by one leaves a bit wherever a token starts or ends.
// A table turns each eight of those bits into offsets.
#include "index/store/tokenizer.h"

#include "support/characters.h"

#include <algorithm>
#include <array>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace irscan {

size_t tokenize_portably(std::string_view text, uint32_t* edges) {
  size_t count = 0;
  bool inside = false;
  for (uint32_t at = 0; at < text.size(); ++at) {
    const bool in_token = ascii::is_word(text[at]);
    edges[count] = at;
    count += in_token != inside ? 1 : 0;
    inside = in_token;
  }
  edges[count] = text.size();
  return (count + 1) / 2;
}

#ifdef __x86_64__

/// A byte is in a token when the class of its low nibble shares a bit with that of its high one.
/// The bits: 1 digits, 2 the letters A-O, 4 the letters P-Z, 8 the underscore.
[[gnu::target("avx2")]] static inline uint32_t token_mask(const char* bytes) {
  const __m256i low_classes =
      _mm256_broadcastsi128_si256(_mm_setr_epi8(5, 7, 7, 7, 7, 7, 7, 7, 7, 7, 6, 2, 2, 2, 2, 10));
  const __m256i high_classes =
      _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 0, 0, 1, 2, 12, 2, 4, 0, 0, 0, 0, 0, 0, 0, 0));
  const __m256i text = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes));
  const __m256i high = _mm256_srli_epi16(text, 4) & _mm256_set1_epi8(15);
  const __m256i shared =
      _mm256_shuffle_epi8(low_classes, text) & _mm256_shuffle_epi8(high_classes, high);
  return _mm256_movemask_epi8(_mm256_cmpgt_epi8(shared, _mm256_setzero_si256()));
}

/// For each byte, the places of its set bits.
static constexpr auto set_bit_places = [] {
  std::array<uint64_t, 256> table{};
  for (size_t bits = 0; bits < table.size(); ++bits)
    for (int place = 7; place >= 0; --place)
      if ((bits >> place & 1) != 0)
        table[bits] = table[bits] << 8 | place;
  return table;
}();

[[gnu::target("avx2,popcnt")]] static size_t tokenize_with_avx2(std::string_view text,
                                                                uint32_t* edges) {
  uint32_t* next = edges;
  uint64_t carry = 0;
  __m256i base = _mm256_setzero_si256();
  std::array<char, 64> last{};
  // The last round is padded with zeros, which end a token that reaches the end of the text.
  for (size_t at = 0; at <= text.size(); at += 64) {
    const char* bytes = text.data() + at;
    __builtin_prefetch(bytes + 1024); // the processor's own stops at the end of a page
    if (text.size() - at < 64) {
      std::copy_n(bytes, text.size() - at, last.data());
      bytes = last.data();
    }
    const uint64_t inside = token_mask(bytes) | uint64_t{token_mask(bytes + 32)} << 32;
    uint64_t changes = inside ^ (inside << 1 | carry);
    carry = inside >> 63;
    // Eight places are always written, and only the real ones kept, so nothing here branches.
#pragma GCC unroll 8
    for (int byte = 0; byte < 8; ++byte, changes >>= 8) {
      const auto* places = reinterpret_cast<const __m128i*>(&set_bit_places[changes & 255]);
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(next),
                          _mm256_add_epi32(base, _mm256_cvtepu8_epi32(_mm_loadl_epi64(places))));
      next += __builtin_popcount(changes & 255);
      base = _mm256_add_epi32(base, _mm256_set1_epi32(8));
    }
  }
  return (next - edges) / 2;
}

#endif

Tokenizer best_tokenizer() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2"))
    return tokenize_with_avx2;
#endif
  return tokenize_portably;
}

} // namespace irscan
