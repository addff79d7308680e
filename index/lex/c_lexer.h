// Splits C, C++ and OpenCL into tokens, without preprocessing. It never fails.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace irscan {

struct CToken {
  enum class Kind : uint8_t {
    end,
    identifier, ///< keywords too
    number,
    string, ///< with its quotes and any prefix, raw strings too
    character,
    comment,
    punctuation, ///< `::`, `->`, `<<`, `+=` and the like are one token, but `>>` is two
  };

  std::string_view text; ///< points into the lexer's text
  Kind kind = Kind::end;
  bool in_directive = false; ///< on a line of the preprocessor, its `#` included

  bool is(std::string_view spelling) const { return text == spelling; }
  bool is_identifier() const { return kind == Kind::identifier; }
  explicit operator bool() const { return kind != Kind::end; }
};

class CLexer {
public:
  explicit CLexer(std::string_view text);

  /// The next token, comments included; at the end, and ever after, one of kind `end`.
  CToken next();

private:
  void skip_space();
  CToken::Kind scan();
  size_t continuation_size(size_t offset) const;
  size_t line_comment_end(size_t start) const;
  size_t quoted_end(size_t quote) const;
  size_t raw_string_end(size_t quote) const;
  size_t number_end(size_t start) const;

  std::string_view text_;
  size_t offset_;
  bool at_line_start_ = true;
  bool in_directive_ = false;
};

} // namespace irscan
