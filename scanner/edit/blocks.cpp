#include "scanner/edit/blocks.h"

#include "index/lex/ir_tokens.h"
#include "scanner/edit/editor.h"

#include <algorithm>

namespace irscan::edit {
namespace {

/// Each with its brackets.
std::vector<IrTokens> entries_of(const Lexed& phi) {
  std::vector<IrTokens> entries;
  const IrTokens tokens = phi.tokens;
  for (size_t place = 0, end = 0; place < tokens.size(); place = end)
    if (end = group_end(tokens, place); tokens[place].is('[') && end - place >= 5 &&
                                        tokens[end - 3].is(',') &&
                                        tokens[end - 2].kind == Token::local)
      entries.push_back(tokens.subspan(place, end - place));
  return entries;
}

} // namespace

std::vector<FunctionBlock> blocks_in(std::span<const Statement> function) {
  std::vector<FunctionBlock> blocks;
  for (size_t place = 1; place < function.size(); ++place) {
    const Statement& statement = function[place];
    if (statement.kind == Kind::function_end)
      break;
    if (statement.kind == Kind::label)
      blocks.push_back({statement.defined, place});
    else if (place == 1 || (function[place - 1].is_terminator() && statement.kind != Kind::other))
      blocks.push_back({{}, place});
    blocks.back().end = place + 1;
    if (statement.is_terminator())
      blocks.back().successors = targets_of(statement);
  }
  return blocks;
}

std::vector<IrToken> targets_of(const Statement& statement) {
  std::vector<IrToken> targets;
  IrLexer lexer(statement.text);
  for (IrToken before; const IrToken token = lexer.next_code(); before = token)
    if (before.is("label") && token.kind == Token::local)
      targets.push_back(token);
  return targets;
}

std::string reference_to(const IrToken& label) {
  return "%" + std::string(label.text.substr(0, label.text.size() - 1));
}

Statement call_of(const Statement& invoke) {
  const Lexed lexed(invoke);
  const IrTokens tokens = lexed.tokens;
  constexpr size_t size_of_targets = 6; // to label %a unwind label %b
  for (size_t place = 0; place + size_of_targets <= tokens.size(); ++place)
    if (tokens[place].is("to") && tokens[place + 1].is("label"))
      return edited(invoke, {{lexed.span_of(tokens[invoke.opcode_place]), "call"},
                             {lexed.span_of(tokens.subspan(place, size_of_targets)), ""}});
  return invoke;
}

std::vector<Incoming> incoming_of(const Statement& phi) {
  const Lexed lexed(phi);
  std::vector<Incoming> incoming;
  for (const IrTokens entry : entries_of(lexed))
    incoming.push_back(
        {std::string(text_of(entry.subspan(1, entry.size() - 4))), entry[entry.size() - 2]});
  return incoming;
}

Statement with_incoming(const Statement& phi, const std::string& entries) {
  const Lexed lexed(phi);
  const std::vector<IrTokens> old = entries_of(lexed);
  if (old.empty())
    return phi;
  return edited(phi,
                {{{lexed.span_of(old.front()).begin, lexed.span_of(old.back()).end}, entries}});
}

} // namespace irscan::edit
