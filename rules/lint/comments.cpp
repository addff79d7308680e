// One pass over the lines. Those that lit or FileCheck reads are skipped, but for CHECK-NOT lines,
// which are kept for negative_checks.cpp. Of every other comment the first word is kept, if it
// could be a directive that went wrong. The lints then work on those few words alone.
#include "rules/lint/comments.h"

#include "support/characters.h"
#include "support/text.h"

#include <array>
#include <string>

namespace irscan {
namespace {

constexpr std::string_view markers = ";#/@*!";

enum class Byte : uint8_t { other, blank, marker, word };

constexpr std::array<Byte, 256> kinds = [] {
  std::array<Byte, 256> table{};
  for (size_t c = 0; c < 128; ++c)
    table[c] = is_prefix_character(c)  ? Byte::word
               : is_white_space(c)     ? Byte::blank
               : is_one_of(c, markers) ? Byte::marker
                                       : Byte::other;
  return table;
}();

Byte kind_of(char c) { return kinds[static_cast<unsigned char>(c)]; }

/// The first word from `start` on, after any blanks and comment markers.
LeadingWord word_from(std::string_view line, size_t start) {
  LeadingWord found;
  for (; start < line.size(); ++start) {
    if (kind_of(line[start]) != Byte::blank && kind_of(line[start]) != Byte::marker)
      break;
    found.follows_marker |= kind_of(line[start]) == Byte::marker;
  }
  size_t end = start;
  while (end < line.size() && kind_of(line[end]) == Byte::word)
    ++end;
  found.is_remark = trim_end(line.substr(0, start)).ends_with("##");
  found.column = start + 1;
  found.word = line.substr(start, end - start);
  found.rest = line.substr(end);
  return found;
}

/// A directive has a colon or capital letters, even when it is misspelt. `; fold it` has neither.
bool could_be_directive(const LeadingWord& found) {
  return !found.word.empty() &&
         (found.rest.starts_with(':') || std::ranges::any_of(found.word, ascii::is_upper));
}

/// A line of IR that starts with `@` or `!` is code, though other languages start comments so.
bool starts_comment_in_ir(std::string_view line) {
  line = trim_start(line);
  return line.starts_with(';') || line.starts_with('/') || line.starts_with('#');
}

/// Where a comment starts after code. `#` needs a blank after it, as `mov r0, #1` has no comment.
size_t trailing_comment(std::string_view line, size_t from, bool is_ir) {
  if (is_ir)
    return line.find(';', from);
  return std::min({line.find(';', from), line.find("# ", from), line.find("//", from)});
}

/// Words that are common in English and rare in IR and assembly, unlike "and", "or" and "to".
constexpr std::string_view english_words[] = {
    "a",     "also",    "an",    "are",  "be",   "because", "but",     "by",    "can",   "cannot",
    "does",  "doesn't", "don't", "for",  "from", "has",     "have",    "here",  "if",    "is",
    "it",    "lines",   "must",  "need", "of",   "only",    "should",  "that",  "the",   "there",
    "these", "this",    "uses",  "was",  "we",   "when",    "whether", "which", "will",  "with",
    "on",    "since",   "so",    "than", "they", "its",     "unless",  "where", "would", "may"};

/// Words that take a colon in a comment and are no FileCheck prefix.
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

Comments read_comments(std::string_view text, const TestScript& script,
                       std::span<const std::string> prefixes, bool is_ir) {
  Comments comments;
  auto lit_line = script.lines.begin();
  // The last check's line up to its colon. Most checks start like the one before, and comparing
  // that is much cheaper than looking for a directive.
  std::string_view last_check;
  uint32_t last_check_line = 0;
  bool has_bare_directives = false; // without a comment marker, as a `.test` file may
  std::string_view rest = text.substr(byte_order_mark_size(text));
  for (uint32_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = take_until(rest, '\n');
    if (lit_line != script.lines.end() && lit_line->line == number) {
      ++lit_line;
      has_bare_directives |= trim_start(line).starts_with("RUN:");
      continue;
    }
    bool is_check = !last_check.empty() && line.starts_with(last_check);
    if (const auto directive = is_check ? std::nullopt : find_check_directive(line, prefixes)) {
      is_check = true;
      has_bare_directives |= directive->prefix.data() == trim_start(line).data();
      if (directive->kind == CheckKind::negative)
        comments.negative_checks.push_back({number, *directive});
      else
        last_check = line.substr(0, line.find(':', directive->prefix.data() - line.data()) + 1);
    }
    if (is_check) {
      last_check_line = number;
      comments.has_checks = true;
      if (!comments.words.empty() && comments.words.back().line + 1 == number)
        comments.words.back().is_beside_check = true;
      continue;
    }

    // Most lines of IR are code without a comment.
    if (is_ir && !starts_comment_in_ir(line) && line.find(';') == line.npos)
      continue;
    LeadingWord found = word_from(line, 0);
    if (is_ir ? !starts_comment_in_ir(line) : !found.follows_marker) {
      const size_t comment = trailing_comment(line, found.column - 1, is_ir);
      // Outside IR a directive needs no marker, so the word of `CHEKC: ret ; x` is CHEKC, not x.
      if (comment != line.npos && (is_ir || !found.rest.starts_with(':'))) {
        found = word_from(line, comment);
        found.follows_code = true;
        found.may_be_code = ends_in_string(line.substr(0, comment));
      }
    }
    found.line = number;
    found.follows_check = last_check_line != 0 && last_check_line + 1 == number;
    found.is_beside_check = found.follows_check;
    if (could_be_directive(found))
      comments.words.push_back(found);
  }
  for (LeadingWord& found : comments.words)
    found.may_be_code |= !found.follows_marker && !has_bare_directives;
  return comments;
}

std::optional<LineEdit> edit_to_directive(const LeadingWord& comment, std::string_view directive) {
  if (comment.may_be_code)
    return std::nullopt;
  LineEdit edit{comment.line, comment.column, uint32_t(comment.word.size()),
                std::string(directive)};
  if (comment.rest.starts_with("{LITERAL}:"))
    return edit;
  edit.text += ':';
  const std::string_view after = trim_start(comment.rest);
  if (after.starts_with(':') || comment.rest.starts_with("; "))
    edit.length += comment.rest.size() - after.size() + 1;
  else if (!after.empty() && (after.size() == comment.rest.size() || is_one_of(after[0], ";-=")))
    return std::nullopt;
  return edit;
}

bool ends_in_string(std::string_view text) { return std::ranges::count(text, '"') % 2 != 0; }

bool is_prose(std::string_view text) {
  if (contains_text(text, "{{") || contains_text(text, "[["))
    return false; // only a pattern has these
  while (!text.empty()) {
    std::string word(take_until(text, ' '));
    if (word.size() > 1)
      word[0] |= 0x20; // "The" counts as "the", but "A" may be a name
    if (is_one_of(word, english_words))
      return true;
  }
  return false;
}

bool is_remark_label(std::string_view word) {
  const std::string_view stem = word.substr(0, word.find_first_of("-0123456789"));
  return is_one_of(stem, remark_labels);
}

bool marks_as_disabled(std::string_view word) {
  const std::string upper = ascii::uppercased(word);
  return std::ranges::any_of(disabling_words,
                             [&](std::string_view mark) { return contains_text(upper, mark); });
}

} // namespace irscan
