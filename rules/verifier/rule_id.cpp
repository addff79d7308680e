// An id is a message in lower case with dashes, less the parts that vary from one module to the
// next. In the parser's messages those are quotations and numbers: "use of undefined value '%x'"
// gives parser/use-of-undefined-value. The verifier mostly quotes fixed words, such as an
// attribute's name, so all its words are kept. Messages for which either rule is wrong are listed
// as templates.
#include "rules/verifier/rule_id.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <span>

namespace irscan {
namespace {

// Each * stands for text that varies.
constexpr std::string_view parser_templates[] = {
    "unknown allockind *",
    "invalid array element type: *",
    "array element #* is not of type *",
    "vector element #* is not of type *",
    "atomicrmw * operand must be an integer",
    "atomicrmw * operand must be a floating point type",
    "atomicrmw * operand must be an integer, floating point, or pointer type",
    "target extension type * should have *",
    "Value referenced by initializer is an unsupported constant expression of type *",
    "Invalid summary version *",
};

constexpr std::string_view verifier_templates[] = {
    "Attribute '*' should have an Argument",
    "Attribute '*' does not apply to parameters",
    "Attribute '*' does not apply to function return values",
    "Attribute '*' does not apply to functions!",
    "Attribute '*' applied to incompatible type!",
    "\"*\" takes an unsigned integer: *",
    "invalid value for '*' attribute: *",
    "invalid name for a VFABI variant: *",
    "'allocsize' * argument is out of bounds",
    "'allocsize' * argument must refer to an integer parameter",
    "Incorrect alignment of * to called function!",
    "invalid * member",
    "members of * must be named",
    "Global @* has illegal target extension type",
    "Basic Block in function '*' does not have terminator!",
    "immarg value * out of range *",
    "Intrinsic name not mangled correctly for type arguments! Should be: *",
    "inalloca attribute not allowed in *",
    "inreg attribute not allowed in *",
    "swifterror attribute not allowed in *",
    "preallocated attribute not allowed in *",
    "byref attribute not allowed in *",
    "cannot guarantee * tail call for varargs function",
    "atomicrmw * operand must have integer type!",
    "atomicrmw * operand must have integer or floating point type!",
    "atomicrmw * operand must have floating-point or fixed vector of floating-point type!",
    "*: argument must be floating-point or vector of floating-points, and result must be *",
    "*: argument and result disagree on vector use",
    "*: argument must be same length as result",
    "ignoring debug info with an invalid version (*",
};

/// An apostrophe, as in "doesn't", opens no quotation.
bool opens_quotation(std::string_view text, size_t at) {
  return (text[at] == '\'' || text[at] == '"') && (at == 0 || !llvm::isAlnum(text[at - 1]));
}

/// Where the quotation that opens at `at` ends. Names may hold quotes and apostrophes themselves.
size_t end_of_quotation(std::string_view text, size_t at) {
  for (size_t end = at + 1; end < text.size(); ++end)
    if (text[end] == text[at] && (end + 1 == text.size() || !llvm::isAlnum(text[end + 1])))
      return end;
  return text.size();
}

std::string_view name_of_punctuation(std::string_view token) {
  constexpr std::pair<std::string_view, std::string_view> names[] = {
      {"(", "left paren"},      {")", "right paren"}, {"[", "left bracket"}, {"]", "right bracket"},
      {"{", "left brace"},      {"}", "right brace"}, {"<", "less than"},    {">", "greater than"},
      {",", "comma"},           {":", "colon"},       {"=", "equals"},       {"...", "ellipsis"},
      {"!", "exclamation mark"}};
  for (const auto& [punctuation, name] : names)
    if (token == punctuation)
      return name;
  return token;
}

std::string fixed_words_of_parser(std::string_view message) {
  // These quote the token that should have come, which is fixed.
  const bool quotes_tokens = message.starts_with("expected ") || message.starts_with("Expected ") ||
                             message.starts_with("missing '") || message.starts_with("missing one");
  std::string fixed;
  for (size_t at = 0; at < message.size(); ++at) {
    if (opens_quotation(message, at)) {
      const size_t end = end_of_quotation(message, at);
      if (quotes_tokens)
        fixed += name_of_punctuation(message.substr(at + 1, end - at - 1));
      at = end;
    } else if (llvm::isDigit(message[at]) && (at == 0 || !llvm::isAlnum(message[at - 1]))) {
      const size_t end = std::min(message.find_first_not_of("0123456789", at), message.size());
      if (message.substr(end).starts_with("-bit"))
        fixed += message.substr(at, end - at);
      at = end - 1;
    } else {
      fixed += message[at];
    }
  }
  return fixed;
}

void append_words(std::string& id, std::string_view text) {
  const size_t start = id.size();
  bool word_ended = false;
  for (const char c : text) {
    if (llvm::isAlnum(c)) {
      if (word_ended && id.size() > start)
        id += '-';
      id += llvm::toLower(c);
      word_ended = false;
    } else if (c != '\'') {
      word_ended = true;
    }
  }
  if (id.size() == start)
    id += "error";
}

} // namespace

bool fits_template(std::string_view message, std::string_view pattern, std::string_view gap) {
  size_t fixed = pattern.find(gap);
  if (fixed == pattern.npos)
    return message == pattern;
  if (!message.starts_with(pattern.substr(0, fixed)))
    return false;
  for (; fixed != pattern.npos; fixed = pattern.find(gap)) {
    const size_t found = message.find(pattern.substr(0, fixed));
    if (found == message.npos)
      return false;
    message.remove_prefix(found + fixed);
    pattern.remove_prefix(fixed + gap.size());
  }
  return message.ends_with(pattern);
}

std::string rule_id(Stage stage, std::string_view message) {
  message = message.substr(0, message.find(" (Producer: "));
  if (stage == Stage::passes) {
    std::string id = "passes/";
    append_words(id, fixed_words_of_parser(message.substr(0, message.find('\n'))));
    return id;
  }
  const bool is_parser = stage == Stage::parser;
  const auto templates = is_parser ? std::span<const std::string_view>(parser_templates)
                                   : std::span<const std::string_view>(verifier_templates);
  const auto fitting = std::ranges::find_if(
      templates, [&](std::string_view pattern) { return fits_template(message, pattern, "*"); });

  std::string id = is_parser ? "parser/" : "verifier/";
  if (fitting != templates.end())
    append_words(id, *fitting);
  else if (is_parser)
    append_words(id, fixed_words_of_parser(message));
  else
    append_words(id, message);
  return id;
}

bool names_rule(std::string_view typed, std::string_view id) {
  return typed == id || typed == id.substr(id.find('/') + 1);
}

} // namespace irscan
