#include "index/lex/ir_lexer.h"

#include "index/lex/lit/checks.h"
#include "support/characters.h"
#include "support/lines.h"
#include "support/simd.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace irscan {
namespace {

using Token = IrToken::Kind;
using ascii::run_end;

constexpr auto is_metadata_character = ascii::Set::alphanumeric_and("-$._\\");

constexpr bool is_hexadecimal_digit(char c) {
  return ascii::is_digit(c) || (ascii::to_lower(c) >= 'a' && ascii::to_lower(c) <= 'f');
}

size_t number_end(std::string_view text, size_t start) {
  // From LLVM 23 on, a hexadecimal one may be a fraction with a sign, as in `-0x1.8p+3`.
  const bool is_hexadecimal = text.substr(start + !ascii::is_digit(text[start])).starts_with("0x");
  size_t end = is_hexadecimal ? run_end(text, start + 1, ascii::is_word)
                              : run_end(text, start + 1, ascii::is_digit);
  if (!text.substr(end).starts_with('.'))
    return end;
  end = is_hexadecimal ? run_end(text, end + 1, is_hexadecimal_digit)
                       : run_end(text, end + 1, ascii::is_digit);
  if (end + 1 >= text.size() || ascii::to_lower(text[end]) != (is_hexadecimal ? 'p' : 'e'))
    return end;
  const size_t digits = end + (text[end + 1] == '+' || text[end + 1] == '-' ? 2 : 1);
  const size_t exponent_end = run_end(text, digits, ascii::is_digit);
  return exponent_end > digits ? exponent_end : end;
}

/// The end of LLVM 23's `+inf`, `-qnan` or `+snan(0x1)`, or `sign` if none starts there.
size_t special_float_end(std::string_view text, size_t sign) {
  const size_t end = run_end(text, sign + 1, ascii::is_word);
  const std::string_view word = text.substr(sign + 1, end - sign - 1);
  if (word == "inf" || word == "qnan")
    return end;
  if ((word != "nan" && word != "snan") || !text.substr(end).starts_with("(0x"))
    return sign;
  const size_t closing = run_end(text, end + 1, ascii::is_word);
  return text.substr(closing).starts_with(')') ? closing + 1 : sign;
}

/// The first of `;`, `"` and `/` from `from` on, or `end`.
size_t find_string_or_comment(std::string_view text, size_t from, size_t end) {
  for (; from + mask_width <= end; from += mask_width)
    if (const uint64_t found = mask_of<';', '"', '/'>(&text[from]))
      return from + std::countr_zero(found);
  while (from < end && text[from] != ';' && text[from] != '"' && text[from] != '/')
    ++from;
  return from;
}

} // namespace

std::string_view IrToken::written_name() const {
  std::string_view name = kind == Token::label ? text.substr(0, text.size() - 1) : text.substr(1);
  if (name.size() >= 2 && name.front() == '"' && name.back() == '"')
    name = name.substr(1, name.size() - 2);
  return name;
}

std::string IrToken::name() const {
  std::string result;
  for (std::string_view rest = written_name(); !rest.empty();) {
    auto byte = static_cast<unsigned char>(rest[0]);
    size_t size = rest.starts_with("\\\\") ? 2 : 1;
    if (unsigned char escaped = 0;
        byte == '\\' && rest.size() >= 3 &&
        std::from_chars(&rest[1], &rest[1] + 2, escaped, 16).ptr == &rest[1] + 2) {
      byte = escaped;
      size = 3;
    }
    result += static_cast<char>(byte);
    rest.remove_prefix(size);
  }
  return result;
}

IrLexer::IrLexer(std::string_view text, IrDialect dialect)
    : text_(text), offset_(byte_order_mark_size(text)), dialect_(dialect) {}

IrToken IrLexer::next() {
  for (; offset_ < text_.size() && static_cast<unsigned char>(text_[offset_]) <= ' '; ++offset_)
    at_line_start_ |= text_[offset_] == '\n';
  const size_t start = offset_;
  const Token kind = start < text_.size() ? scan() : Token::end;
  return {{text_.data() + start, offset_ - start},
          kind,
          std::exchange(at_line_start_, at_line_start_ && kind == Token::comment)};
}

IrToken IrLexer::next_code() {
  IrToken token = next();
  while (token.kind == Token::comment)
    token = next();
  return token;
}

std::string_view IrLexer::next_comment() {
  while ((offset_ = find_string_or_comment(text_, offset_, text_.size())) < text_.size()) {
    const size_t start = offset_;
    if (scan() == Token::comment)
      return text_.substr(start, offset_ - start);
  }
  return {};
}

bool IrLexer::has_long_string_or_block_comment() {
  while ((offset_ = find_string_or_comment(text_, offset_, text_.size())) < text_.size()) {
    const size_t start = offset_;
    if (text_[start] == '/' && at(start + 1) == '*')
      return true;
    offset_ = text_[start] == '"'   ? string_end(start)
              : text_[start] == ';' ? comment_end(start)
                                    : start + 1;
    if (text_[start] == '"' && Span{start, offset_}.in(text_).find('\n') != std::string_view::npos)
      return true;
  }
  return false;
}

bool IrLexer::skip_to(size_t offset) {
  while (offset_ < offset) {
    const size_t start = find_string_or_comment(text_, offset_, offset);
    size_t end = std::min(start + 1, offset);
    if (start < offset && text_[start] == '"')
      end = string_end(start);
    else if (start < offset && (text_[start] == ';' || at(start + 1) == '*'))
      end = comment_end(start);
    at_line_start_ = end <= offset;
    offset_ = at_line_start_ ? end : start;
    if (end > offset)
      return false;
  }
  return offset_ == offset;
}

Token IrLexer::scan() {
  const size_t start = offset_;
  switch (text_[start]) {
  case '%':
    return scan_name(Token::local);
  case '@':
    return scan_name(Token::global);
  case '!':
    return scan_name(Token::metadata);
  case '^':
    return scan_name(Token::summary);
  case '#':
    return scan_name(text_.substr(start).starts_with("#dbg_") ? Token::debug_record
                                                              : Token::attribute_group);
  case '"':
    offset_ = string_end(start);
    if (at(offset_) != ':')
      return Token::string;
    ++offset_;
    return Token::label;
  case '/':
    if (at(start + 1) != '*')
      break;
    [[fallthrough]];
  case ';':
    offset_ = comment_end(start);
    return Token::comment;
  case '[':
  case '{':
    offset_ = pattern_end(start);
    if (offset_ > start)
      return Token::pattern;
    break;
  default:
    if (is_name_character(text_[start]) || text_[start] == '+')
      return scan_word_or_number();
  }
  ++offset_;
  return Token::punctuation;
}

Token IrLexer::scan_name(Token kind) {
  const size_t start = ++offset_;
  if (at(start) == '"' &&
      (kind == Token::local || kind == Token::global || kind == Token::comdat)) {
    offset_ = string_end(start);
    return kind;
  }
  const auto& belongs = kind == Token::metadata ? is_metadata_character : is_name_character;
  while (true) {
    offset_ = run_end(text_, offset_, belongs);
    const size_t end = pattern_end(offset_);
    if (end == offset_)
      return offset_ > start ? kind : Token::punctuation;
    offset_ = end;
  }
}

Token IrLexer::scan_word_or_number() {
  const size_t start = offset_;
  const char first = text_[start];
  const size_t word_end = ascii::is_digit(first) ? start : run_end(text_, start, ascii::is_word);
  if (start >= no_label_before_) {
    no_label_before_ = run_end(text_, word_end, is_name_character);
    if (at(no_label_before_) == ':') {
      offset_ = no_label_before_ + 1;
      return Token::label;
    }
  }
  if (word_end > start) {
    offset_ = word_end;
    return (first == 'u' || first == 's' || first == 'f') && at(start + 1) == '0' &&
                   at(start + 2) == 'x'
               ? Token::number
               : Token::word;
  }
  if (first == '$')
    return scan_name(Token::comdat);
  if (ascii::is_digit(first) || (first != '.' && ascii::is_digit(at(start + 1)))) {
    offset_ = number_end(text_, start);
    return Token::number;
  }
  if (first != '.' && (offset_ = special_float_end(text_, start)) > start)
    return Token::number;
  offset_ += text_.substr(start).starts_with("...") ? 3 : 1;
  return Token::punctuation;
}

/// A string may span lines. One that is never closed ends with its first line.
size_t IrLexer::string_end(size_t quote) const {
  const size_t closing = text_.find('"', quote + 1);
  return closing != std::string_view::npos ? closing + 1
                                           : std::min(text_.find('\n', quote), text_.size());
}

size_t IrLexer::comment_end(size_t start) const {
  if (text_[start] == '/')
    return std::min(text_.find("*/", start + 2), text_.size() - 2) + 2;
  // LLVM ends a comment at a lone CR too. A file of such lines has no LF, and searching all of it
  // for one at each comment would take quadratic time, so the search goes piece by piece.
  for (size_t from = start; from < text_.size(); from += 256) {
    const std::string_view piece = text_.substr(from, 256);
    const size_t newline = piece.find('\n');
    const size_t end = std::min(newline, piece.substr(0, newline).find('\r'));
    if (end != std::string_view::npos)
      return from + end;
  }
  return text_.size();
}

size_t IrLexer::pattern_end(size_t start) const {
  return dialect_ == IrDialect::check ? check_pattern_end(text_, start) : start;
}

size_t check_pattern_end(std::string_view text, size_t start) {
  const std::string_view rest = text.substr(start);
  if (rest.starts_with("{{"))
    return start + std::min(rest.find("}}", 2), rest.size() - 2) + 2;
  if (!rest.starts_with("[[") || rest.starts_with("[[["))
    return start;
  return std::min(start + 2 + find_variable_end(rest.substr(2)) + 2, text.size());
}

} // namespace irscan
