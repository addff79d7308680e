#include "scanner/reduce/steps.h"

#include "index/lex/intrinsics.h"
#include "index/lex/ir_tokens.h"
#include "scanner/edit/blocks.h"
#include "scanner/edit/phrases.h"
#include "support/text.h"

#include <fmt/format.h>
#include <llvm/ADT/DenseSet.h>

#include <algorithm>

namespace irscan::reduce {

using namespace edit;

namespace {

bool has_digits_for_name(const IrToken& token) {
  const llvm::StringRef name = name_in(token).second;
  return !name.empty() && std::ranges::all_of(name, ascii::is_digit);
}

/// Writes each name of that sigil which is made of digits as `before`, the digits and `after`.
void respell(Editor& editor, Span places, char sigil, std::string_view before,
             std::string_view after) {
  for (size_t place = places.begin; place < places.end; ++place) {
    const Statement& statement = editor.draft()[place];
    if (sigil == '@' && !contains_text(statement.text, "@"))
      continue;
    const Lexed lexed(statement);
    const std::vector<bool> is_value = find_local_values(lexed.read);
    for (const IrToken& token : lexed.tokens) {
      const bool is_type = token.kind == Token::local && !is_value[lexed.place_of(token)];
      if (name_in(token).first != sigil || is_type || !has_digits_for_name(token))
        continue;
      const std::string name = fmt::format("{}{}{}", before, token.written_name(), after);
      if (std::string text = token.kind == Token::label ? name + ':' : sigil + name;
          text != token.text)
        editor.replace(place, lexed.span_of(token), std::move(text));
    }
  }
}

/// Parameters and blocks may have a number without its being written.
void write_hidden_numbers(Editor& editor, size_t function) {
  const Draft& draft = editor.draft();
  uint64_t next = 0;
  const auto count = [&](const IrToken& token) {
    if (is_numbered(token) && !name_in(token).second.getAsInteger(10, next))
      ++next;
  };
  const Lexed head(draft[function]);
  const std::vector<bool> is_parameter = find_local_values(head.read);
  if (head.parameters() < head.tokens.size())
    for_each_element(enclosed_by(head.tokens, head.parameters()), [&](IrTokens parameter) {
      const size_t end = head.span_of(parameter).end;
      if (is_parameter[head.place_of(parameter.back())])
        count(parameter.back());
      else if (parameter.back().text != "...")
        editor.replace(function, {end, end}, fmt::format(R"( %"{}")", next++));
    });
  for (const FunctionBlock& block :
       blocks_in(std::span(draft.statements).first(draft.end_of(function)).subspan(function))) {
    if (!block.label)
      editor.insert_before(function + block.begin, Statement::of(fmt::format(R"("{}":)", next++)));
    for (size_t place = block.begin; place < block.end; ++place)
      count(draft[function + place].defined);
  }
}

bool has_global_with_digits(const Draft& draft) {
  return std::ranges::any_of(draft.statements, [](const Statement& statement) {
    return statement.defined.kind == Token::global && has_digits_for_name(statement.defined);
  });
}

void renumber(Editor& editor, char sigil) {
  const Draft& draft = editor.draft();
  llvm::DenseMap<Name, size_t> numbers;
  for (const size_t place : draft.top_level())
    if (draft[place].name().first == sigil && is_numbered(draft[place].defined))
      numbers.try_emplace(draft[place].name(), numbers.size());
  for (size_t place = 0; place < draft.size(); ++place)
    for (const IrToken& token : lex_code(draft[place].text))
      if (const auto found = numbers.find(name_in(token)); found != numbers.end())
        editor.replace(place, Span::of(token.text, draft[place].text),
                       sigil + std::to_string(found->second));
}

} // namespace

Edits quote_numbers(const Draft& draft) {
  Edits edits;
  if (has_global_with_digits(draft))
    edits.emplace_back(
        [](Editor& editor) { respell(editor, {0, editor.draft().size()}, '@', "\"", "\""); });
  for (const size_t function : draft.functions())
    edits.emplace_back([function](Editor& editor) {
      respell(editor, {function, editor.draft().end_of(function)}, '%', "\"", "\"");
      write_hidden_numbers(editor, function);
    });
  return edits;
}

Edits unquote_numbers(const Draft& draft) {
  Edits edits;
  const auto add = [&](Span places, char sigil, std::string_view prefix) {
    const auto is_quoted = [&](const Statement& statement) {
      return std::ranges::any_of(lex_code(statement.text), [&](const IrToken& token) {
        return name_in(token).first == sigil && has_digits_for_name(token) && !is_numbered(token);
      });
    };
    if (std::ranges::any_of(std::span(draft.statements).subspan(places.begin, places.size()),
                            is_quoted))
      for (const std::string_view before : {std::string_view(), prefix})
        edits.emplace_back([=](Editor& editor) { respell(editor, places, sigil, before, ""); });
  };
  add({0, draft.size()}, '@', "g");
  for (const size_t place : draft.top_level())
    add({place, draft.end_of(place)}, '%', "v");
  return edits;
}

Edits drop_type_suffixes(const Draft& draft) {
  const auto definitions = draft.definitions();
  Edits edits;
  for (size_t place = 0; place < draft.size(); ++place)
    for (const IrToken& token : lex_code(draft[place].text))
      if (token.text.starts_with("@llvm.") && !definitions.contains(name_in(token)))
        edits.emplace_back([=, span = Span::of(token.text, draft[place].text)](Editor& editor) {
          editor.replace(place, span,
                         "@" + std::string(IntrinsicNames().base_name(token.text.substr(1))));
        });
  return edits;
}

Edits tidy_names(const Draft& draft) {
  Edits edits;
  for (const size_t function : draft.functions()) {
    llvm::DenseSet<Name> used;
    for (size_t place = function, end = draft.end_of(function); place < end; ++place)
      for_each_name(draft[place], [&](const Name& name) { used.insert(name); });
    if (const size_t entry = function + 1; entry < draft.size() &&
                                           draft[entry].kind == Kind::label &&
                                           !used.contains(draft[entry].name()))
      edits.emplace_back([entry](Editor& editor) { editor.remove(entry); });
  }
  for (const char sigil : {'!', '#'})
    edits.emplace_back([sigil](Editor& editor) { renumber(editor, sigil); });
  return edits;
}

} // namespace irscan::reduce
