#include "index/lex/machine_lexer.h"

#include "support/text.h"

#include <algorithm>

namespace irscan {
namespace {

constexpr auto is_register_character = ascii::Set::alphanumeric_and("-$_");

class MachineLexer {
public:
  MachineLexer(std::string_view line, IrDialect dialect) : line_(line), dialect_(dialect) {}

  /// One of kind `end` at the end of the line, or at its comment.
  IrToken next() {
    while (true) {
      const size_t start = offset_ = ascii::run_end(line_, offset_, is_white_space);
      if (start == line_.size() || line_[start] == ';')
        return {};
      if (!line_.substr(start).starts_with("/*")) {
        const Kind kind = scan();
        return {Span{start, offset_}.in(line_), kind};
      }
      offset_ = std::min(line_.find("*/", start + 2), line_.size() - 2) + 2;
    }
  }

private:
  using Kind = IrToken::Kind;

  char at(size_t offset) const { return offset < line_.size() ? line_[offset] : '\0'; }

  size_t pattern_end(size_t start) const {
    return dialect_ == IrDialect::check ? check_pattern_end(line_, start) : start;
  }

  /// Takes a run of characters, and in a check the patterns among them, as in `$x{{[0-9]+}}`.
  void take(const auto& belongs) {
    for (size_t last = SIZE_MAX; last != offset_; offset_ = pattern_end(last))
      last = ascii::run_end(line_, offset_, belongs);
  }

  void take_string() {
    offset_ = std::min(line_.find(line_[offset_], offset_ + 1), line_.size() - 1) + 1;
  }

  void take_name() {
    take(is_name_character);
    if (at(offset_) == '"' && is_one_of(line_[offset_ - 1], ".@"))
      take_string();
  }

  Kind scan() {
    const size_t start = offset_;
    const char first = line_[start];
    if ((offset_ = pattern_end(start)) > start)
      return Kind::pattern;
    // A memory operand may quote IR, as in `ptr null`.
    if (first == '"' || first == '`') {
      take_string();
      return Kind::string;
    }
    ++offset_;
    if (ascii::is_digit(first) || (first == '-' && ascii::is_digit(at(offset_)))) {
      take(is_name_character);
      if (at(offset_) == '+' && ascii::to_lower(line_[offset_ - 1]) == 'e')
        offset_ = ascii::run_end(line_, offset_ + 1, ascii::is_digit);
      return Kind::number;
    }
    if (ascii::is_word(first)) {
      take(is_name_character);
      return Kind::word;
    }
    if (first == '%' && ascii::is_digit(at(offset_)))
      take(ascii::is_digit);
    else if (first == '$' || (first == '%' && read_machine_name(line_.substr(offset_)).kind ==
                                                  MachineName::Kind::virtual_register))
      take(is_register_character);
    else if (is_one_of(first, "%@!"))
      take_name();
    return offset_ == start + 1 ? Kind::punctuation
           : first == '%'       ? Kind::local
           : first == '@'       ? Kind::global
           : first == '!'       ? Kind::metadata
                                : Kind::word;
  }

  std::string_view line_;
  IrDialect dialect_;
  size_t offset_ = 0;
};

} // namespace

void lex_machine_line(std::string_view line, IrDialect dialect, std::vector<IrToken>& tokens) {
  tokens.clear();
  MachineLexer lexer(line, dialect);
  while (const IrToken token = lexer.next())
    tokens.push_back(token);
}

MachineName read_machine_name(std::string_view text) {
  for (const std::string_view prefix : {"bb.", "stack.", "fixed-stack.", "const.", "jump-table."})
    if (text.starts_with(prefix))
      return {MachineName::Kind::numbered,
              text.substr(0, ascii::run_end(text, prefix.size(), ascii::is_digit))};
  if (consume(text, "ir.") || consume(text, "ir-block."))
    return {MachineName::Kind::ir_value, text};
  if (consume(text, "subreg."))
    return {MachineName::Kind::sub_register, text};
  return {MachineName::Kind::virtual_register, text};
}

} // namespace irscan
