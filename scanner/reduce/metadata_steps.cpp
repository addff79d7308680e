#include "scanner/reduce/steps.h"

#include "index/lex/ir_tokens.h"
#include "scanner/edit/phrases.h"
#include "support/text.h"

#include <fmt/format.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

#include <algorithm>

namespace irscan::reduce {

using namespace edit;

namespace {

/// Cuts the references of a node, but for those to `next`, and those that LLVM insists on. Returns
/// the names that are left.
std::vector<Name> prune_node(Editor& editor, size_t place, const Name& next) {
  constexpr std::string_view needed[] = {"scope:", "file:", "unit:", "var:", "expr:", "inlinedAt:"};
  const Lexed node(editor.draft()[place]);
  const IrTokens tokens = node.tokens;
  const auto opening = std::ranges::find_if(tokens, opens_bracket);
  if (opening == tokens.end())
    return {};
  const bool is_tuple = opening->is('{');
  const bool is_variable = opening[-1].text.ends_with("Variable");
  std::vector<Name> left;
  for_each_element(enclosed_by(tokens, opening - tokens.begin()), [&](IrTokens element) {
    const IrToken& target = element.back();
    if (!is_reference(target))
      return;
    const std::string_view field = element.front().text;
    if (name_in(target) == next || (is_tuple ? next.first == 0 : is_one_of(field, needed)) ||
        (is_variable && field == "type:"))
      left.push_back(name_in(target));
    else if (field == "baseType:" || field == "types:" || field == "value:")
      editor.replace(place, node.span_of(target), "null");
    else
      editor.replace(place, node.span_of(element), "");
  });
  return left;
}

} // namespace

std::vector<size_t> path_to_focus(const Draft& draft) {
  const std::optional<size_t> focus = draft.focus();
  if (!focus)
    return {};
  const auto is_inner = [&](size_t place) {
    return draft[place].is_node() || draft[place].kind == Kind::attributes;
  };
  if (!is_inner(*focus))
    return {*focus};
  // A search by breadth, from all the statements that stand by themselves.
  const auto definitions = draft.definitions();
  std::vector<size_t> parents(draft.size(), SIZE_MAX);
  std::vector<size_t> queue;
  for (size_t place = 0; place < draft.size(); ++place)
    if (!is_inner(place))
      queue.push_back(place);
  for (size_t next = 0; next < queue.size() && parents[*focus] == SIZE_MAX; ++next)
    for_each_name(draft[queue[next]], [&](const Name& name) {
      if (const auto found = name.first == '%' ? definitions.end() : definitions.find(name);
          found != definitions.end() && is_inner(found->second) &&
          parents[found->second] == SIZE_MAX) {
        parents[found->second] = queue[next];
        queue.push_back(found->second);
      }
    });
  std::vector<size_t> path = {*focus};
  while (parents[path.back()] != SIZE_MAX)
    path.push_back(parents[path.back()]);
  return path;
}

Edit prune_debug_info(const Draft& draft, std::span<const size_t> path) {
  llvm::DenseMap<size_t, Name> next_on_path;
  for (size_t step = 1; step < path.size(); ++step)
    next_on_path[path[step]] = draft[path[step - 1]].name();
  return [next_on_path, top = draft.top_of(path.back())](Editor& editor) {
    // Only the nodes that stay are edited, which in a large module are very few.
    const Draft& draft = editor.draft();
    auto unseen = draft.definitions();
    std::vector<size_t> queue;
    const auto reach = [&](const Name& name) {
      if (const auto found = unseen.find(name); name.first == '!' && found != unseen.end()) {
        queue.push_back(found->second);
        unseen.erase(found);
      }
    };
    for (size_t place = 0, end = draft.end_of(top); place < draft.size(); ++place)
      if ((place >= top && place < end) ||
          (draft[place].defined.kind == Token::metadata && !draft[place].is_node()))
        for_each_name(draft[place], reach);
    for (size_t next = 0; next < queue.size(); ++next) {
      const size_t place = queue[next];
      if (draft[place].is_focus || !draft[place].is_node())
        for_each_name(draft[place], reach);
      else
        std::ranges::for_each(prune_node(editor, place, next_on_path.lookup(place)), reach);
    }
  };
}

Edits drop_attachments(const Draft& draft) {
  llvm::MapVector<llvm::StringRef, std::vector<std::pair<size_t, Span>>> by_kind;
  for (size_t place = 0; place < draft.size(); ++place) {
    const Statement& statement = draft[place];
    if (statement.defined.kind == Token::metadata || !contains_text(statement.text, "!"))
      continue;
    if (statement.kind == Kind::debug_record || contains_text(statement.text, "@llvm.dbg.")) {
      by_kind[""].emplace_back(place, Span());
      continue;
    }
    const Lexed lexed(statement);
    for (const Phrase& phrase : phrases_of(lexed))
      if (phrase.role == Phrase::Role::attachment && !statement.is_focus)
        by_kind[phrase.tokens[0].text].emplace_back(place, lexed.span_of(phrase.tokens));
  }
  Edits edits;
  for (auto& [kind, uses] : by_kind)
    edits.emplace_back([uses = std::move(uses)](Editor& editor) {
      for (const auto& [place, span] : uses)
        span.size() == 0 ? editor.remove(place) : editor.replace(place, span, "");
    });
  return edits;
}

Edits shorten_references(const Draft& draft) {
  constexpr size_t most_choices = 6;
  const auto definitions = draft.definitions();
  Edits edits;
  for (size_t place = 0; place < draft.size(); ++place) {
    const Lexed lexed(draft[place]);
    for (const IrToken& token : IrTokens(lexed.tokens).subspan(1)) {
      const auto target = definitions.find(name_in(token));
      if (!is_reference(token) || target == definitions.end())
        continue;
      std::vector<std::string_view> choices = {"null"};
      for (const IrToken& inner : lex_code(draft[target->second].text))
        if (is_reference(inner) && inner.text != token.text &&
            inner.text != draft[place].defined.text && choices.size() < most_choices)
          choices.push_back(inner.text);
      for (const std::string_view choice : choices)
        edits.emplace_back([=, span = lexed.span_of(token)](Editor& editor) {
          editor.replace(place, span, std::string(choice));
        });
    }
  }
  return edits;
}

Edits anchor_focus(const Draft& draft) {
  const std::optional<size_t> focus = draft.focus();
  if (!focus || !draft[*focus].is_node() || draft.definitions().contains({'!', "named"}))
    return {};
  return {[focus = *focus](Editor& editor) {
    const Draft& draft = editor.draft();
    for (const size_t place : draft.top_level())
      editor.dispose(place);
    editor.insert_before(std::ranges::find_if(draft.statements, &Statement::is_node) -
                             draft.statements.begin(),
                         Statement::of(fmt::format("!named = !{{{}}}", draft[focus].defined.text)));
  }};
}

} // namespace irscan::reduce
