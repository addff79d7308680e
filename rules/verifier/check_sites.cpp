// The source is lexed, not compiled. A call of Check, CheckFailed or the like is a site. Its
// message is the string literals of its message argument, with a gap for whatever else is added to
// them, so `Check(C, "invalid " + GV.getName() + " member")` has the message "invalid … member".
#include "rules/verifier/check_sites.h"

#include "index/lex/c_source.h"
#include "rules/verifier/case_labels.h"
#include "support/characters.h"
#include "support/lines.h"

#include <algorithm>
#include <optional>
#include <span>

namespace irscan {
namespace {

using Tokens = std::span<const CToken>;

/// No check is nearly as long, and the limit keeps unclosed brackets cheap.
constexpr size_t most_tokens_in_check = 1000;

/// Which argument is the message: the first of `CheckFailed`, and the second of `Check`, `CheckDI`,
/// `AssertTBAA`, `Assert2` and so on.
std::optional<size_t> message_argument_of(std::string_view name) {
  if (name.ends_with("CheckFailed"))
    return 0;
  for (const std::string_view stem : {"Check", "Assert"})
    if (name.starts_with(stem) && std::ranges::none_of(name.substr(stem.size()), ascii::is_lower))
      return 1;
  return std::nullopt;
}

int depth_change(const CToken& token) {
  if (token.is("(") || token.is("[") || token.is("{"))
    return 1;
  return token.is(")") || token.is("]") || token.is("}") ? -1 : 0;
}

/// The number of tokens before the first that closes a bracket opened before them, or that is
/// `stop` outside any brackets.
size_t length_of_group(Tokens tokens, std::string_view stop = {}) {
  int depth = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    depth += depth_change(tokens[i]);
    if (depth < 0 || (depth == 0 && tokens[i].is(stop)))
      return i;
  }
  return tokens.size();
}

Tokens argument_of(Tokens arguments, size_t number) {
  for (; number > 0; --number)
    arguments = arguments.subspan(std::min(length_of_group(arguments, ",") + 1, arguments.size()));
  return arguments.first(length_of_group(arguments, ","));
}

void append_literal(std::string& message, std::string_view literal) {
  literal.remove_prefix(literal.find('"') + 1);
  for (size_t i = 0; i + 1 < literal.size(); ++i) {
    const bool is_escape = literal[i] == '\\';
    const char c = literal[is_escape ? ++i : i];
    message += is_escape && (c == 'n' || c == 't') ? ' ' : c;
  }
}

/// Keeps the literals of a sum such as `Twine("invalid ") + GV.getName() + " member"`.
std::string message_of(Tokens tokens) {
  std::string message;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const CToken& token = tokens[i];
    if (token.kind == CToken::Kind::string) {
      append_literal(message, token.text);
    } else if (!token.is("+") && !token.is("(") && !token.is(")") && !token.is("Twine") &&
               !token.is("llvm") && !token.is("::")) {
      if (!message.ends_with(message_gap))
        message += message_gap;
      // Literals in a call's arguments, or in the arms of a choice, need not reach the message.
      const bool is_call = token.is_identifier() && i + 1 < tokens.size() && tokens[i + 1].is("(");
      i += is_call ? 1 : 0;
      if (is_call || token.is("?"))
        i += length_of_group(tokens.subspan(i + 1));
    }
  }
  message.erase(message.find_last_not_of(' ') + 1);
  return message;
}

std::string code_of(std::string_view source, const CToken& first, const CToken& last) {
  size_t begin = Span::of(first.text, source).begin;
  while (begin > 0 && ascii::is_blank(source[begin - 1]))
    --begin;
  std::string code(Span{begin, Span::of(last.text, source).end}.in(source));
  std::erase(code, '\r');
  return code;
}

/// Reads the check that `tokens` start with, if they do. Its line and context are left to fill in.
std::optional<CheckSite> read_site(std::string_view source, Tokens tokens) {
  const std::optional<size_t> number = message_argument_of(tokens.front().text);
  if (!number || tokens.size() < 2 || !tokens[1].is("("))
    return std::nullopt;
  const Tokens rest = tokens.subspan(2, std::min(tokens.size() - 2, most_tokens_in_check));
  const size_t length = length_of_group(rest);
  std::string message = message_of(argument_of(rest.first(length), *number));
  // `CheckFailed(Message)`, and a call within `#define Check`, only pass another check's message
  // on.
  const bool only_forwards = message == message_gap && (number == 0 || tokens.front().in_directive);
  if (length == rest.size() || message.empty() || only_forwards)
    return std::nullopt;
  return CheckSite{.message = std::move(message),
                   .code = code_of(source, tokens.front(), rest[length])};
}

const CFunction* function_around(const CToken& token, const CSource& source,
                                 const std::vector<CFunction>& functions) {
  const auto after =
      std::ranges::upper_bound(functions, token.text.data(), {},
                               [&](const CFunction& f) { return source[f.body].text.data(); });
  if (after == functions.begin())
    return nullptr;
  const CToken& last = source[after[-1].end];
  return !last || token.text.data() < last.text.data() ? &after[-1] : nullptr;
}

} // namespace

std::vector<CheckSite> read_check_sites(std::string_view text, IntrinsicNames intrinsics) {
  const CSource source(text);
  const std::vector<CFunction> functions = source.functions();
  LineCounter lines(text);
  CaseLabels labels(source, intrinsics);
  std::vector<CheckSite> sites;
  // A few checks stand in macros, which a table of attributes then expands.
  for (const Tokens tokens : {Tokens(source.tokens()), Tokens(source.directive_tokens())})
    for (size_t place = 0; place < tokens.size(); ++place) {
      const CToken& token = tokens[place];
      if (!token.in_directive)
        labels.advance_to(place);
      std::optional<CheckSite> site = read_site(text, tokens.subspan(place));
      if (!site)
        continue;
      site->line = lines.line_at(Span::of(token.text, text).begin);
      if (!token.in_directive)
        site->cases = labels.current();
      if (const CFunction* function = function_around(token, source, functions)) {
        site->function = function->qualified_name;
        site->family = family_of_function(site->function).value_or(Family::other);
      }
      if (site->family == Family::other && token.text.ends_with("DI"))
        site->family = Family::debug_info;
      sites.push_back(std::move(*site));
    }
  std::ranges::stable_sort(sites, {}, &CheckSite::line);
  return sites;
}

} // namespace irscan
