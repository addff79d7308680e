#include "index/lex/literal.h"

#include "support/characters.h"

#include <algorithm>
#include <numeric>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace irscan {
namespace {

using Probes = std::array<LiteralFinder::Probe, 3>;

/// Higher for bytes that are rarer in source code.
size_t rarity(char c) {
  constexpr std::string_view commonest_first = " etc0rsia1,n2ld%:xov;-mp3kh[].4uf_b6g8";
  return std::min(commonest_first.find(c), commonest_first.size());
}

#ifdef __x86_64__
__attribute__((target("avx2"))) __m256i fits(const char* text, LiteralFinder::Probe probe) {
  const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(text + probe.offset));
  return _mm256_cmpeq_epi8(_mm256_or_si256(bytes, _mm256_set1_epi8(probe.case_bit)),
                           _mm256_set1_epi8(probe.value));
}

/// The first offset where all probes fit, or one that is less than 32 before `end`.
__attribute__((target("avx2"))) size_t skip_with_avx2(std::string_view text, size_t from,
                                                      size_t end, const Probes& probes) {
  const auto [first, second, third] = probes;
  for (; from + 32 <= end; from += 32) {
    const char* here = &text[from];
    const uint32_t fitting = _mm256_movemask_epi8(_mm256_and_si256(
        _mm256_and_si256(fits(here, first), fits(here, second)), fits(here, third)));
    if (fitting != 0)
      return from + __builtin_ctz(fitting);
  }
  return from;
}
#endif

/// The first offset before `end` where all probes fit, or `end`.
size_t skip_to_fit(std::string_view text, size_t from, size_t end, const Probes& probes) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2"))
    from = skip_with_avx2(text, from, end, probes);
#endif
  auto fit = [&](const LiteralFinder::Probe& probe) {
    return (text[from + probe.offset] | probe.case_bit) == probe.value;
  };
  while (from < end && !std::ranges::all_of(probes, fit))
    ++from;
  return from;
}

} // namespace

Literal whole_tokens(std::string_view text) {
  return {ascii::lowered(text), ascii::is_word(text.front()), ascii::is_word(text.back())};
}

LiteralFinder::LiteralFinder(Literal literal) : literal_(std::move(literal)) {
  const std::string& text = literal_.text;
  std::vector<uint32_t> offsets(text.size());
  std::iota(offsets.begin(), offsets.end(), 0);
  std::ranges::stable_sort(offsets, std::greater(), [&](uint32_t at) { return rarity(text[at]); });
  for (size_t i = 0; i < probes_.size(); ++i) {
    const uint32_t offset = offsets[i % offsets.size()];
    probes_[i] = {offset, text[offset], ascii::is_letter(text[offset]) ? '\x20' : '\0'};
  }
}

size_t LiteralFinder::find(std::string_view text, size_t from) const {
  if (text.size() < literal_.text.size())
    return std::string_view::npos;
  const size_t end = text.size() - literal_.text.size() + 1;
  for (; (from = skip_to_fit(text, from, end, probes_)) < end; ++from)
    if (is_at(text, from))
      return from;
  return std::string_view::npos;
}

bool LiteralFinder::is_at(std::string_view text, size_t offset) const {
  const size_t end = offset + literal_.text.size();
  if ((literal_.starts_token && offset > 0 && ascii::is_word(text[offset - 1])) ||
      (literal_.ends_token && end < text.size() && ascii::is_word(text[end])))
    return false;
  return std::ranges::equal(text.substr(offset, literal_.text.size()), literal_.text, {},
                            ascii::to_lower);
}

} // namespace irscan
