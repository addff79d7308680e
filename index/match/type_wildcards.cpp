// A pattern is the type's text without blanks, with a control character for each wildcard. LLVM
// prints no such character, and a wildcard has only one place to end, so nothing backtracks.
#include "index/match/type_wildcards.h"

#include "index/lex/ir_tokens.h"
#include "support/text.h"

namespace irscan {
namespace {

constexpr char any_number = '\1';
constexpr char any_type = '\2';

/// The size of the type that `text` starts with, which ends at a comma or a closing bracket.
size_t size_of_first_type(std::string_view text) {
  IrLexer lexer(text);
  size_t depth = 0;
  while (const IrToken token = lexer.next()) {
    if (depth == 0 && (token.is(',') || closes_bracket(token)))
      return Span::of(token.text, text).begin;
    depth += opens_bracket(token) ? 1 : 0;
    depth -= closes_bracket(token) ? 1 : 0;
  }
  return text.size();
}

} // namespace

std::optional<TypeWildcards> find_type_wildcards(std::string_view written) {
  std::vector<IrToken> tokens;
  IrLexer lexer(written);
  while (const IrToken token = lexer.next_code())
    tokens.push_back(token);
  TypeWildcards found;
  bool has_wildcard = false;
  for (size_t place = 0; place < tokens.size(); ++place) {
    const IrToken& before = token_at(tokens, place - 1);
    const bool is_width = before.is("i");
    if (!tokens[place].is('*') ||
        (before && !is_width && !opens_bracket(before) && !before.is(',') && !before.is("x"))) {
      std::ranges::remove_copy(tokens[place].text, std::back_inserter(found.pattern), ' ');
      found.example.append(" ").append(tokens[place].text);
      continue;
    }
    has_wildcard = true;
    const bool is_number = is_width || token_at(tokens, place + 1).is("x") ||
                           token_at(tokens, place - 2).is("addrspace");
    found.pattern += is_number ? any_number : any_type;
    found.example += is_width ? "8" : is_number ? " 1" : " i8";
  }
  return has_wildcard ? std::optional(found) : std::nullopt;
}

bool matches_type_wildcards(std::string_view pattern, std::string_view type) {
  for (const char wanted : pattern) {
    type = trim_start(type);
    const size_t size = wanted == any_number ? ascii::run_end(type, 0, ascii::is_digit)
                        : wanted == any_type ? size_of_first_type(type)
                                             : size_t{type.starts_with(wanted)};
    if (size == 0)
      return false;
    type.remove_prefix(size);
  }
  return type.empty();
}

} // namespace irscan
