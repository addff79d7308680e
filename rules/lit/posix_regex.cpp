// RE2 does not read POSIX's basic syntax, so a pattern is translated one character at a time. In
// basic syntax `\(`, `\{`, `\|`, `\+` and `\?` are operators and the bare characters are text; in
// extended syntax it is the other way round. A pattern without operators, as most are, never
// reaches RE2 and is searched for as plain text.
#include "rules/lit/posix_regex.h"

#include "support/characters.h"
#include "support/text.h"

#include <re2/re2.h>

#include <array>

namespace irscan {
namespace {

/// An extended expression that matches just `text`.
std::string quote_regex(std::string_view text) {
  std::string quoted;
  for (const char c : text) {
    if (is_one_of(c, "\\.[]*^$(){}|+?"))
      quoted += '\\';
    quoted += c;
  }
  return quoted;
}

struct Translation {
  std::string regex; ///< in RE2's syntax
  std::string literal;
  bool has_operator = false;
  bool is_faithful = true; ///< RE2 takes it to mean what sed does

  void add_literal(char c) {
    regex += quote_regex({&c, 1});
    literal += c;
  }
  void add_operator(std::string_view text) {
    regex += text;
    has_operator = true;
  }
};

/// Consumes what follows the `[` of a set, in which a backslash stands for itself, but in `\t` and
/// `\n`.
std::string take_set(std::string_view& pattern) {
  std::string set = consume(pattern, "^") ? "[^" : "[";
  if (consume(pattern, "]"))
    set += "\\]";
  while (!pattern.empty()) {
    if (consume(pattern, "]"))
      return set + ']';
    if (pattern.starts_with("[:")) {
      set += take_until(pattern, ']');
      set += ']';
      continue;
    }
    if (is_one_of(pattern.front(), "\\[") && !pattern.starts_with("\\t") &&
        !pattern.starts_with("\\n"))
      set += '\\';
    set += pattern.front();
    pattern.remove_prefix(1);
  }
  return set;
}

bool is_word_character(std::string_view text, size_t at) {
  constexpr auto word_characters = ascii::Set::alphanumeric_and("_");
  return at < text.size() && word_characters(text[at]);
}

/// Whether what follows a `{` starts as `2}` and `2,5}` do.
bool starts_count(std::string_view text) { return !text.empty() && ascii::is_digit(text.front()); }

Translation translate(std::string_view pattern, bool is_basic) {
  constexpr std::string_view escaped_if_basic = "(){}|+?";
  Translation out;
  bool at_start = true; // of the expression, a group or an alternative
  bool follows_repeat = false;
  while (!pattern.empty()) {
    const bool is_escaped = pattern.size() > 1 && consume(pattern, "\\");
    const char c = pattern.front();
    pattern.remove_prefix(1);
    const bool at_end = pattern.empty() || pattern.starts_with("\\)") || pattern.starts_with("\\|");
    // The `*` of `*a` is text, and so in basic syntax are the `^` of `a^b` and the `$` of `a$b`.
    const bool is_operator = is_one_of(c, escaped_if_basic)
                                 ? is_escaped == is_basic
                                 : !is_escaped && (c == '.' || (c == '*' && !at_start) ||
                                                   (c == '^' && (at_start || !is_basic)) ||
                                                   (c == '$' && (at_end || !is_basic)));
    // To RE2 `a+?` is lazy, `(?i)` sets a flag and `a{,2}` is text. It has only `\b` for `\<` and
    // `\>`, which is the same next to a letter.
    const bool is_repeat =
        (is_operator && is_one_of(c, "*+?{")) || (!is_basic && !is_escaped && c == '*');
    if ((is_repeat &&
         (follows_repeat || at_start || out.regex.ends_with('$') || out.regex.ends_with("\\b"))) ||
        (is_operator && c == '{' && !starts_count(pattern)) ||
        (is_escaped && (is_one_of(c, "`'acdfovx") || (c == '<' && !is_word_character(pattern, 0)) ||
                        (c == '>' && !is_word_character(out.regex, out.regex.size() - 1)))))
      out.is_faithful = false;
    // In `(a*){2}` the two disagree on which round the group stands for.
    if (is_repeat && (out.regex.ends_with("*)") || out.regex.ends_with("?)")))
      out.is_faithful = false;
    follows_repeat = is_operator && is_one_of(c, "*+?}");
    if (is_operator)
      out.add_operator({&c, 1});
    else if (!is_escaped && c == '[')
      out.add_operator(take_set(pattern));
    else if (is_escaped && is_one_of(c, "<>"))
      out.add_operator("\\b");
    else if (is_escaped && is_one_of(c, "bBsSwWnrt123456789"))
      out.add_operator(std::string{'\\', c});
    else
      out.add_literal(c);
    at_start = is_operator && is_one_of(c, "(|^");
  }
  return out;
}

} // namespace

PosixRegex::PosixRegex(std::string_view pattern, Syntax syntax, bool ignore_case) {
  Translation translation = syntax == Syntax::fixed ? translate(quote_regex(pattern), false)
                                                    : translate(pattern, syntax == Syntax::basic);
  is_faithful_ = translation.is_faithful;
  if (!translation.has_operator && !ignore_case && !pattern.empty()) {
    literal_ = std::move(translation.literal);
    return;
  }
  RE2::Options options(RE2::Latin1);
  options.set_log_errors(false);
  options.set_longest_match(true);
  options.set_dot_nl(true);
  options.set_case_sensitive(!ignore_case);
  compiled_ = std::make_unique<RE2>(translation.regex, options);
}

PosixRegex::PosixRegex(PosixRegex&&) noexcept = default;
PosixRegex& PosixRegex::operator=(PosixRegex&&) noexcept = default;
PosixRegex::~PosixRegex() = default;

bool PosixRegex::is_usable() const { return is_faithful_ && (!compiled_ || compiled_->ok()); }

size_t PosixRegex::group_count() const {
  return compiled_ && compiled_->ok() ? compiled_->NumberOfCapturingGroups() : 0;
}

bool PosixRegex::find(std::string_view text, size_t from,
                      std::span<std::string_view> groups) const {
  if (!compiled_) {
    const size_t at = find_text(text, literal_, from);
    if (at != text.npos && !groups.empty())
      groups[0] = text.substr(at, literal_.size());
    return at != text.npos;
  }
  std::array<re2::StringPiece, 10> pieces;
  const size_t count = std::min(groups.size(), pieces.size());
  if (!compiled_->Match({text.data(), text.size()}, from, text.size(), RE2::UNANCHORED,
                        pieces.data(), count))
    return false;
  for (size_t i = 0; i < count; ++i)
    groups[i] = {pieces[i].data(), pieces[i].size()};
  return true;
}

} // namespace irscan
