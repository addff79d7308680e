// There is no grammar for each instruction. Two functions find where a type and where a value ends,
// and the rest is built from them: in most instructions, an operand is a value that follows a type.
// Calls and phis have readers of their own. Whatever is not understood is stepped over, so old IR,
// broken IR and the patterns of CHECK lines can all be read.
//
// A "place" is an index into the statement's tokens.
#include "index/lex/ir_syntax.h"

#include "index/lex/ir_tokens.h"
#include "support/characters.h"
#include "support/text.h"

#include <algorithm>

namespace irscan {
namespace {

using Token = IrToken::Kind;
using Kind = IrStatement::Kind;
using Form = Opcode::Form;

bool is_primitive_type(std::string_view word) {
  constexpr std::string_view names[] = {"ptr",      "void",      "float",    "double", "label",
                                        "half",     "bfloat",    "metadata", "token",  "fp128",
                                        "x86_fp80", "ppc_fp128", "x86_mmx",  "x86_amx"};
  if ((word[0] == 'i' || word[0] == 'b') && word.size() > 1 && ascii::is_digit(word[1]))
    return ascii::run_end(word, 1, ascii::is_digit) == word.size();
  return is_one_of(word, names);
}

/// Each function returns the place after what it read, or `failed`.
class TypeReader {
public:
  static constexpr size_t failed = 0;

  explicit TypeReader(IrTokens tokens) : tokens_(tokens) {}

  size_t read_type(size_t place, size_t depth) const {
    size_t end = depth < max_type_depth ? read_base(place, depth + 1) : failed;
    while (end != failed) {
      // `i8*`, `ptr addrspace(1)`, `i8 addrspace(1)*` and `i8 (i32)` each extend the type before.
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
      return place + 2; // `i{{32|64}}`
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

  /// Reads the `4 x i32>` of a vector or an array.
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

bool is_constant_word(const IrToken& token) {
  return token.is("poison") || token.is("undef") || token.is("null") || token.is("true") ||
         token.is("false") || token.is("zeroinitializer") || token.is("none");
}

/// For a value that starts with a word: `null`, `c"text"`, or `getelementptr inbounds (...)`.
size_t word_value_end(IrTokens tokens, size_t place) {
  const IrToken& word = tokens[place];
  const IrToken& next = token_at(tokens, place + 1);
  if (is_constant_word(word))
    return place + 1;
  if ((word.is("c") && next.kind == Token::string) ||
      ((word.is("dso_local_equivalent") || word.is("no_cfi")) && next))
    return place + 2;
  if (!find_opcode(word.text) && !word.is("splat") && !word.is("blockaddress") &&
      !word.is("ptrauth"))
    return place;
  size_t end = place + 1;
  while (token_at(tokens, end).kind == Token::word && is_expression_flag(tokens[end].text))
    end = tokens[end].is("inrange") ? group_end(tokens, end + 1) : end + 1;
  return token_at(tokens, end).is('(') ? group_end(tokens, end) : place;
}

/// An argument is a type, attributes and a value: `ptr noundef %p`. In `metadata i32 %x` the inner
/// type counts, and a debug record's `!12` has none.
IrOperand read_argument(IrTokens tokens) {
  size_t first = 0;
  if (tokens[0].is("metadata") && type_end(tokens, 1) > 1 && tokens.size() > 2)
    first = 1;
  const size_t type = tokens.size() == 1 ? 0 : type_end(tokens, first);
  IrOperand argument{tokens.subspan(first, type - first), {}};
  // The value comes last; `align 4` and `{{.*}}` before it only look like one.
  for (size_t place = type; place < tokens.size();) {
    const size_t end = value_end(tokens, place);
    if (end > place)
      argument.value = tokens.subspan(place, end - place);
    place = end > place ? end : group_end(tokens, place);
  }
  return argument;
}

void add_arguments(IrTokens list, std::vector<IrOperand>& operands) {
  for_each_element(list, [&](IrTokens element) {
    if (const IrOperand argument = read_argument(element); !argument.value.empty())
      operands.push_back(argument);
  });
}

/// The place of the parenthesis that opens a call's arguments, or the number of tokens.
size_t find_arguments(const IrStatement& call) {
  const IrTokens tokens = call.tokens;
  size_t found = tokens.size();
  for (size_t place = call.opcode_place + 1; place < tokens.size();
       place = group_end(tokens, place)) {
    const IrToken& before = tokens[place - 1];
    if (tokens[place].kind == Token::global)
      found = tokens.size(); // what came before was part of the type
    else if (tokens[place].is('(') &&
             (before.kind == Token::global || before.kind == Token::local ||
              before.kind == Token::string || before.kind == Token::pattern || before.is(')') ||
              is_constant_word(before)))
      found = place;
  }
  return found;
}

/// Reads on from `place`, taking each value that follows a type.
void add_typed_operands(IrTokens tokens, size_t place, Form form,
                        std::vector<IrOperand>& operands) {
  while (place < tokens.size()) {
    const IrToken& token = tokens[place];
    if (token.kind == Token::metadata)
      return; // the attachments
    const IrToken& before = tokens[place - 1];
    const bool is_pad = before.is("within") || before.is("from"); // `%pad [...]` is no typed array
    const size_t type = is_pad ? place : type_end(tokens, place);
    const size_t typed_value = type > place ? value_end(tokens, type) : type;
    const bool may_be_bare = is_pad || (form == Form::bare && before.is(',') && !operands.empty());
    if (typed_value > type) {
      operands.push_back(
          {tokens.subspan(place, type - place), tokens.subspan(type, typed_value - type)});
      place = typed_value;
    } else if (const size_t value = may_be_bare ? value_end(tokens, place) : place; value > place) {
      operands.push_back({{}, tokens.subspan(place, value - place)});
      place = value;
    } else {
      place = std::max(type, place + 1);
    }
  }
}

/// Calls `visit` with the type and the contents of each `[value, block]` of a phi.
template <class Visitor>
void for_each_incoming(const IrStatement& phi, const Visitor& visit) {
  const IrTokens tokens = phi.tokens;
  size_t place = phi.opcode_place + 1;
  while (token_at(tokens, place).kind == Token::word && type_end(tokens, place) == place)
    ++place;
  const IrTokens type = tokens.subspan(place, type_end(tokens, place) - place);
  for (place += type.size(); place < tokens.size(); place = group_end(tokens, place))
    if (tokens[place].is('['))
      visit(type, enclosed_by(tokens, place));
}

/// Marks the locals that end an element of the list that opens at `bracket`.
void mark_last_of_each(IrTokens tokens, size_t bracket, std::vector<bool>& is_value) {
  for_each_element(enclosed_by(tokens, bracket), [&](IrTokens element) {
    if (element.back().kind == Token::local && element.size() > 1)
      is_value[&element.back() - tokens.data()] = true;
  });
}

} // namespace

std::string_view text_of(IrTokens tokens) {
  return {tokens.front().text.begin(), tokens.back().text.end()};
}

size_t type_end(IrTokens tokens, size_t place) {
  return std::max(place, TypeReader(tokens).read_type(place, 0));
}

size_t value_end(IrTokens tokens, size_t place) {
  const IrToken& first = token_at(tokens, place);
  switch (first.kind) {
  case Token::local:
  case Token::global:
  case Token::number:
  case Token::pattern:
    return place + 1;
  case Token::metadata:
    return token_at(tokens, place + 1).is('(') ? group_end(tokens, place + 1) : place + 1;
  case Token::word:
    return word_value_end(tokens, place);
  default:
    if (first.is('!'))
      return group_end(tokens, place + 1);
    return opens_bracket(first) && !first.is('(') ? group_end(tokens, place) : place;
  }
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
  // `ret i32 0` and `call @f` show a type or a global, which `ret` in assembly or prose does not.
  auto is_sign_of_ir = [](const IrToken& token) {
    // In assembly, `call f@PLT` has no blank before its `@`.
    const char before = token.text.data()[-1];
    return (token.kind == Token::global && !ascii::is_word(before)) ||
           (token.kind == Token::word && is_primitive_type(token.text));
  };
  // `add nsw {{.*}}` and a lone `ret` show nothing against being IR.
  auto is_neutral = [](const IrToken& token) {
    return token.kind == Token::pattern ||
           (token.kind == Token::word && is_expression_flag(token.text));
  };
  return std::ranges::any_of(rest, is_sign_of_ir) || std::ranges::all_of(rest, is_neutral);
}

std::vector<IrOperand> operands_of(const IrStatement& statement) {
  std::vector<IrOperand> operands;
  const IrTokens tokens = statement.tokens;
  if (statement.kind == Kind::debug_record && tokens.size() > 1)
    add_arguments(enclosed_by(tokens, 1), operands);
  if (statement.kind != Kind::instruction)
    return operands;
  const Form form = statement.opcode->form;
  if (form == Form::phi) {
    for_each_incoming(statement, [&](IrTokens type, IrTokens pair) {
      if (const size_t end = value_end(pair, 0); end > 0)
        operands.push_back({type, pair.first(end)});
    });
  } else if (form != Form::call) {
    add_typed_operands(tokens, statement.opcode_place + 1, form, operands);
  } else if (size_t place = find_arguments(statement); place < tokens.size()) {
    add_arguments(enclosed_by(tokens, place), operands);
    // Then come attributes, operand bundles, and the blocks of an invoke.
    while (place < tokens.size() && !tokens[place].is('[') && !tokens[place].is("to"))
      place = group_end(tokens, place);
    add_typed_operands(tokens, place, form, operands);
  }
  return operands;
}

const IrToken* callee_of(const IrStatement& statement) {
  if (statement.kind != Kind::instruction || statement.opcode->form != Form::call)
    return nullptr;
  const IrTokens tokens = statement.tokens;
  if (const size_t arguments = find_arguments(statement); arguments < tokens.size()) {
    const IrToken& callee = tokens[arguments - 1];
    if (callee.kind != Token::pattern)
      return callee.kind == Token::global || callee.kind == Token::local ? &callee : nullptr;
  }
  // A CHECK line may stop short of the arguments.
  const auto name = std::ranges::find(tokens, Token::global, &IrToken::kind);
  return name == tokens.end() ? nullptr : &*name;
}

std::vector<bool> find_local_values(const IrStatement& statement) {
  const IrTokens tokens = statement.tokens;
  std::vector<bool> is_value(tokens.size());
  auto mark = [&](const IrToken* token) {
    if (token && token->kind == Token::local)
      is_value[token - tokens.data()] = true;
  };
  if (statement.kind == Kind::instruction)
    mark(statement.defined());
  mark(callee_of(statement));
  for (const IrOperand& operand : operands_of(statement))
    mark(operand.value.data());
  if (statement.opcode && statement.opcode->form == Form::phi)
    for_each_incoming(statement,
                      [&](IrTokens, IrTokens pair) { mark(&token_at(pair, pair.size() - 1)); });
  if (statement.kind == Kind::define || statement.kind == Kind::declare)
    if (const IrToken* name = statement.defined(); name && name != &tokens.back())
      mark_last_of_each(tokens, name - tokens.data() + 1, is_value);
  if (tokens[0].is("uselistorder"))
    mark(&token_at(tokens, type_end(tokens, 1)));
  for (size_t place = 0, list_end = 0; place < tokens.size(); ++place) {
    if (tokens[place].is("blockaddress"))
      mark(&token_at(tokens, place + 4));
    else if (tokens[place].is("uselistorder_bb"))
      mark(&token_at(tokens, place + 3));
    // Until 2014, `metadata !{i32 %x}` held a value as `!DIArgList(i32 %x)` does now.
    else if (place >= list_end && (tokens[place].text == "!DIArgList" || tokens[place].is('!')) &&
             opens_bracket(token_at(tokens, place + 1))) {
      mark_last_of_each(tokens, place + 1, is_value);
      list_end = group_end(tokens, place + 1);
    }
  }
  return is_value;
}

} // namespace irscan
