#include "scanner/reduce/steps.h"

#include "scanner/edit/phrases.h"

namespace irscan::reduce {

using namespace edit;

Edits drop_phrases(const Draft& draft) {
  Edits edits;
  for (size_t place = 0; place < draft.size(); ++place) {
    const Lexed lexed(draft[place]);
    for (const Phrase& phrase : phrases_of(lexed))
      if (phrase.role == Phrase::Role::element || phrase.role == Phrase::Role::modifier ||
          phrase.role == Phrase::Role::attachment)
        edits.emplace_back([place, span = lexed.span_of(phrase.tokens)](Editor& editor) {
          editor.replace(place, span, "");
        });
  }
  return edits;
}

Edits zero_values(const Draft& draft) {
  Edits edits;
  for (size_t place = 0; place < draft.size(); ++place) {
    const Lexed lexed(draft[place]);
    for (const auto& [role, value, type] : phrases_of(lexed))
      if (role == Phrase::Role::value && !type.empty() && !type[0].is("metadata") &&
          (value.size() > 1 || value[0].kind == Token::global || value[0].is("undef")))
        edits.emplace_back([place, span = lexed.span_of(value), zero = zero_of(text_of(type))](
                               Editor& editor) { editor.replace(place, span, zero); });
  }
  return edits;
}

Edits drop_origins(const Draft& draft) {
  Edits edits;
  for (size_t place = 0; place < draft.size(); ++place) {
    const Lexed lexed(draft[place]);
    const auto replace = [&](IrTokens tokens, std::string_view text) {
      if (text_of(tokens) != text)
        edits.emplace_back([=, span = lexed.span_of(tokens)](Editor& editor) {
          editor.replace(place, span, std::string(text));
        });
    };
    for (const Phrase& phrase : phrases_of(lexed))
      if (const IrTokens tokens = phrase.tokens;
          phrase.role == Phrase::Role::type && tokens.back().is('*'))
        replace(tokens, "ptr");
      else if (tokens.size() == 2 && tokens[0].text == "filename:")
        replace(tokens.last(1), R"("a.c")");
      else if (tokens.size() == 2 && tokens[0].text == "directory:")
        replace(tokens.last(1), R"("")");
  }
  return edits;
}

} // namespace irscan::reduce
