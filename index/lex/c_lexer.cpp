#include "index/lex/c_lexer.h"

#include "support/characters.h"
#include "support/lines.h"

#include <algorithm>

namespace irscan {
namespace {

using CKind = CToken::Kind;

bool is_identifier_character(char c) {
  return ascii::is_word(c) || c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

bool is_encoding_prefix(std::string_view word) {
  return word.empty() || word == "L" || word == "u" || word == "U" || word == "u8";
}

size_t operator_size(std::string_view rest) {
  constexpr std::string_view operators[] = {"...", "<<=", "<=>", "->*", "::", "->", "++", "--",
                                            "<<",  "<=",  ">=",  "==",  "!=", "&&", "||", "+=",
                                            "-=",  "*=",  "/=",  "%=",  "&=", "|=", "^=", "##"};
  for (const std::string_view spelling : operators)
    if (rest.starts_with(spelling))
      return spelling.size();
  return 1;
}

} // namespace

CLexer::CLexer(std::string_view text) : text_(text), offset_(byte_order_mark_size(text)) {}

CToken CLexer::next() {
  skip_space();
  const size_t start = offset_;
  if (start == text_.size())
    return {text_.substr(start)};
  in_directive_ |= at_line_start_ && text_[start] == '#';
  const CKind kind = scan();
  at_line_start_ &= kind == CKind::comment;
  return {text_.substr(start, offset_ - start), kind, in_directive_};
}

void CLexer::skip_space() {
  while (offset_ < text_.size()) {
    if (text_[offset_] == '\n') {
      at_line_start_ = true;
      in_directive_ = false;
    }
    const bool is_space = static_cast<unsigned char>(text_[offset_]) <= ' ';
    const size_t size = is_space ? 1 : continuation_size(offset_);
    if (size == 0)
      return;
    offset_ += size;
  }
}

CKind CLexer::scan() {
  const size_t start = offset_;
  const std::string_view rest = text_.substr(start);
  if (rest.starts_with("//")) {
    offset_ = line_comment_end(start);
    return CKind::comment;
  }
  if (rest.starts_with("/*")) {
    offset_ += std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    return CKind::comment;
  }
  if (ascii::is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && ascii::is_digit(rest[1]))) {
    offset_ = number_end(start);
    return CKind::number;
  }
  const std::string_view word = rest.substr(0, ascii::run_end(rest, 0, is_identifier_character));
  const char quote = word.size() < rest.size() ? rest[word.size()] : '\0';
  offset_ += word.size();
  if (quote == '"' && word.ends_with('R') && is_encoding_prefix(word.substr(0, word.size() - 1))) {
    offset_ = raw_string_end(offset_);
    return CKind::string;
  }
  if ((quote == '"' || quote == '\'') && is_encoding_prefix(word)) {
    offset_ = quoted_end(offset_);
    return quote == '"' ? CKind::string : CKind::character;
  }
  if (!word.empty())
    return CKind::identifier;
  offset_ += operator_size(rest);
  return CKind::punctuation;
}

/// The size of the backslash and line ending at `offset`, or 0.
size_t CLexer::continuation_size(size_t offset) const {
  const std::string_view rest = text_.substr(offset);
  return rest.starts_with("\\\n") ? 2 : rest.starts_with("\\\r\n") ? 3 : 0;
}

size_t CLexer::line_comment_end(size_t start) const {
  while (true) {
    const size_t next = next_line_start(text_, start);
    const std::string_view line = without_line_ending(text_.substr(start, next - start));
    if (!line.ends_with('\\') || next == text_.size())
      return start + line.size();
    start = next;
  }
}

/// A literal that is not closed ends with its line.
size_t CLexer::quoted_end(size_t quote) const {
  size_t end = quote + 1;
  while (end < text_.size() && text_[end] != '\n') {
    if (text_[end] == text_[quote])
      return end + 1;
    end += text_[end] == '\\' ? std::max<size_t>(continuation_size(end), 2) : 1;
  }
  return std::min(end, text_.size());
}

size_t CLexer::raw_string_end(size_t quote) const {
  constexpr size_t longest_delimiter = 16;
  const size_t delimiter_size = text_.substr(quote + 1, longest_delimiter + 1).find('(');
  if (delimiter_size == std::string_view::npos)
    return quoted_end(quote);
  const std::string closing = ')' + std::string(text_.substr(quote + 1, delimiter_size)) + '"';
  const size_t found = text_.find(closing, quote + 1);
  return found == std::string_view::npos ? text_.size() : found + closing.size();
}

size_t CLexer::number_end(size_t start) const {
  size_t end = start + 1;
  for (; end < text_.size(); ++end) {
    const char c = text_[end];
    const char before = ascii::to_lower(text_[end - 1]);
    const bool is_exponent_sign = (c == '+' || c == '-') && (before == 'e' || before == 'p');
    const bool is_separator = c == '\'' && end + 1 < text_.size() && ascii::is_word(text_[end + 1]);
    if (!ascii::is_word(c) && c != '.' && !is_exponent_sign && !is_separator)
      break;
  }
  return end;
}

} // namespace irscan
