#include "scanner/edit/editor.h"

#include "index/lex/ir_tokens.h"
#include "support/text.h"

#include <algorithm>

namespace irscan::edit {
namespace {

std::string tidied(std::string_view text) {
  const std::vector<IrToken> tokens = lex_code(text);
  std::string result;
  const IrToken* last = nullptr;
  for (size_t place = 0; place < tokens.size(); ++place) {
    const IrToken& token = tokens[place];
    const IrToken& next = token_at(tokens, place + 1);
    if (token.is(',') &&
        (!last || opens_bracket(*last) || !next || next.is(',') || closes_bracket(next)))
      continue;
    if (last != nullptr) {
      const std::string_view gap(tokens[place - 1].text.end(), token.text.begin());
      const bool is_tight = last->is('(') || token.is(')') || token.is(',') ||
                            (last->is('{') && result.ends_with("!{")) ||
                            (token.is('}') && !contains_text(result, "{ "));
      // The cases of a switch keep their lines.
      if (token.starts_line && !is_tight && tokens.front().is("switch"))
        result += closes_bracket(token) ? "\n  " : "\n    ";
      else if (!gap.empty() && !is_tight)
        result += ' ';
    }
    result += token.text;
    last = &token;
  }
  return result;
}

} // namespace

Statement edited(const Statement& statement,
                 std::vector<std::pair<Span, std::string>> replacements) {
  if (replacements.empty())
    return statement;
  std::ranges::stable_sort(replacements, {}, [](const auto& replacement) {
    const Span span = replacement.first;
    return std::tuple(span.begin, span.size() > 0, SIZE_MAX - span.end);
  });
  std::string text;
  size_t copied = 0;
  for (const auto& [span, replacement] : replacements)
    if (span.begin >= copied) {
      text.append(Span{copied, span.begin}.in(statement.text)).append(replacement);
      copied = std::min(span.end, statement.text.size());
    }
  Statement result = Statement::of(tidied(text.append(statement.text.substr(copied))));
  result.is_disposable = statement.is_disposable;
  result.is_focus = statement.is_focus;
  return result;
}

void Editor::replace(size_t place, Span span, std::string text) {
  changes_[place].replacements.emplace_back(span, std::move(text));
}

void Editor::insert_before(size_t place, Statement statement) {
  changes_[place].before.push_back(std::move(statement));
}

void Editor::move_before(size_t goal, size_t place) {
  if (!std::exchange(changes_[place].is_moved, true))
    insert_before(goal, draft_[place]);
}

void Editor::substitute(size_t place, Name local, std::string text) {
  changes_[place].substitutions.try_emplace(local, std::move(text));
}

void Editor::apply(size_t place, Change& change, std::vector<Statement>& out) const {
  std::ranges::move(change.before, std::back_inserter(out));
  if (place == draft_.size() || change.is_moved || (change.is_removed && !draft_[place].is_focus))
    return;
  out.push_back(edited(draft_[place], std::move(change.replacements)));
  out.back().is_disposable |= change.is_disposed;
}

Draft Editor::finish() {
  Draft result;
  std::vector<Statement>& out = result.statements;
  out.reserve(draft_.size());
  auto next = changes_.begin();
  for (size_t top = 0, end = 0; top < draft_.size(); top = end) {
    end = draft_.end_of(top);
    const auto original = std::span(draft_.statements).subspan(top, end - top);
    if (next == changes_.end() || next->first >= end) {
      out.insert(out.end(), original.begin(), original.end());
      continue;
    }
    std::vector<Statement> changed;
    Substitutions substitutions;
    for (size_t place = top; place < end; ++place) {
      if (next == changes_.end() || next->first != place) {
        changed.push_back(draft_[place]);
        continue;
      }
      substitutions.insert(next->second.substitutions.begin(), next->second.substitutions.end());
      apply(place, next++->second, changed);
      // A function that becomes a declaration loses its body.
      if (place == top && (changed.empty() || changed.back().kind != Kind::define))
        break;
    }
    next = changes_.lower_bound(end);
    if (changed.size() > 1 && original.front().kind == Kind::define &&
        changed.front().kind == Kind::define && changed.front().defined && original.front().defined)
      mend_function(changed, original, substitutions, mending);
    std::ranges::move(changed, std::back_inserter(out));
  }
  if (next != changes_.end())
    apply(draft_.size(), next->second, out);
  return result;
}

} // namespace irscan::edit
