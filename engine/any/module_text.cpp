#include "engine/any/module_text.h"

#include "index/lex/ir_lexer.h"
#include "support/lines.h"
#include "support/text.h"

#include <algorithm>

namespace irscan::any {
namespace {

std::string unescaped(const IrToken& string) {
  // A string has the same escapes as a name in quotes.
  return IrToken{"%" + std::string(string.text), IrToken::Kind::local}.name();
}

/// Takes the rest of a summary entry such as `^0 = flags: 8` or `^1 = gv: (name: "f")`. False if
/// it has another form, or holds what only a module can.
bool skip_summary_entry(IrLexer& lexer) {
  using Kind = IrToken::Kind;
  if (!lexer.next_code().is('=') || lexer.next_code().kind != Kind::label)
    return false;
  IrToken token = lexer.next_code();
  if (!token.is('('))
    return token.kind == Kind::number;
  for (int depth = 1; depth > 0; depth += int{token.is('(')} - int{token.is(')')})
    if (token = lexer.next_code(); !token || token.kind == Kind::global ||
                                   token.kind == Kind::local || token.is('{') || token.is('='))
      return false;
  return true;
}

} // namespace

TargetLines read_target_lines(std::string_view text) {
  TargetLines lines;
  IrLexer lexer(text);
  while (true) {
    IrToken subject = lexer.next_code();
    if (subject.is("target"))
      subject = lexer.next_code();
    else if (!subject.is("source_filename"))
      return lines;
    const IrToken equals = lexer.next_code();
    const IrToken value = lexer.next_code();
    if (!equals.is('=') || value.kind != IrToken::Kind::string)
      return lines;
    lines.end = Span::of(value.text, text).end;
    if (!subject.is("source_filename"))
      (subject.is("triple") ? lines.triple : lines.layout) = unescaped(value);
  }
}

// The parser could skip a summary by itself, but then refuses some valid ones and all labels after
// them. So each entry becomes an empty list of metadata and blanks. Nothing else moves, and like
// the entry, that list is an error anywhere but at the top level.
std::optional<std::string> without_summary(std::string_view text, const Reading& reading) {
  if (reading.reader != Reader::llvm_as || text.find('^') == text.npos)
    return std::nullopt;
  constexpr std::string_view stand_in = "!s=!{}";
  std::optional<std::string> rest;
  IrLexer lexer(text);
  while (const IrToken token = lexer.next_code()) {
    if (token.kind != IrToken::Kind::summary)
      continue;
    if (!rest)
      rest = text;
    const size_t begin = Span::of(token.text, text).begin;
    if (!skip_summary_entry(lexer) || text.substr(begin, stand_in.size()).find('\n') != text.npos)
      continue;
    std::replace_if(
        rest->begin() + begin, rest->begin() + lexer.offset(), [](char c) { return c != '\n'; },
        ' ');
    rest->replace(begin, stand_in.size(), stand_in);
  }
  return rest;
}

std::string without_debug_info_version(std::string_view text) {
  std::string edited(text);
  for (size_t at = 0; (at = find_text(text, "!\"Debug Info Version\"", at)) != text.npos; ++at)
    edited[at + 2] = 'd';
  return edited;
}

} // namespace irscan::any
