// `read_head` tells a statement's kind from its first tokens. `read_rest` then takes tokens,
// counting brackets, until one starts the next statement: a name before `=`, a label, a top-level
// keyword or an opcode. To skip ahead, the reader goes back from the wanted offset to a line that
// can only start a statement, such as `%x = ` or `define`, and has the lexer jump there.
#include "index/lex/ir_reader.h"

#include "support/characters.h"
#include "support/lines.h"
#include "support/text.h"

#include <algorithm>

namespace irscan {
namespace {

using Token = IrToken::Kind;
using Kind = IrStatement::Kind;

constexpr size_t nowhere = SIZE_MAX;

bool is_opcode_prefix(const IrToken& token) {
  return token.is("tail") || token.is("musttail") || token.is("notail") || token.is("volatile");
}

} // namespace

bool is_sure_start(std::string_view line) {
  line.remove_prefix(ascii::run_end(line, 0, ascii::is_blank));
  if (line.starts_with("define ") || line.starts_with("declare "))
    return true;
  if (line.empty() || !is_one_of(line[0], "%@!^$"))
    return false;
  IrLexer lexer(line);
  const Token first = lexer.next().kind;
  return first != Token::punctuation && first != Token::label && lexer.next().is('=');
}

bool is_expression_flag(std::string_view word) {
  constexpr std::string_view flags[] = {"eq",  "exact", "false", "ne",  "nsw",  "nusw", "nuw",
                                        "oeq", "oge",   "ogt",   "ole", "olt",  "one",  "ord",
                                        "sge", "sgt",   "sle",   "slt", "true", "ueq",  "uge",
                                        "ugt", "ule",   "ult",   "une", "uno"};
  return word[0] == 'i' ? word == "inbounds" || word == "inrange" : is_one_of(word, flags);
}

const IrToken* IrStatement::defined() const {
  switch (kind) {
  case Kind::instruction:
    return opcode_place >= 2 && tokens[1].is('=') ? &tokens[0] : nullptr;
  case Kind::label:
  case Kind::entity:
    return &tokens[0];
  case Kind::attributes:
    return &tokens[1];
  case Kind::define:
  case Kind::declare: {
    const auto name = std::ranges::find(tokens, Token::global, &IrToken::kind);
    return name == tokens.end() ? nullptr : &*name;
  }
  default:
    return nullptr;
  }
}

IrReader::IrReader(std::string_view text, IrDialect dialect)
    : text_(text), dialect_(dialect), lexer_(text, dialect) {}

const IrToken& IrReader::read_up_to(size_t place) {
  while (tokens_.size() <= place)
    tokens_.push_back(lexer_.next_code());
  return tokens_[place];
}

const IrStatement* IrReader::next() {
  tokens_.erase(tokens_.begin(), tokens_.begin() + statement_.tokens.size());
  statement_ = {};
  if (!token(0))
    return nullptr;
  size_t size = read_head();
  if (statement_.kind != Kind::label && statement_.kind != Kind::function_end)
    size = read_rest(size);
  statement_.tokens = {tokens_.data(), size};
  return &statement_;
}

void IrReader::skip_towards(size_t offset) {
  const size_t floor = std::max(lexer_.offset(), searched_to_);
  searched_to_ = std::max(searched_to_, offset);
  if (offset <= floor)
    return;
  for (size_t start = line_start(text_, offset); start > floor;
       start = line_start(text_, start - 1)) {
    if (!is_sure_start(text_.substr(start, next_line_start(text_, start) - start)))
      continue;
    if (IrLexer ahead = lexer_; ahead.skip_to(start)) {
      lexer_ = ahead;
      tokens_.clear();
      statement_ = {};
    } else {
      searched_to_ = next_line_start(text_, offset);
    }
    return;
  }
}

/// Finds the statement's kind, and returns how many tokens that took.
size_t IrReader::read_head() {
  const IrToken first = token(0);
  const bool assigns = is_assignment(0);
  const bool may_be_instruction =
      !assigns || first.kind == Token::local || first.kind == Token::pattern;
  if (size_t place = may_be_instruction ? find_opcode_place(assigns ? 2 : 0) : nowhere;
      place != nowhere) {
    statement_ = {Kind::instruction, {}, find_opcode(token(place).text), place};
    // The `add` of `atomicrmw add` must not be taken for the next instruction.
    if (token(place).is("atomicrmw") && token(place + 1).kind == Token::word)
      place += token(place + 1).is("volatile") && token(place + 2).kind == Token::word ? 2 : 1;
    return place + 1;
  }
  if (assigns)
    statement_.kind = Kind::entity;
  else if (first.kind == Token::label)
    statement_.kind = Kind::label;
  else if (first.kind == Token::debug_record)
    statement_.kind = Kind::debug_record;
  else if (first.is('}'))
    statement_.kind = Kind::function_end;
  else if (first.is("define"))
    statement_.kind = Kind::define;
  else if (first.is("declare"))
    statement_.kind = Kind::declare;
  else if (first.is("attributes") && token(1).kind == Token::attribute_group)
    statement_.kind = Kind::attributes;
  return assigns || statement_.kind == Kind::attributes ? 2 : 1;
}

/// Returns the place after the statement's last token.
size_t IrReader::read_rest(size_t place) {
  bool is_named = false;
  for (size_t depth = 0;; ++place) {
    if (token(place).kind != Token::punctuation) {
      if (starts_statement(place, depth))
        return place;
      is_named |= token(place).kind == Token::global;
      continue;
    }
    const char mark = token(place).text[0];
    if (mark == '{' && depth == 0 && statement_.kind == Kind::define && is_named &&
        opens_body(place))
      return place + 1;
    if (mark == '}' && depth == 0)
      return place;
    if (mark == '(' || mark == '[' || mark == '{')
      ++depth;
    else if ((mark == ')' || mark == ']' || mark == '}') && depth > 0)
      --depth;
  }
}

bool IrReader::starts_statement(size_t place, size_t depth) {
  const bool starts_line = token(place).starts_line;
  switch (token(place).kind) {
  case Token::end:
  case Token::debug_record:
    return true;
  case Token::label:
    return depth == 0;
  case Token::word:
    if (depth > 0 && !starts_line)
      return false;
    // In mid-line, an opcode starts a statement only after another instruction or in a CHECK line.
    // Elsewhere it may be any word, as in prose.
    return starts_top_level(place) ||
           ((starts_line || statement_.kind == Kind::instruction ||
             statement_.kind == Kind::debug_record || dialect_ == IrDialect::check) &&
            find_opcode_place(place) != nowhere);
  default:
    return is_assignment(place);
  }
}

bool IrReader::is_assignment(size_t place) {
  switch (token(place).kind) {
  case Token::local:
  case Token::global:
  case Token::metadata:
  case Token::comdat:
  case Token::summary:
  case Token::pattern:
    return token(place + 1).is('=');
  default:
    return false;
  }
}

bool IrReader::starts_top_level(size_t place) {
  const IrToken word = token(place);
  return word.is("define") || word.is("declare") || word.is("attributes") ||
         word.is("source_filename") || word.is("module") || word.is("uselistorder") ||
         word.is("uselistorder_bb") || (word.is("target") && !token(place + 1).is('('));
}

/// The place of the opcode, if an instruction starts at `place`.
size_t IrReader::find_opcode_place(size_t place) {
  // `load volatile` and `store volatile` were once written the other way round.
  if (is_opcode_prefix(token(place)) || token(place).kind == Token::pattern)
    ++place;
  const bool found = token(place).kind == Token::word && find_opcode(token(place).text) &&
                     !is_constant_expression(place);
  return found ? place : nowhere;
}

/// `add nsw (i32 1, i32 2)` is an operand, not an instruction.
bool IrReader::is_constant_expression(size_t opcode_place) {
  constexpr size_t most_flags = 5;
  size_t place = opcode_place + 1;
  while (place <= opcode_place + most_flags && token(place).kind == Token::word &&
         is_expression_flag(token(place).text))
    ++place;
  return token(place).is('(');
}

/// Whether a `{` in the head of a function opens its body. In
/// `define void @f() prefix {i8} {i8 1} {` only the last does.
bool IrReader::opens_body(size_t brace) {
  const IrToken before = token(brace - 1);
  if (before.is("prefix") || before.is("prologue") || before.is('<') || before.is('!'))
    return false;
  if (!before.is('}') && before.kind != Token::local)
    return true;
  return token(brace + 1).starts_line || starts_statement(brace + 1, 0) ||
         find_opcode_place(brace + 1) != nowhere;
}

} // namespace irscan
