#include "scanner/reduce/steps.h"

#include "index/lex/ir_tokens.h"
#include "scanner/edit/phrases.h"
#include "support/sort_unique.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace irscan::reduce {

using namespace edit;

namespace {

bool is_definition(const Statement& statement) {
  return statement.defined.kind == Token::global && statement.kind != Kind::declare &&
         !contains_text(statement.text, " = external ");
}

std::string declaration_of_function(const Lexed& head) {
  constexpr std::string_view linkages[] = {"available_externally",
                                           "internal",
                                           "linkonce",
                                           "linkonce_odr",
                                           "private",
                                           "weak",
                                           "weak_odr"};
  const IrTokens tokens = head.tokens;
  const size_t first = is_one_of(tokens[1].text, linkages) ? 2 : 1;
  std::string text = fmt::format(
      "declare {}", text_of(tokens.first(group_end(tokens, head.parameters())).subspan(first)));
  for (size_t place = group_end(tokens, head.parameters()); place < tokens.size(); ++place)
    if (tokens[place].is("addrspace") && !tokens[place - 1].is("ptr"))
      text +=
          fmt::format(" {}", text_of(tokens.first(group_end(tokens, place + 1)).subspan(place)));
  return text;
}

/// An alias becomes a variable too.
std::string declaration_of_variable(const Lexed& variable) {
  const IrTokens tokens = variable.tokens;
  std::string text = fmt::format("{} = external ", tokens[0].text);
  for (size_t place = 2; place < tokens.size(); ++place) {
    if (tokens[place].is("thread_local"))
      text += "thread_local ";
    else if (tokens[place].is("addrspace"))
      text +=
          fmt::format("{} ", text_of(tokens.first(group_end(tokens, place + 1)).subspan(place)));
    else if (const size_t end = type_end(tokens, place); end > place)
      return text + "global " +
             (tokens[end - 1].is(')') ? "i8"
                                      : std::string(text_of(tokens.first(end).subspan(place))));
  }
  return text + "global i8";
}

void declare(Editor& editor, size_t place) {
  const Statement& statement = editor.draft()[place];
  const Lexed lexed(statement);
  editor.replace(place, statement.kind == Kind::define ? declaration_of_function(lexed)
                                                       : declaration_of_variable(lexed));
}

void drop(Editor& editor, size_t place) {
  if (is_definition(editor.draft()[place]))
    declare(editor, place);
  editor.dispose(place);
}

/// Whether it has any effect while nothing refers to it.
bool stands_alone(const Statement& statement) {
  return !statement.is_node() && !is_one_of(statement.name().first, "#%$^");
}

/// The places at the top level, but for that of the function or variable with the focus.
std::vector<size_t> beside_focus(const Draft& draft) {
  std::vector<size_t> places = draft.top_level();
  if (const auto focus = draft.focus(); focus && stands_alone(draft[draft.top_of(*focus)]))
    std::erase(places, draft.top_of(*focus));
  return places;
}

} // namespace

Edits isolate_focus(const Draft& draft, size_t radius) {
  const std::vector<size_t> path = path_to_focus(draft);
  if (path.empty())
    return {};
  auto others = draft.definitions();
  std::vector<size_t> kept = {draft.top_of(path.back())};
  for (size_t next = 0; radius > 0; --radius)
    for (const size_t ring_end = kept.size(); next < ring_end; ++next)
      for (size_t place = kept[next], end = draft.end_of(place); place < end; ++place)
        for_each_name(draft[place], [&](const Name& name) {
          if (const auto found = others.find(name); name.first == '@' && found != others.end()) {
            kept.push_back(found->second);
            others.erase(found);
          }
        });
  sort_unique(kept);
  const Edit drop_others = [kept](Editor& editor) {
    for (const size_t place : editor.draft().top_level()) {
      const Statement& statement = editor.draft()[place];
      // The target, and named metadata, change what the rest means.
      if (!std::ranges::binary_search(kept, place) &&
          (statement.defined.kind == Token::global || !stands_alone(statement)))
        drop(editor, place);
    }
  };
  return {drop_others, prune_debug_info(draft, path, kept)};
}

Edits drop_globals(const Draft& draft) {
  Edits edits;
  std::vector<size_t> dependents;
  for (const size_t place : beside_focus(draft))
    if (!stands_alone(draft[place]) && !draft[place].is_disposable)
      dependents.push_back(place);
    else if (!draft[place].is_disposable || is_definition(draft[place]))
      edits.emplace_back([place](Editor& editor) { drop(editor, place); });
  if (!dependents.empty())
    edits.emplace(edits.begin(), [dependents](Editor& editor) {
      for (const size_t place : dependents)
        editor.dispose(place);
    });
  return edits;
}

Edits dispose_globals(const Draft& draft) {
  Edits edits;
  for (const size_t place : beside_focus(draft))
    if (!draft[place].is_disposable)
      edits.emplace_back([place](Editor& editor) { editor.dispose(place); });
  return edits;
}

Edits declare_globals(const Draft& draft) {
  Edits edits;
  for (const size_t place : draft.top_level())
    if (is_definition(draft[place]))
      edits.emplace_back([place](Editor& editor) { declare(editor, place); });
  return edits;
}

Edits drop_intrinsic_declarations(const Draft& draft) {
  Edits edits;
  for (const size_t place : draft.top_level())
    if (draft[place].kind == Kind::declare && draft[place].name().second.starts_with("llvm."))
      edits.emplace_back([place](Editor& editor) { editor.remove(place); });
  return edits;
}

Edits drop_named_types(const Draft& draft) {
  Edits edits;
  for (const size_t type : draft.top_level())
    if (draft[type].kind == Kind::entity && draft[type].defined.kind == Token::local) {
      const Lexed definition(draft[type]);
      const IrTokens body =
          IrTokens(definition.tokens).subspan(std::min<size_t>(3, definition.tokens.size() - 1));
      for (const std::string_view other : {std::string_view("i8"), text_of(body)})
        edits.emplace_back([=](Editor& editor) {
          const Name name = editor.draft()[type].name();
          for (size_t place = 0; place < editor.draft().size(); ++place) {
            const Statement& user = editor.draft()[place];
            if (place == type || !contains_text(user.text, name.second))
              continue;
            const Lexed lexed(user);
            const std::vector<bool> is_value = find_local_values(lexed.read);
            for (const IrToken& token : lexed.tokens)
              if (token.kind == Token::local && name_in(token) == name &&
                  !is_value[lexed.place_of(token)])
                editor.replace(place, lexed.span_of(token), std::string(other));
          }
        });
    }
  return edits;
}

Edits inline_attribute_groups(const Draft& draft) {
  const auto definitions = draft.definitions();
  Edits edits;
  for (size_t place = 0; place < draft.size(); ++place) {
    if (draft[place].kind == Kind::attributes || !contains_text(draft[place].text, "#"))
      continue;
    const Lexed lexed(draft[place]);
    for (const IrToken& token : lexed.tokens)
      if (const auto group = definitions.find(name_in(token));
          token.kind == Token::attribute_group && group != definitions.end()) {
        const Lexed definition(draft[group->second]);
        if (const IrTokens contents =
                definition.tokens.size() > 3 ? enclosed_by(definition.tokens, 3) : IrTokens();
            !contents.empty())
          edits.emplace_back(
              [place, span = lexed.span_of(token), text = text_of(contents)](Editor& editor) {
                editor.replace(place, span, std::string(text));
              });
      }
  }
  return edits;
}

} // namespace irscan::reduce
