// Splits LLVM IR of any age into tokens. It never fails, so it reads what LLVM cannot parse.
#pragma once

#include "support/characters.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace irscan {

/// What a name or label without quotes is made of.
inline constexpr auto is_name_character = ascii::Set::alphanumeric_and("-$._");

struct IrToken {
  enum class Kind : uint8_t {
    end,
    word,            ///< a keyword, an opcode or a type such as `i32`
    local,           ///< `%x`, `%0`, `%"a b"`: a value, a block or a named type
    global,          ///< `@x`
    metadata,        ///< `!0`, `!dbg`, `!DILocation`; a `!` before `{` or `"` is punctuation
    attribute_group, ///< `#0`
    debug_record,    ///< `#dbg_value`
    comdat,          ///< `$x`
    summary,         ///< `^0`
    label,           ///< `entry:`, `"a b":`, and a field such as `line:`; the colon is included
    number,
    string,      ///< with its quotes; the `c` of `c"..."` is a word before it
    punctuation, ///< one character, or `...`
    comment,     ///< from `;` to before the line's end, or `/* */`
    pattern,     ///< `[[X]]` or `{{.*}}`, in the `check` dialect
  };

  std::string_view text; ///< points into the lexer's text
  Kind kind = Kind::end;
  bool starts_line = false; ///< no token but comments comes before it on its line

  bool is(char mark) const { return kind == Kind::punctuation && text[0] == mark; }
  bool is(std::string_view word) const { return kind == Kind::word && text == word; }
  explicit operator bool() const { return kind != Kind::end; }

  /// Of a name or label: its text without sigil, colon and quotes.
  std::string_view written_name() const;
  /// The same with `\XX` escapes decoded, which is the name that LLVM gives it.
  std::string name() const;
};

enum class IrDialect : uint8_t {
  code,
  check, ///< the pattern of a FileCheck directive: `%[[X]]` and `@f{{.*}}` are single names
};

/// The end of the `[[X]]` or `{{.*}}` at `start`, or `start` itself if none begins there. One that
/// is not closed takes the rest of the text.
size_t check_pattern_end(std::string_view text, size_t start);

class IrLexer {
public:
  explicit IrLexer(std::string_view text, IrDialect dialect = IrDialect::code);

  /// The next token, comments included; at the end, and ever after, one of kind `end`.
  IrToken next();
  /// The next token that is no comment.
  IrToken next_code();
  /// The next comment, found much faster than by tokens; empty when there is none.
  std::string_view next_comment();

  /// Whether the rest of the text has a string that spans lines, or a `/* */` comment.
  bool has_long_string_or_block_comment();

  /// Moves on to `offset`, which starts a line, much faster than by tokens. If a string or comment
  /// runs across that place, it stops before that instead and returns false.
  bool skip_to(size_t offset);
  size_t offset() const { return offset_; }

private:
  IrToken::Kind scan();
  IrToken::Kind scan_name(IrToken::Kind kind);
  IrToken::Kind scan_word_or_number();
  size_t string_end(size_t quote) const;
  size_t comment_end(size_t start) const;
  size_t pattern_end(size_t start) const;
  char at(size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }

  std::string_view text_;
  size_t offset_;
  size_t no_label_before_ = 0; ///< saves rescanning a long run such as `1-1-1` for each token
  IrDialect dialect_;
  bool at_line_start_ = true;
};

} // namespace irscan
