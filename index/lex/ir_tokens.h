// Steps over brackets and values in a list of IR tokens.
#pragma once

#include "index/lex/ir_syntax.h"

namespace irscan {

/// Past the last token there are tokens of kind `end`.
inline const IrToken& token_at(IrTokens tokens, size_t place) {
  static constexpr IrToken end;
  return place < tokens.size() ? tokens[place] : end;
}

inline bool opens_bracket(const IrToken& token) {
  return token.is('(') || token.is('[') || token.is('{') || token.is('<');
}

inline bool closes_bracket(const IrToken& token) {
  return token.is(')') || token.is(']') || token.is('}') || token.is('>');
}

/// The place after the token at `place`, and after all that it encloses if it is a bracket.
inline size_t group_end(IrTokens tokens, size_t place) {
  for (size_t depth = 0; place < tokens.size();) {
    if (opens_bracket(tokens[place]))
      ++depth;
    else if (depth > 0 && closes_bracket(tokens[place]))
      --depth;
    ++place;
    if (depth == 0)
      break;
  }
  return place;
}

/// What lies between the bracket at `place` and its partner, or the end if there is none.
inline IrTokens enclosed_by(IrTokens tokens, size_t place) {
  size_t end = group_end(tokens, place);
  if (end > place + 1 && closes_bracket(tokens[end - 1]))
    --end;
  return tokens.subspan(place + 1, end - place - 1);
}

/// Calls `visit` with each run of tokens between commas that lie in no bracket.
template <class Visitor>
void for_each_element(IrTokens list, const Visitor& visit) {
  for (size_t first = 0; first < list.size();) {
    size_t end = first;
    while (end < list.size() && !list[end].is(','))
      end = group_end(list, end);
    if (end > first)
      visit(list.subspan(first, end - first));
    first = end + 1;
  }
}

} // namespace irscan
