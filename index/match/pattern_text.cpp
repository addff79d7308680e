#include "index/match/pattern_text.h"

#include "index/lex/ir_lexer.h"
#include "index/match/pattern.h"
#include "index/query/query.h"
#include "support/text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <charconv>

namespace irscan {
namespace {

bool is_word_character(char c) { return llvm::isAlnum(c) || is_one_of(c, "_.$+-"); }

} // namespace

PatternText::PatternText(std::string_view text) : text_(text) { take_to(0); }

std::string_view PatternText::take_to(size_t end) {
  const std::string_view taken = text_.substr(offset_, end - offset_);
  offset_ = end;
  while (!at_end() && llvm::isSpace(text_[offset_]))
    ++offset_;
  return taken;
}

bool PatternText::take(std::string_view expected) {
  return text_.substr(offset_).starts_with(expected) && !take_to(offset_ + expected.size()).empty();
}

std::string_view PatternText::take_word() {
  return take_to(std::find_if_not(text_.begin() + offset_, text_.end(), is_word_character) -
                 text_.begin());
}

size_t PatternText::closing_quote(size_t opening) const {
  const size_t closing = text_.find('"', opening + 1);
  if (closing == std::string_view::npos)
    fail_at(opening, "this quote is not closed");
  return closing;
}

std::string PatternText::take_name() {
  const size_t sigil = offset_++;
  const std::string_view written = peek('"') ? take_to(closing_quote(offset_) + 1) : take_word();
  std::string name = IrToken{text_.substr(sigil, 1 + written.size()), IrToken::Kind::local}.name();
  if (name.empty())
    fail_at(sigil, fmt::format("expected a name after '{}'", text_[sigil]));
  return name;
}

std::string_view PatternText::take_type() {
  size_t end = offset_;
  for (size_t depth = 0; end < text_.size(); ++end) {
    const char c = text_[end];
    if (depth == 0 && is_one_of(c, ",)|"))
      break;
    if (c == '"')
      end = closing_quote(end);
    else if (depth > 0 && is_one_of(c, ")]}>"))
      --depth;
    else if (is_one_of(c, "([{<") && ++depth > max_pattern_depth)
      fail_at(end, fmt::format("a type may nest at most {} deep", max_pattern_depth));
  }
  return llvm::StringRef(take_to(end)).rtrim();
}

void PatternText::fail_at(size_t offset, const std::string& reason) const {
  throw QueryError(reason, {offset, offset});
}

bool starts_like_number(std::string_view word) {
  return !word.empty() && (llvm::isDigit(word[0]) || word[0] == '-');
}

bool is_integer(std::string_view word) {
  llvm::StringRef digits = word;
  digits.consume_front("-");
  const auto is_digit = digits.consume_front("0x") ? llvm::isHexDigit : llvm::isDigit;
  return !digits.empty() && std::ranges::all_of(digits, is_digit);
}

bool is_floating(std::string_view word) {
  double value = 0;
  // One too large for a double is still a number: it may be an fp128.
  return std::from_chars(word.data(), word.data() + word.size(), value).ptr ==
         word.data() + word.size();
}

} // namespace irscan
