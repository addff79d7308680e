#include "rules/lint/spelling.h"

#include "support/text.h"

#include <array>
#include <numeric>

namespace irscan {
namespace {

constexpr std::string_view english_words[] = {
    "a",     "also",    "an",    "are",  "be",   "because", "but",     "by",    "can",  "cannot",
    "does",  "doesn't", "don't", "for",  "from", "has",     "have",    "here",  "if",   "is",
    "it",    "lines",   "must",  "need", "of",   "only",    "should",  "that",  "the",  "there",
    "these", "this",    "uses",  "was",  "we",   "when",    "whether", "which", "will", "with"};

constexpr std::string_view remark_labels[] = {
    "ALLOW_RETRIES", "ATTENTION",  "BUG",      "CAUTION", "COM",
    "DESCRIPTION",   "EXAMPLE",    "EXPECTED", "FIXME",   "HACK",
    "IMPORTANT",     "INFO",       "INPUT",    "ISSUE",   "NB",
    "NOTE",          "NOTES",      "OUTPUT",   "PR",      "PS",
    "REF",           "SEE",        "SOURCE",   "TBD",     "TEST",
    "TODO",          "UTC_ARGS",   "WARNING",  "XXX",     "FIX",
    "CASE",          "URL",        "COMMAND",  "SPDX",    "RUN",
    "DEBUG_VALUE",   "DEBUG_LABEL"};

constexpr std::string_view disabling_words[] = {"FIXME", "TODO",   "DISABLE", "XXX",    "DONT",
                                                "SKIP",  "BROKEN", "XFAIL",   "FUTURE", "WANT"};

} // namespace

size_t typo_distance(std::string_view a, std::string_view b, size_t most) {
  constexpr size_t longest = 127;
  if (std::max(a.size(), b.size()) > std::min(std::min(a.size(), b.size()) + most, longest))
    return most + 1;
  std::array<std::array<uint8_t, longest + 1>, 3> rows; // the last three of the table
  std::iota(rows[0].begin(), rows[0].begin() + b.size() + 1, 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i + 2) % 3];
    uint8_t least = row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min<int>(row[j], rows[(i + 1) % 3][j - 2] + 1);
      least = std::min(least, row[j]);
    }
    if (least > most)
      return most + 1;
  }
  return std::min<size_t>(rows[a.size() % 3][b.size()], most + 1);
}

std::string in_upper_case(std::string_view text) {
  std::string upper(text);
  for (char& c : upper)
    if (c >= 'a' && c <= 'z')
      c -= 'a' - 'A';
  return upper;
}

bool is_prose(std::string_view text) {
  if (contains_text(text, "{{") || contains_text(text, "[["))
    return false;
  while (!text.empty()) {
    std::string word(take_until(text, ' '));
    if (word.size() > 1)
      word[0] |= 0x20;
    if (std::ranges::count(english_words, word) != 0)
      return true;
  }
  return false;
}

bool is_remark_label(std::string_view word) {
  const std::string_view stem = word.substr(0, word.find_first_of("-0123456789"));
  return std::ranges::count(remark_labels, stem) != 0;
}

bool marks_as_disabled(std::string_view word) {
  const std::string upper = in_upper_case(word);
  return std::ranges::any_of(disabling_words,
                             [&](std::string_view mark) { return contains_text(upper, mark); });
}

} // namespace irscan
