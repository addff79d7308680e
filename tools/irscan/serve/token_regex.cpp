// OpenGrok tries an expression on each token, and irscan's engine on each line. Once no part of the
// expression can match anything but a token's characters, a boundary at each end makes them agree.
#include "tools/irscan/serve/opengrok_query.h"

#include "support/characters.h"

#include <bitset>

namespace irscan {
namespace {

using Characters = std::bitset<256>;

Characters range(unsigned char first, unsigned char last) {
  Characters set;
  for (unsigned c = first; c <= last; ++c)
    set.set(c);
  return set;
}

char take(std::string_view& rest) {
  if (rest.empty())
    throw QueryError("this regular expression ends too early", {});
  const char c = rest.front();
  rest.remove_prefix(1);
  return c;
}

/// What follows a backslash. Only the characters of tokens matter in the result.
Characters take_escape(std::string_view& rest) {
  switch (const char c = take(rest)) {
  case 'd':
    return range('0', '9');
  case 'D':
    return ~range('0', '9');
  case 'w':
  case 'S':
    return ~Characters();
  case 'W':
  case 's':
    return {};
  default:
    return range(c, c);
  }
}

/// What follows a '['.
Characters take_class(std::string_view& rest, bool any_case) {
  const bool is_negated = rest.starts_with('^');
  rest.remove_prefix(is_negated ? 1 : 0);
  Characters set;
  for (char c = take(rest); c != ']'; c = take(rest)) {
    if (c == '\\') {
      set |= take_escape(rest);
    } else if (rest.starts_with('-') && !rest.starts_with("-]")) {
      take(rest);
      set |= range(c, take(rest));
    } else {
      set |= range(c, c);
    }
  }
  for (char letter = 'a'; any_case && letter <= 'z'; ++letter) {
    const char capital = char(letter - 'a' + 'A');
    set[letter] = set[capital] = set[letter] || set[capital];
  }
  return is_negated ? ~set : set;
}

std::string token_class(const Characters& set) {
  std::string members;
  bool has_all = true;
  for (char c = '0'; c <= 'z'; ++c) {
    if (ascii::is_word(c) && set[c])
      members += c;
    has_all &= !ascii::is_word(c) || set[c];
  }
  if (has_all || members.empty())
    return has_all ? "\\w" : "[^\\s\\S]";
  return members.size() == 1 ? members : '[' + members + ']';
}

} // namespace

std::string token_regex(std::string_view pattern, bool any_case) {
  if (pattern.empty())
    throw QueryError("this regular expression is empty", {});
  std::string regex = any_case ? "(?i)\\b(?:" : "\\b(?:";
  int depth = 0;
  while (!pattern.empty()) {
    const char c = take(pattern);
    depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    if (depth < 0)
      throw QueryError("a ')' in this regular expression closes nothing", {});
    if (c == '{')
      for (regex += c; regex.back() != '}';)
        regex += take(pattern);
    else if (std::string_view("()|*+?").find(c) != std::string_view::npos)
      regex += c;
    else
      regex += token_class(c == '.'    ? ~Characters()
                           : c == '\\' ? take_escape(pattern)
                           : c == '['  ? take_class(pattern, any_case)
                                       : range(c, c));
  }
  return regex + ")\\b";
}

} // namespace irscan
