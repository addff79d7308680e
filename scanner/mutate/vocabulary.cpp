#include "scanner/mutate/vocabulary.h"

#include "index/lex/ir_tokens.h"
#include "index/lex/replace_tokens.h"
#include "support/text.h"

#include <algorithm>

namespace irscan::mutate {

using namespace edit;

namespace {

using Role = Phrase::Role;

/// Such as "load", "define", "@" or "!".
std::string head_of(const IrStatement& statement) {
  if (statement.opcode != nullptr)
    return std::string(statement.opcode->form == Opcode::Form::call ? "call"
                                                                    : statement.opcode->name);
  const std::string_view first = statement.tokens[0].text;
  return std::string(statement.kind == Kind::entity ? first.substr(0, 1) : first);
}

} // namespace

Anatomy::Anatomy(const Statement& statement)
    : lexed(statement), phrases(phrases_of(lexed)), phrase_contexts(phrases.size()) {
  const IrTokens tokens = lexed.tokens;
  if (statement.kind == Kind::label || statement.kind == Kind::function_end)
    return;
  const std::string head = head_of(lexed.read);
  const bool has_attributes = head == "call" || head == "define" || head == "declare";
  // By the place of the token that follows.
  std::vector<std::string> contexts(tokens.size() + 1);
  contexts[statement.opcode                 ? statement.opcode_place + 1
           : statement.kind == Kind::entity ? 2
                                            : 1] = head;
  std::vector<std::string> lists(tokens.size() + 1, head + ",");
  for (size_t place = 1; place < tokens.size(); ++place) {
    if (!opens_bracket(tokens[place]))
      continue;
    const IrToken& before = tokens[place - 1];
    const size_t end = group_end(tokens, place);
    const bool has_arguments =
        has_attributes && (before.kind == Token::global || before.kind == Token::local);
    std::fill(lists.begin() + place, lists.begin() + end,
              before.kind == Token::metadata && tokens[place].is('(') ? std::string(before.text)
                                                                      : "");
    if (has_arguments && tokens[place].is('('))
      contexts[end] = "function";
    else if (statement.kind == Kind::attributes && tokens[place].is('{'))
      contexts[place + 1] = "function";
    if (!lists[place].empty())
      slots.push_back({lists[place], lexed.span_of(tokens[end - 1]).begin, true});
  }
  if (statement.opcode != nullptr || statement.text.starts_with('@'))
    slots.push_back({head + ",", statement.text.size(), true});
  for (const Phrase& phrase : phrases)
    if (const size_t end = lexed.place_of(phrase.tokens.back()) + 1;
        has_attributes && phrase.role == Role::type && lists[end - 1].empty())
      contexts[end] = "parameter";
  for (size_t place = 1; place < contexts.size(); ++place)
    if (!contexts[place].empty())
      slots.push_back({contexts[place], lexed.span_of(tokens[place - 1]).end});

  for (size_t number = 0; number < phrases.size(); ++number) {
    const Phrase& phrase = phrases[number];
    const size_t place = lexed.place_of(phrase.tokens.front());
    if (phrase.role == Role::element)
      phrase_contexts[number] = lists[place];
    else if (phrase.role == Role::modifier && !contexts[place].empty())
      contexts[place + phrase.tokens.size()] = phrase_contexts[number] = contexts[place];
  }
}

std::string Anatomy::context_of(const IrToken& token) const {
  const IrTokens tokens = lexed.tokens;
  const size_t place = lexed.place_of(token);
  const IrToken& before = token_at(tokens, place - 1);
  if (token.kind == Token::string)
    return before.is('=') ? "=" + std::string(token_at(tokens, place - 2).text)
           : token_at(tokens, place + 1).is('(')
               ? "bundle"
               : "string in " + head_of(lexed.read) + std::string(before.text);
  if (token.text.starts_with("DW_"))
    return std::string(token.text.substr(0, token.text.find('_', 3)));
  if (token.text.starts_with("DIFlag") || token.text.starts_with("DISPFlag"))
    return std::string(token.text.substr(0, 3));
  return "word in " +
         (before.kind == Token::label ? std::string(before.text) : head_of(lexed.read));
}

void Vocabulary::add(std::string_view context, std::string_view key, std::string_view text) {
  constexpr size_t most_alike = 6;
  constexpr size_t longest = 300;
  if (context.empty() || text.size() > longest)
    return;
  std::vector<Group>& groups = by_context_[context];
  auto group = std::ranges::lower_bound(groups, key, {},
                                        [](const Group& one) { return std::string_view(one.key); });
  if (group == groups.end() || group->key != key)
    group = groups.insert(group, {std::string(key)});
  if (group->texts.size() < most_alike && std::ranges::count(group->texts, text) == 0)
    group->texts.emplace_back(text);
}

void Vocabulary::learn(const Statement& statement) {
  const Anatomy anatomy(statement);
  for (size_t number = 0; number < anatomy.phrases.size(); ++number) {
    const auto& [role, tokens, type] = anatomy.phrases[number];
    const std::string_view first = tokens[0].text;
    if (role == Role::attachment)
      add(attachment_name, first, first);
    const bool is_bound = std::ranges::any_of(tokens, [](const IrToken& token) {
      return token.kind == Token::local || token.kind == Token::global ||
             token.kind == Token::attribute_group;
    });
    if (is_bound || (role == Role::element && type_end(tokens, 0) > 0))
      continue;
    add(anatomy.phrase_contexts[number], first, text_of(tokens));
    if (role == Role::modifier && !anatomy.phrase_contexts[number].empty()) {
      add(any_modifier, first, text_of(tokens));
      add(any_word, first, first);
    }
  }
  const IrTokens tokens = anatomy.lexed.tokens;
  for (size_t place = 1; place < tokens.size(); ++place)
    if (const IrToken& token = tokens[place];
        token.kind == Token::string ||
        (token.kind == Token::word && type_end(tokens, place) == place))
      add(anatomy.context_of(token), token.text, token.text);

  if (const auto kind =
          std::ranges::find_if(tokens, [](auto& token) { return token.text.starts_with("!DI"); });
      statement.is_node() && kind != tokens.end()) {
    std::string node(kind->text.begin(), statement.text.end());
    add(lone_node, kind->text, replace_tokens(node, [](const IrToken& token) {
          return is_reference(token) ? std::string_view("!{}") : token.text;
        }));
  }
}

std::string_view Vocabulary::pick(std::string_view context, Random& random) const {
  const auto found = by_context_.find(context);
  return found == by_context_.end() ? std::string_view()
                                    : random.one_of(random.one_of(found->second).texts);
}

} // namespace irscan::mutate
