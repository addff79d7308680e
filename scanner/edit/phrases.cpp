#include "scanner/edit/phrases.h"

#include "index/lex/ir_tokens.h"
#include "support/text.h"

#include <algorithm>

namespace irscan::edit {
namespace {

using Role = Phrase::Role;

class PhraseFinder {
public:
  explicit PhraseFinder(const Lexed& statement)
      : statement_(statement), tokens_(statement.tokens), is_taken_(tokens_.size()) {}

  std::vector<Phrase> find() {
    if (tokens_.empty())
      return {};
    add_types_and_values();
    add_elements(tokens_, /*but_first=*/true);
    const size_t first = statement_.read.opcode ? 0 : 1;
    for (size_t place = first; place < tokens_.size(); ++place) {
      const IrToken& token = tokens_[place];
      if (is_reference(token))
        add(Role::reference, place, place + 1);
      else if (opens_bracket(token) && has_free_length(place))
        add_elements(enclosed_by(tokens_, place), /*but_first=*/false);
      if (const size_t end = is_taken_[place] ? place : modifier_end(place); end > place) {
        add(token.kind == Token::metadata ? Role::attachment : Role::modifier, place, end);
        if (end == place + 2 || token.kind == Token::string)
          take(tokens_.subspan(place, end - place));
      }
    }
    return std::move(phrases_);
  }

private:
  const IrToken& at(size_t place) const { return token_at(tokens_, place); }
  void add(Role role, size_t begin, size_t end) {
    phrases_.push_back({role, tokens_.subspan(begin, std::min(end, tokens_.size()) - begin)});
  }
  void take(IrTokens part) {
    std::fill_n(is_taken_.begin() + statement_.place_of(part.front()), part.size(), true);
  }

  void add_types_and_values() {
    for (const IrTokens type : types_of(statement_.read)) {
      if (type.data() == tokens_.data())
        continue; // the name of a type that is being defined
      phrases_.push_back({Role::type, type});
      take(type);
      const size_t after = statement_.place_of(type.back()) + 1;
      if (const size_t end = value_end(tokens_, after);
          end > after && statement_.read.kind == Kind::entity)
        add_value({type, tokens_.subspan(after, end - after)});
    }
    const std::vector<IrOperand> operands = operands_of(statement_.read);
    for (const IrOperand& operand : operands)
      add_value({operand.type.empty() && statement_.read.opcode ? operands[0].type : operand.type,
                 operand.value});
    if (statement_.read.opcode != nullptr)
      is_taken_[statement_.read.opcode_place] = true;
  }

  void add_value(const IrOperand& operand) {
    phrases_.push_back({Role::value, operand.value, operand.type});
    take(operand.value.first(1));
  }

  void add_elements(IrTokens list, bool but_first) {
    for_each_element(list, [&](IrTokens element) {
      if (!but_first || element.data() != list.data())
        phrases_.push_back({Role::element, element});
    });
  }

  /// An array or vector has as many elements as its type says.
  bool has_free_length(size_t bracket) const {
    const IrToken& before = at(bracket - 1);
    if (tokens_[bracket].is('('))
      return !before.is("addrspace");
    if (tokens_[bracket].is('{'))
      return before.is('!') || before.is("type");
    return tokens_[bracket].is('[') && !is_taken_[bracket] && !is_taken_[bracket - 1];
  }

  size_t typed_value_end(size_t place) const {
    return value_end(tokens_, type_end(tokens_, place));
  }

  /// `place` itself if no modifier starts there.
  size_t modifier_end(size_t place) const {
    const IrToken& token = tokens_[place];
    const IrToken& before = at(place - 1);
    const IrToken& next = at(place + 1);
    if (before.kind == Token::label)
      return place; // the value of a field
    switch (token.kind) {
    case Token::attribute_group:
      return next.is('=') ? place : place + 1;
    case Token::metadata:
      return !is_numbered(token) && next.text.starts_with('!') ? value_end(tokens_, place + 1)
                                                               : place;
    case Token::string:
      return before.is('!') || next.is('(') ? place : next.is('=') ? place + 3 : place + 1;
    case Token::word:
      if (token.is("personality") || token.is("prefix") || token.is("prologue") ||
          token.is("catch") || token.is("filter"))
        return typed_value_end(place + 1);
      if (next.is('(') || next.is('='))
        return group_end(tokens_, next.is('=') ? place + 2 : place + 1);
      return next.kind == Token::number ||
                     (next.kind == Token::string && statement_.read.kind != Kind::attributes &&
                      !at(place + 2).is('='))
                 ? place + 2
                 : place + 1;
    default:
      return token.is('[') && next.kind == Token::string ? group_end(tokens_, place) : place;
    }
  }

  const Lexed& statement_;
  IrTokens tokens_;
  std::vector<bool> is_taken_; ///< so that it starts no modifier
  std::vector<Phrase> phrases_;
};

} // namespace

std::vector<Phrase> phrases_of(const Lexed& statement) { return PhraseFinder(statement).find(); }

std::string zero_of(std::string_view type) {
  constexpr std::string_view short_floats[] = {"half", "bfloat", "float", "double"};
  if (type.starts_with("ptr") || type.ends_with('*'))
    return "null";
  if (type.starts_with('i'))
    return type == "i1" ? "false" : "0";
  if (type == "token")
    return "none";
  return is_one_of(type, short_floats) ? "0.0" : "zeroinitializer";
}

} // namespace irscan::edit
