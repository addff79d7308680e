#include "index/lex/lit/keywords.h"

#include "support/text.h"

#include <utility>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace irscan {
namespace {

// REDEFINE comes before DEFINE, which it ends in.
constexpr std::pair<std::string_view, LitKeyword> spellings[] = {
    {"RUN", LitKeyword::run},
    {"REDEFINE", LitKeyword::redefine},
    {"DEFINE", LitKeyword::define},
    {"XFAIL", LitKeyword::xfail},
    {"REQUIRES", LitKeyword::requirement},
    {"UNSUPPORTED", LitKeyword::unsupported}};

#ifdef __x86_64__
/// Skips to the first colon that follows the last two letters of a keyword, or to near the end.
/// The keywords' last letters differ in their low four bits, which look up the letter before.
__attribute__((target("avx2"))) size_t skip_to_likely_colon(std::string_view text, size_t from) {
  constexpr char no = -1;
  const __m256i letter_before = _mm256_broadcastsi128_si256(
      _mm_setr_epi8(no, no, no, 'E', 'E', 'N', no, no, no, no, no, no, 'I', no, 'U', no));
  for (; from + 32 <= text.size(); from += 32) {
    const char* at = text.data() + from;
    const __m256i here = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(at));
    const __m256i last = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(at - 1));
    const __m256i before = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(at - 2));
    const uint32_t hits = _mm256_movemask_epi8(
        _mm256_and_si256(_mm256_cmpeq_epi8(here, _mm256_set1_epi8(':')),
                         _mm256_cmpeq_epi8(before, _mm256_shuffle_epi8(letter_before, last))));
    if (hits != 0)
      return from + __builtin_ctz(hits);
  }
  return from;
}
#endif

size_t next_likely_colon(std::string_view text, size_t from) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2"))
    from = skip_to_likely_colon(text, std::max<size_t>(from, 2));
#endif
  return text.find(':', from);
}

std::optional<LitLine> next_keyword(std::string_view text, size_t from) {
  for (size_t colon; (colon = next_likely_colon(text, from)) != std::string_view::npos;
       from = colon + 1)
    for (const auto& [spelling, keyword] : spellings)
      if (text.substr(0, colon).ends_with(spelling))
        return LitLine{keyword, 0, colon - spelling.size(),
                       trim_end(rest_of_line(text, colon + 1))};
  return std::nullopt;
}

/// Whether lit stops somewhere in the text between two keywords.
bool holds_end_mark(std::string_view gap) {
  constexpr std::string_view mark = "END.";
  for (size_t at = find_text(gap, mark); at != std::string_view::npos;
       at = find_text(gap, mark, at)) {
    const std::string_view rest = rest_of_line(gap, at + mark.size());
    at += mark.size() + rest.size();
    if (at < gap.size() && trim(rest).empty())
      return true;
  }
  return false;
}

} // namespace

std::vector<LitLine> find_lit_lines(std::string_view text) {
  std::vector<LitLine> lines;
  uint32_t line = 1;
  size_t from = 0;
  while (std::optional<LitLine> found = next_keyword(text, from)) {
    const std::string_view gap = text.substr(from, found->offset - from);
    if (holds_end_mark(gap))
      break;
    line += count_newlines(gap);
    found->line = line;
    from = found->body.data() + found->body.size() - text.data();
    lines.push_back(*found);
  }
  return lines;
}

std::optional<LitLine> find_lit_keyword(std::string_view line) { return next_keyword(line, 0); }

} // namespace irscan
