// Splits a line of machine IR into tokens. Like the lexer of IR it never fails, and it gives the
// same kind of token, so that ir_tokens.h serves both:
//
//   local    `%0`, `%sum`, `%bb.1.loop`, `%stack.0`, `%ir.p`; the `.sub0` of `%0.sub0` is two more
//   word     an opcode, a flag such as `implicit-def`, a class, `bb.1.loop`, and `$eax`
//   label    there are none: a colon is punctuation
#pragma once

#include "index/lex/ir_lexer.h"

#include <string_view>
#include <vector>

namespace irscan {

/// Replaces `tokens` by those of `line`, without its comments.
void lex_machine_line(std::string_view line, IrDialect dialect, std::vector<IrToken>& tokens);

/// What a token of kind `local` names.
struct MachineName {
  enum class Kind : uint8_t { virtual_register, numbered, ir_value, sub_register };

  Kind kind = Kind::virtual_register;
  /// "0" for `%0`; "bb.1" for `%bb.1.loop`, and so for all that is `numbered`; "p" for `%ir.p` and
  /// `%ir-block.p`, with any quotes.
  std::string_view name;
};

/// `text` is without its `%`.
MachineName read_machine_name(std::string_view text);

} // namespace irscan
