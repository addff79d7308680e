// Rewrites IR token by token.
#pragma once

#include "index/lex/ir_lexer.h"
#include "support/lines.h"

#include <string>
#include <string_view>

namespace irscan {

/// `text` with what `replace` gives in the place of each token. Blanks and comments stay.
template <class Replace>
std::string replace_tokens(std::string_view text, const Replace& replace) {
  std::string result;
  size_t copied = 0;
  IrLexer lexer(text);
  while (const IrToken token = lexer.next_code()) {
    const Span span = Span::of(token.text, text);
    result.append(Span{copied, span.begin}.in(text)).append(replace(token));
    copied = span.end;
  }
  return result.append(text.substr(copied));
}

} // namespace irscan
