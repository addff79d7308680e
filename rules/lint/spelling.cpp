#include "rules/lint/spelling.h"

#include "support/characters.h"
#include "support/text.h"

#include <string>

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
  const std::string upper = ascii::uppercased(word);
  return std::ranges::any_of(disabling_words,
                             [&](std::string_view mark) { return contains_text(upper, mark); });
}

} // namespace irscan
