#include "index/lex/ir_tokens.h"
#include "support/characters.h"

#include <algorithm>

namespace irscan {
namespace {

using Token = IrToken::Kind;

bool is_primitive_type(std::string_view word) {
  constexpr std::string_view names[] = {"ptr",      "void",      "float",    "double", "label",
                                        "half",     "bfloat",    "metadata", "token",  "fp128",
                                        "x86_fp80", "ppc_fp128", "x86_mmx",  "x86_amx"};
  if (word[0] == 'i')
    return word.size() > 1 && ascii::run_end(word, 1, ascii::is_digit) == word.size();
  return std::ranges::find(names, word) != std::end(names);
}

/// Each function returns the place after what it read, or `failed`.
class TypeReader {
public:
  static constexpr size_t failed = 0;

  explicit TypeReader(IrTokens tokens) : tokens_(tokens) {}

  size_t read_type(size_t place, size_t depth) const {
    size_t end = depth < max_type_depth ? read_base(place, depth + 1) : failed;
    while (end != failed) {
      size_t longer = failed;
      if (at(end).is('*'))
        longer = end + 1;
      else if (at(end).is("addrspace") && at(end + 1).is('(') && at(end + 3).is(')') &&
               (at(end - 1).is("ptr") || at(end + 4).is('*')))
        longer = end + 4;
      else if (at(end).is('('))
        longer = read_list(end + 1, ')', depth + 1);
      if (longer == failed)
        break;
      end = longer;
    }
    return end;
  }

private:
  const IrToken& at(size_t place) const { return token_at(tokens_, place); }

  size_t read_base(size_t place, size_t depth) const {
    const IrToken& first = at(place);
    if (first.kind == Token::local || first.kind == Token::pattern)
      return place + 1;
    if (first.is("target") && at(place + 1).is('('))
      return group_end(tokens_, place + 1);
    if (first.is("i") && at(place + 1).kind == Token::pattern)
      return place + 2;
    if (first.kind == Token::word)
      return is_primitive_type(first.text) ? place + 1 : failed;
    if (first.is('{'))
      return read_list(place + 1, '}', depth);
    if (first.is('<') && at(place + 1).is('{'))
      return expect(read_list(place + 2, '}', depth), '>');
    if (first.is('<') && at(place + 1).is("vscale"))
      return read_elements(place + 3, '>', depth);
    if (first.is('<') || first.is('['))
      return read_elements(place + 1, first.is('<') ? '>' : ']', depth);
    return failed;
  }

  size_t read_elements(size_t count, char closing, size_t depth) const {
    const bool counted = at(count).kind == Token::number || at(count).kind == Token::pattern;
    return counted && at(count + 1).is("x") ? expect(read_type(count + 2, depth), closing) : failed;
  }

  size_t read_list(size_t place, char closing, size_t depth) const {
    if (at(place).is(closing))
      return place + 1;
    while (true) {
      const size_t end = at(place).text == "..." ? place + 1 : read_type(place, depth);
      if (end == failed || !at(end).is(','))
        return expect(end, closing);
      place = end + 1;
    }
  }

  size_t expect(size_t place, char mark) const {
    return place != failed && at(place).is(mark) ? place + 1 : failed;
  }

  IrTokens tokens_;
};

bool has_blank_between(const IrToken& left, const IrToken& right) {
  if (left.is('{') || right.is('}'))
    return !(left.is('{') && right.is('}'));
  if (right.is('('))
    return !left.is("addrspace") && !left.is("target");
  return !opens_bracket(left) && !closes_bracket(right) && !right.is(',') && !right.is('*') &&
         !left.is("i");
}

} // namespace

std::string_view text_of(IrTokens tokens) {
  return {tokens.front().text.begin(), tokens.back().text.end()};
}

size_t type_end(IrTokens tokens, size_t place) {
  return std::max(place, TypeReader(tokens).read_type(place, 0));
}

std::string spell_type(IrTokens type) {
  std::string spelling;
  for (size_t place = 0; place < type.size(); ++place) {
    if (place > 0 && has_blank_between(type[place - 1], type[place]))
      spelling += ' ';
    spelling += type[place].text;
  }
  return spelling;
}

std::vector<IrTokens> types_of(const IrStatement& statement) {
  std::vector<IrTokens> types;
  if (statement.kind == IrStatement::Kind::other)
    return types;
  const IrTokens tokens = statement.tokens;
  const std::vector<bool> is_value = find_local_values(statement);
  for (size_t place = 0; place < tokens.size();) {
    // `!{}` is metadata, and `{} {}` an empty structure with its value.
    const bool is_node = tokens[place].is('{') && token_at(tokens, place - 1).is('!');
    const bool follows_type = !types.empty() && tokens[place].is('{') &&
                              types.back().data() + types.back().size() == &tokens[place];
    const bool may_be_type =
        !is_value[place] && !is_node && !follows_type && tokens[place].kind != Token::pattern;
    const size_t end = may_be_type ? type_end(tokens, place) : place;
    if (end > place)
      types.push_back(tokens.subspan(place, end - place));
    place = std::max(end, place + 1);
  }
  return types;
}

bool is_plausible_ir(const IrStatement& statement) {
  if (statement.kind != IrStatement::Kind::instruction || statement.defined())
    return true;
  const IrTokens rest = statement.tokens.subspan(statement.opcode_place + 1);
  auto is_telling = [](const IrToken& token) {
    // In assembly, `call f@PLT` has no blank before its `@`.
    const char before = token.text.data()[-1];
    return (token.kind == Token::global && !ascii::is_word(before)) ||
           (token.kind == Token::word && is_primitive_type(token.text));
  };
  auto is_open = [](const IrToken& token) {
    return token.kind == Token::pattern ||
           (token.kind == Token::word && is_expression_flag(token.text));
  };
  return std::ranges::any_of(rest, is_telling) || std::ranges::all_of(rest, is_open);
}

} // namespace irscan
