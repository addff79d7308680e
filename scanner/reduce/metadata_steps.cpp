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

struct Reference {
  Name target;
  Span span;                   ///< what is replaced to cut it; empty if LLVM insists on it
  std::string_view substitute; ///< for that
  bool is_in_tuple = false;
};

std::vector<Reference> references_in(const Statement& statement) {
  constexpr std::string_view needed[] = {"scope:", "file:", "unit:", "var:", "expr:", "inlinedAt:"};
  constexpr std::string_view nullable[] = {"baseType:", "types:", "value:"};
  const Lexed node(statement);
  const IrTokens tokens = node.tokens;
  const auto opening = std::ranges::find_if(tokens, opens_bracket);
  if (opening == tokens.end())
    return {};
  const bool is_global_variable = opening[-1].text == "!DIGlobalVariable";
  std::vector<Reference> references;
  for_each_element(enclosed_by(tokens, opening - tokens.begin()), [&](IrTokens element) {
    const IrToken& target = element.back();
    const std::string_view field = element.front().text;
    if (!is_reference(target))
      return;
    if (is_one_of(field, needed) || (is_global_variable && field == "type:"))
      references.push_back({name_in(target)});
    else if (is_one_of(field, nullable))
      references.push_back({name_in(target), node.span_of(target), "null"});
    else
      references.push_back({name_in(target), node.span_of(element), "", opening->is('{')});
  });
  return references;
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

Edit prune_debug_info(const Draft& draft, std::span<const size_t> path, std::vector<size_t> kept) {
  llvm::DenseMap<size_t, Name> next_on_path;
  for (size_t step = 1; step < path.size(); ++step)
    next_on_path[path[step]] = draft[path[step - 1]].name();
  for (const size_t place : draft.top_level())
    if (draft[place].defined.kind == Token::metadata && !draft[place].is_node())
      kept.push_back(place);
  return [next_on_path, kept](Editor& editor) {
    // Only the nodes that stay are edited, which in a large module are very few.
    const Draft& draft = editor.draft();
    auto unseen = draft.definitions();
    std::vector<size_t> queue = kept;
    const auto reach = [&](const Name& name) {
      if (const auto found = unseen.find(name);
          found != unseen.end() && draft[found->second].is_node()) {
        queue.push_back(found->second);
        unseen.erase(found);
      }
    };
    for (size_t next = 0; next < queue.size(); ++next) {
      const size_t top = queue[next];
      if (draft[top].is_focus || !draft[top].is_node()) {
        for (size_t place = top, end = draft.end_of(top); place < end; ++place)
          for_each_name(draft[place], reach);
        continue;
      }
      // Tuples off the path are left whole, since most are no debug info.
      const Name onward = next_on_path.lookup(top);
      for (const auto& [target, span, substitute, is_in_tuple] : references_in(draft[top]))
        if (span.size() == 0 || target == onward || (is_in_tuple && onward.first == 0))
          reach(target);
        else
          editor.replace(top, span, std::string(substitute));
    }
  };
}

Edits cut_references(const Draft& draft) {
  Edits edits;
  for (const size_t place : draft.top_level())
    if (draft[place].defined.kind == Token::metadata)
      for (const Reference& reference : references_in(draft[place]))
        if (reference.span.size() > 0)
          edits.emplace_back([place, reference](Editor& editor) {
            editor.replace(place, reference.span, std::string(reference.substitute));
          });
  return edits;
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
