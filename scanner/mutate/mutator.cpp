#include "scanner/mutate/mutator.h"

#include "index/lex/ir_tokens.h"
#include "index/lex/replace_tokens.h"
#include "scanner/edit/blocks.h"
#include "scanner/mutate/made_up.h"

#include <fmt/format.h>

#include <algorithm>

namespace irscan::mutate {

using namespace edit;
using Role = Phrase::Role;

Mutator::Mutator(JoinedSeeds base, const Vocabulary& all, const Vocabulary& aimed, Random& random)
    : draft_(std::move(base.draft)), other_focus_(base.other_focus), all_(all), aimed_(aimed),
      random_(random), references_(draft_.size()), focus_(draft_.focus().value_or(0)) {
  const auto definitions = draft_.definitions();
  for (size_t place = 0; place < draft_.size(); ++place) {
    draft_.statements[place].is_focus = false; // it may be removed too
    anatomies_.emplace_back(draft_[place]);
    if (draft_[place].is_node())
      nodes_.push_back(place);
    for_each_name(draft_[place], [&](const Name& name) {
      if (const auto found = definitions.find(name);
          found != definitions.end() && found->second != place)
        references_[place].push_back(found->second);
    });
  }
  const size_t top = draft_.top_of(focus_);
  for (size_t place = 0; place < draft_.size(); ++place)
    if ((place >= top && place < draft_.end_of(top) && draft_[place].kind != Kind::function_end) ||
        std::ranges::count(references_[focus_], place) > 0 ||
        std::ranges::count(references_[place], focus_) > 0)
      near_focus_.push_back(place);
  // The names of a seed that is itself a mutant must not be made again.
  names_made_ = random_.below(1000) * 10;
}

Draft Mutator::next() {
  using Mutation = bool (Mutator::*)(const Target&);
  constexpr Mutation mutations[] = {
      &Mutator::swap_token,  &Mutator::drop_phrase,  &Mutator::change_list,
      &Mutator::fill_slot,   &Mutator::attach,       &Mutator::add_bundle,
      &Mutator::change_type, &Mutator::change_value, &Mutator::change_statements};
  constexpr uint64_t weights[] = {25, 8, 8, 16, 4, 5, 18, 6, 10};
  constexpr uint64_t chance_of_more_edits[] = {55, 30, 10, 5};
  constexpr int most_attempts = 40;

  Editor editor(draft_);
  editor.mending.filler = Mending::Filler::poison;
  size_t wanted = 1 + random_.weighted(chance_of_more_edits);
  for (int attempt = 0; wanted > 0 && attempt < most_attempts; ++attempt) {
    const size_t place = pick_statement();
    wanted -= (this->*mutations[random_.weighted(weights)])({editor, place, anatomies_[place]});
  }
  return editor.finish();
}

size_t Mutator::pick_statement() {
  if (random_.percent(50))
    return other_focus_ && random_.percent(10) ? *other_focus_ : focus_;
  return random_.percent(65) && !near_focus_.empty() ? random_.one_of(near_focus_)
                                                     : random_.below(draft_.size());
}

const Phrase* Mutator::pick_phrase(const Anatomy& anatomy, std::initializer_list<Role> roles) {
  const Phrase* picked = nullptr;
  uint64_t seen = 0;
  for (const Phrase& phrase : anatomy.phrases)
    if (std::ranges::count(roles, phrase.role) > 0 && random_.below(++seen) == 0)
      picked = &phrase;
  return picked;
}

std::string Mutator::pick_text(std::string_view context) {
  const std::string_view aimed = random_.percent(50) ? aimed_.pick(context, random_) : "";
  return std::string(aimed.empty() ? all_.pick(context, random_) : aimed);
}

bool Mutator::reaches(size_t from, size_t to) const {
  std::vector<size_t> queue = {from};
  for (size_t next = 0; next < queue.size(); ++next)
    for (const size_t target : references_[queue[next]])
      if (std::ranges::count(queue, target) == 0)
        queue.push_back(target);
  return std::ranges::count(queue, to) > 0;
}

std::string Mutator::other_name(const IrToken& token, size_t place) {
  const size_t top = draft_.top_of(place);
  const Span range =
      token.kind == Token::local ? Span{top, draft_.end_of(top)} : Span{0, draft_.size()};
  const bool is_block = std::ranges::any_of(
      std::span(draft_.statements).subspan(range.begin, range.size()),
      [&](auto& one) { return one.kind == Kind::label && one.name() == name_in(token); });
  std::string picked(token.text);
  uint64_t seen = 0;
  for (size_t other = range.begin; other < range.end; ++other)
    for (const IrToken& name : anatomies_[other].lexed.tokens) {
      const bool is_defined = name.text.data() == draft_[other].defined.text.data();
      if (name.kind == (is_block ? Token::label : token.kind) && name_in(name) != name_in(token) &&
          (is_defined || (!is_block && (token.kind == Token::global || other == top))) &&
          random_.below(++seen) == 0)
        picked = is_block ? reference_to(name) : std::string(name.text);
    }
  return picked;
}

std::string Mutator::any_metadata(size_t place) {
  constexpr std::string_view plain[] = {"null", "!{}", "!{null}", "!\"a\"", "!\"\""};
  switch (random_.below(7)) {
  case 0:
  case 1:
    return std::string(random_.one_of(plain));
  case 2: {
    const std::string type =
        random_.percent(60) ? random_.percent(50) ? "i32" : "i64" : any_type(random_);
    return type + " " + constant_of(type, random_);
  }
  case 3:
    return "!{" + any_metadata(place) + "}";
  case 4:
    return random_.percent(80) ? pick_text(Vocabulary::lone_node) : "!" + pick_text("string in !!");
  default:
    // LLVM follows chains of debug info without looking out for a circle, and then hangs.
    if (const size_t node = nodes_.empty() ? place : random_.one_of(nodes_);
        !nodes_.empty() &&
        (draft_[place].text.find("!DI") == std::string_view::npos || !reaches(node, place)))
      return std::string(draft_[node].defined.text);
    return "!{}";
  }
}

std::string Mutator::value_of(std::string_view type, const Target& target) {
  if (type == "metadata")
    return any_metadata(target.place);
  const size_t top = draft_.top_of(target.place);
  if (top == target.place || !draft_[top].defined || random_.percent(65))
    return constant_of(type, random_);
  const Lexed& head = anatomies_[top].lexed;
  const size_t end = head.span_of(head.tokens[group_end(head.tokens, head.parameters()) - 1]).begin;
  const std::string name = fmt::format("%p{}", names_made_ + random_.below(10));
  target.editor.replace(top, {end, end}, fmt::format(", {} {}", type, name));
  return name;
}

std::string Mutator::typed_value(const Target& target) {
  constexpr std::string_view usual[] = {"i32", "i64", "ptr"};
  const std::string type =
      random_.percent(70) ? std::string(random_.one_of(usual)) : any_type(random_);
  return type + " " + value_of(type, target);
}

bool Mutator::swap_token(const Target& target) {
  const IrTokens tokens = target.anatomy.lexed.tokens;
  const size_t place = random_.below(tokens.size());
  const IrToken& token = tokens[place];
  if (token.text.data() == draft_[target.place].defined.text.data() && token.kind != Token::global)
    return false;
  const bool is_field = token_at(tokens, place - 1).kind == Token::label;
  std::string text;
  if (is_reference(token) || token.is("null")
          ? token.kind == Token::metadata || draft_[target.place].is_node()
          : is_field && random_.percent(30))
    text = any_metadata(target.place);
  else if (token.kind == Token::number || (is_field && random_.percent(15)))
    text = number_near(token.text, random_);
  else if (token.kind == Token::local || token.kind == Token::global)
    text = other_name(token, target.place);
  else if (token.kind == Token::metadata && !token_at(tokens, place + 1).is('('))
    text = pick_text(Vocabulary::attachment_name);
  else if (token.kind == Token::string && random_.percent(40))
    text = fmt::format(R"("{}")", random_.percent(30)   ? ""
                                  : random_.percent(50) ? "a"
                                                        : number_near("", random_));
  else if (token.kind == Token::string ||
           (token.kind == Token::word && type_end(tokens, place) == place))
    text = pick_text(target.anatomy.context_of(token));
  if (text.empty() || text == token.text)
    return false;
  if (token.text.starts_with("DI") && token.kind == Token::word && random_.percent(50))
    text =
        fmt::format("{} | {} | {}", token.text, text, pick_text(target.anatomy.context_of(token)));
  target.replace(tokens.subspan(place, 1), std::move(text));
  return true;
}

bool Mutator::drop_phrase(const Target& target) {
  const Phrase* phrase =
      pick_phrase(target.anatomy, {Role::element, Role::modifier, Role::attachment});
  if (phrase != nullptr)
    target.replace(phrase->tokens, "");
  return phrase != nullptr;
}

bool Mutator::change_list(const Target& target) {
  const Lexed& lexed = target.anatomy.lexed;
  const bool is_node = draft_[target.place].defined.kind == Token::metadata;
  const auto made_up = [&] { return is_node ? any_metadata(target.place) : typed_value(target); };
  const Phrase* element = pick_phrase(target.anatomy, {Role::element});
  if (element == nullptr || random_.percent(25)) {
    const IrToken& closing = random_.one_of(lexed.tokens);
    if (closing.is(')') || closing.is('}'))
      target.insert(lexed.span_of(closing).begin, ", " + made_up());
    return closing.is(')') || closing.is('}');
  }
  const IrTokens other = pick_phrase(target.anatomy, {Role::element})->tokens;
  const std::string text(text_of(element->tokens));
  if (element->tokens[0].kind != Token::label && random_.percent(50)) {
    target.replace(element->tokens, random_.percent(50) ? made_up() : text + ", " + text);
  } else {
    target.replace(element->tokens, std::string(text_of(other)));
    if (random_.percent(50))
      target.replace(other, text);
  }
  return true;
}

bool Mutator::fill_slot(const Target& target) {
  const Anatomy& anatomy = target.anatomy;
  if (anatomy.slots.empty())
    return false;
  const Slot& slot = random_.one_of(anatomy.slots);
  std::string text =
      pick_text(!slot.takes_elements && random_.percent(20) ? Vocabulary::any_modifier
                                                            : std::string_view(slot.context));
  if (text.empty())
    return false;
  // What it referred to is not here, and its types and numbers are worth varying too.
  const bool varies = random_.percent(30);
  IrToken before;
  text = replace_tokens(text, [&](const IrToken& token) {
    const bool is_field = std::exchange(before, token).kind == Token::label;
    if (is_reference(token) || (varies && is_field && random_.percent(50)))
      return any_metadata(target.place);
    if (varies && token.kind == Token::number)
      return number_near(token.text, random_);
    return varies && type_end({&token, 1}, 0) > 0 ? any_type(random_) : std::string(token.text);
  });
  // A field cannot be given twice, so it takes the place of the old one.
  for (const Phrase& old : anatomy.phrases)
    if (old.role == Role::element && old.tokens[0].kind == Token::label &&
        text.starts_with(old.tokens[0].text)) {
      target.replace(old.tokens, text);
      return true;
    }
  target.insert(slot.offset, (slot.takes_elements ? ", " : " ") + text + " ");
  // Some modifiers may be given only once in a list.
  if (const Slot& second = random_.one_of(anatomy.slots);
      &second != &slot && second.context == slot.context && random_.percent(30))
    target.insert(second.offset, " " + text + " ");
  return true;
}

bool Mutator::attach(const Target& target) {
  const Statement& statement = draft_[target.place];
  const bool is_function = statement.kind == Kind::define;
  if (statement.opcode == nullptr && !is_function && !statement.text.starts_with('@'))
    return false;
  const Phrase* known = pick_phrase(anatomies_[pick_statement()], {Role::attachment});
  const std::string text =
      known != nullptr ? std::string(text_of(known->tokens))
                       : pick_text(Vocabulary::attachment_name) + " " + any_metadata(target.place);
  target.insert(statement.text.size() - is_function, is_function ? " " + text + " " : ", " + text);
  return true;
}

bool Mutator::add_bundle(const Target& target) {
  const Statement& call = draft_[target.place];
  if (call.opcode == nullptr || call.opcode->form != Opcode::Form::call)
    return false;
  const std::string word = pick_text(Vocabulary::any_word);
  std::string bundle =
      random_.percent(60) || word.starts_with('"') ? pick_text("bundle") : '"' + word + '"';
  bundle += '(';
  for (size_t count = random_.below(5); count > 0; --count)
    bundle += typed_value(target) + ", ";
  bundle += ')';
  if (random_.percent(15))
    bundle += ", " + bundle;
  // Bundles come last, but for the blocks of an invoke and the attachments.
  const Lexed& lexed = target.anatomy.lexed;
  const IrTokens tokens = lexed.tokens;
  size_t place = call.opcode_place;
  while (place < tokens.size() && !tokens[place].is(',') && !tokens[place].is("to") &&
         !(tokens[place].is('[') && token_at(tokens, place + 1).kind == Token::string))
    place = group_end(tokens, place);
  if (token_at(tokens, place).is('['))
    target.replace(tokens.first(group_end(tokens, place)).subspan(place), "");
  target.insert(lexed.span_of(tokens[place - 1]).end, " [ " + bundle + " ] ");
  return true;
}

bool Mutator::change_type(const Target& target) {
  const Phrase* picked = pick_phrase(target.anatomy, {Role::type});
  if (picked == nullptr)
    return false;
  const std::string_view old = text_of(picked->tokens);
  const std::string type = type_near(old, random_);
  enum Reach : uint8_t { once, in_statement, everywhere };
  constexpr uint64_t weights[] = {60, 25, 15};
  const auto reach = Reach(random_.weighted(weights));
  for (size_t place = 0; place < draft_.size(); ++place) {
    if (place != target.place && reach != everywhere)
      continue;
    const Target here{target.editor, place, anatomies_[place]};
    for (const auto& [role, tokens, type_of_value] : here.anatomy.phrases) {
      const IrTokens written = role == Role::type ? tokens : type_of_value;
      if (written.empty() ||
          (reach == once ? written.data() != picked->tokens.data() : text_of(written) != old))
        continue;
      if (role == Role::type)
        here.replace(tokens, type);
      else if (reach != everywhere || tokens[0].kind != Token::local)
        here.replace(tokens, value_of(type, here));
    }
  }
  // The users of the result would no longer parse.
  if (const Statement& statement = draft_[target.place];
      reach != everywhere && statement.opcode && statement.defined && random_.percent(50))
    target.editor.substitute(target.place, statement.name(), "poison");
  return true;
}

bool Mutator::change_value(const Target& target) {
  const Phrase* value = pick_phrase(target.anatomy, {Role::value});
  if (value == nullptr)
    return false;
  if (value->type.empty()) // as in a debug record
    target.replace(value->tokens, any_metadata(target.place));
  else if (value->type[0].is("ptr") && random_.percent(40))
    target.replace(value->tokens, other_name({"@", Token::global}, target.place));
  else if (const IrToken& type = value->type[0]; random_.percent(30) && (&type)[-1].is("metadata"))
    target.replace({&type, &value->tokens.back() + 1}, any_metadata(target.place));
  else
    target.replace(value->tokens, value_of(text_of(value->type), target));
  return true;
}

bool Mutator::change_statements(const Target& target) {
  const Statement& statement = draft_[target.place];
  const size_t top = draft_.top_of(target.place);
  if (statement.kind == Kind::function_end || statement.kind == Kind::label)
    return false;
  if (top == target.place) {
    if (statement.kind == Kind::declare) {
      target.editor.replace(
          top, fmt::format("define{} {{ unreachable }}", statement.text.substr(strlen("declare"))));
    } else if (statement.kind == Kind::define) {
      target.editor.replace(
          top,
          fmt::format("declare{}", statement.text.substr(strlen("define"), statement.text.size() -
                                                                               strlen("define{"))));
    } else if (!statement.is_node()) {
      target.editor.remove(top);
    }
    return !statement.is_node();
  }
  const size_t goal = top + 1 + random_.below(draft_.end_of(top) - top - 1);
  const uint64_t choice = random_.below(4);
  if (choice == 0) {
    target.editor.remove(target.place);
  } else if (choice == 1) {
    target.editor.move_before(goal, target.place);
  } else {
    // A copy of this or of some other instruction, under a name of its own.
    const size_t source = choice == 2 ? target.place : other_focus_.value_or(pick_statement());
    if (draft_.top_of(source) == source)
      return false;
    const bool is_foreign = draft_.top_of(source) != top;
    const std::string copy = replace_tokens(draft_[source].text, [&](const IrToken& token) {
      if (token.text.data() == draft_[source].defined.text.data())
        return fmt::format("%c{}", names_made_ + random_.below(10));
      return std::string(is_foreign && token.kind == Token::local ? "poison" : token.text);
    });
    if (draft_[source].is_terminator() && draft_[goal].is_terminator())
      target.editor.remove(goal);
    target.editor.insert_before(goal, Statement::of(copy));
  }
  return true;
}

} // namespace irscan::mutate
