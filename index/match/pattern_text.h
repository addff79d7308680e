// Takes the text of a pattern apart into words, names and types, for its parser.
#pragma once

#include <string>
#include <string_view>

namespace irscan {

/// Always stands after any blanks. Its faults are QueryErrors.
class PatternText {
public:
  explicit PatternText(std::string_view text);

  size_t offset() const { return offset_; }
  /// Goes back to an earlier `offset()`.
  void rewind(size_t offset) { offset_ = offset; }
  bool at_end() const { return offset_ == text_.size(); }
  bool peek(char expected) const { return !at_end() && text_[offset_] == expected; }

  bool take(std::string_view expected);
  /// A keyword, an operator or a number; "" if none starts here.
  std::string_view take_word();
  /// What follows the `%` or `@` that is next, without its quotes and escapes.
  std::string take_name();
  /// All that comes before the next `,`, `)` or `|` outside brackets and quotes.
  std::string_view take_type();

  [[noreturn]] void fail(const std::string& reason) const { fail_at(offset_, reason); }
  [[noreturn]] void fail_at(size_t offset, const std::string& reason) const;

private:
  std::string_view take_to(size_t end);
  size_t closing_quote(size_t opening) const;

  std::string_view text_;
  size_t offset_ = 0;
};

bool starts_like_number(std::string_view word);
bool is_integer(std::string_view word);
bool is_floating(std::string_view word);

} // namespace irscan
