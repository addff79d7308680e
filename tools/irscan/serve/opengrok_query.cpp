// A recursive-descent parser for the part of Lucene's syntax that OpenGrok's users write. In the
// grammar, "||", "&&" and "!" may stand for OR, AND and NOT:
//
//   any     all (OR all)*
//   all     clause ([AND] clause)*
//   clause  (NOT | "-" | "+" | field ":") clause | "(" any ")" | "phrase" | /regex/ | term
//
// The result is an ordinary Query. Each term becomes a group of its own, so `zext i1` here is
// irscan's `zext AND i1`: both somewhere in the file. OpenGrok matches tokens where irscan matches
// lines, so phrases and regular expressions are rewritten; see `allow_blanks_at_punctuation` and
// `token_regex`.
#include "tools/irscan/serve/opengrok_query.h"

#include "index/lex/language.h"
#include "support/characters.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>

namespace irscan {
namespace {

using Characters = std::bitset<256>;

Characters character_range(unsigned char first, unsigned char last) {
  Characters set;
  for (unsigned c = first; c <= last; ++c)
    set.set(c);
  return set;
}

char take_character(std::string_view& rest) {
  if (rest.empty())
    throw QueryError("this regular expression ends too early", {});
  const char c = rest.front();
  rest.remove_prefix(1);
  return c;
}

/// Reads what follows a backslash. The set need only be right for the characters of tokens, so `\w`
/// and `\S` can both be "all".
Characters take_escape(std::string_view& rest) {
  switch (const char c = take_character(rest)) {
  case 'd':
    return character_range('0', '9');
  case 'D':
    return ~character_range('0', '9');
  case 'w':
  case 'S':
    return ~Characters();
  case 'W':
  case 's':
    return {};
  default:
    return character_range(c, c);
  }
}

/// Reads what follows a '[', up to its ']'.
Characters take_class(std::string_view& rest, bool any_case) {
  const bool is_negated = rest.starts_with('^');
  rest.remove_prefix(is_negated ? 1 : 0);
  Characters set;
  for (char c = take_character(rest); c != ']'; c = take_character(rest)) {
    if (c == '\\') {
      set |= take_escape(rest);
    } else if (rest.starts_with('-') && !rest.starts_with("-]")) {
      take_character(rest);
      set |= character_range(c, take_character(rest));
    } else {
      set |= character_range(c, c);
    }
  }
  for (char letter = 'a'; any_case && letter <= 'z'; ++letter) {
    const char capital = char(letter - 'a' + 'A');
    set[letter] = set[capital] = set[letter] || set[capital];
  }
  return is_negated ? ~set : set;
}

/// RE2's spelling for the members of `set` that can be in a token. `[^\s\S]` matches nothing.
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

/// Turns an expression that must match a whole token, as OpenGrok's do, into one for RE2 to try on
/// a line. Each character, class and dot is narrowed to the characters that tokens are made of, so
/// no match can span two tokens, and a word boundary goes at each end: `ad.*` becomes
/// `\b(?:ad\w*)\b`.
std::string token_regex(std::string_view pattern, bool any_case) {
  if (pattern.empty())
    throw QueryError("this regular expression is empty", {});
  std::string regex = any_case ? "(?i)\\b(?:" : "\\b(?:";
  int depth = 0;
  while (!pattern.empty()) {
    const char c = take_character(pattern);
    depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    if (depth < 0)
      throw QueryError("a ')' in this regular expression closes nothing", {});
    if (c == '{')
      for (regex += c; regex.back() != '}';)
        regex += take_character(pattern);
    else if (std::string_view("()|*+?").find(c) != std::string_view::npos)
      regex += c;
    else
      regex += token_class(c == '.'    ? ~Characters()
                           : c == '\\' ? take_escape(pattern)
                           : c == '['  ? take_class(pattern, any_case)
                                       : character_range(c, c));
  }
  return regex + ")\\b";
}

constexpr std::pair<std::string_view, Field> opengrok_fields[] = {{"full", Field::full},
                                                                  {"defs", Field::defs},
                                                                  {"refs", Field::refs},
                                                                  {"path", Field::path},
                                                                  {"type", Field::lang}};

/// An empty group matches every file, so its negation matches none.
Query no_file() { return Query::negation(Query::group({})); }

/// OpenGrok does not know IR, and gives it the type "plain". So that means every language but C
/// here.
Query files_of_type(const std::string& type) {
  if (type == "plain")
    return Query::group({{.field = Field::lang, .value = "c", .negated = true}});
  const std::string language = type == "cxx" ? "c" : type;
  return std::ranges::count(language_names, language) > 0
             ? Query::group({{.field = Field::lang, .value = language}})
             : no_file();
}

/// To OpenGrok each punctuation mark is a token, so the phrase "a, 1" also finds `a ,1`. Such a
/// phrase becomes the expression `\ba\b\s*\,\s*\b1\b`. A dotted name such as "llvm.abs" is left as
/// it is: nobody writes blanks into one, and the index finds it faster than it does an expression.
void allow_blanks_at_punctuation(Atom& atom) {
  const std::string_view phrase = atom.value;
  const auto is_mark = [](char c) { return c > ' ' && c < 0x7f && c != '.' && !ascii::is_word(c); };
  if (phrase.size() < 2 || std::ranges::none_of(phrase, is_mark))
    return;
  std::string pattern = atom.field == Field::full ? "(?i)" : "";
  for (size_t start = 0; (start = ascii::run_end(phrase, start, is_white_space)) < phrase.size();) {
    const auto is_plain = [&](char c) { return !is_mark(c) && !is_white_space(c); };
    const size_t end = std::max(ascii::run_end(phrase, start, is_plain), start + 1);
    if (ascii::is_word(phrase[start]))
      pattern += "\\b";
    for (const char c : phrase.substr(start, end - start))
      pattern.append(is_mark(c) || c == '.' ? "\\" : "") += c;
    if (ascii::is_word(phrase[end - 1]))
      pattern += "\\b";
    start = end;
    if (ascii::run_end(phrase, end, is_white_space) < phrase.size())
      pattern += "\\s*";
  }
  atom.value = std::move(pattern);
  atom.form = Atom::Form::regex;
}

class Parser {
public:
  explicit Parser(std::string_view text) : text_(text) {}

  Query parse(Field field) {
    Query query = parse_any(field, 0);
    if (offset_ < text_.size())
      fail("this ')' closes nothing", offset_);
    return query;
  }

private:
  [[noreturn]] static void fail(const std::string& message, size_t at) {
    throw QueryError(message, {at, at + 1});
  }

  char at(size_t offset) const { return offset < text_.size() ? text_[offset] : ' '; }
  bool ends_term(size_t offset) const {
    return is_white_space(at(offset)) || at(offset) == '(' || at(offset) == ')' ||
           at(offset) == '"';
  }

  /// Skips white space, and tells whether `word` is next. "OR" is not seen in "ORC".
  bool sees(std::string_view word) {
    offset_ = ascii::run_end(text_, offset_, is_white_space);
    return text_.substr(offset_).starts_with(word) &&
           (!ascii::is_word(word.back()) || ends_term(offset_ + word.size()));
  }
  bool take(std::string_view word) {
    const bool seen = sees(word);
    offset_ += seen ? word.size() : 0;
    return seen;
  }
  bool sees_end() { return sees("OR") || sees("||") || sees(")") || offset_ == text_.size(); }

  Query parse_any(Field field, size_t depth) {
    std::vector<Query> children;
    do
      children.push_back(parse_all(field, depth));
    while (take("OR") || take("||"));
    return Query::any(std::move(children));
  }

  Query parse_all(Field field, size_t depth) {
    std::vector<Query> children;
    do
      children.push_back(parse_clause(field, depth));
    while (take("AND") || take("&&") || !sees_end());
    return Query::all(std::move(children));
  }

  Query parse_clause(Field field, size_t depth) {
    if (depth > max_query_depth)
      fail(fmt::format("a query may nest at most {} deep", max_query_depth), offset_);
    if (sees_end() || sees("AND") || sees("&&"))
      fail("expected something to search for", offset_);
    if (take("NOT") || take("!") || take("-"))
      return Query::negation(parse_clause(field, depth + 1));
    if (take("+"))
      return parse_clause(field, depth + 1);
    for (const auto& [name, named] : opengrok_fields)
      if (take(std::string(name) + ':'))
        return parse_clause(named, depth + 1);
    const size_t begin = offset_;
    if (!take("("))
      return parse_atom(field);
    Query query = parse_any(field, depth + 1);
    if (!take(")"))
      fail("this '(' is never closed", begin);
    return query;
  }

  Query parse_atom(Field field) {
    const size_t begin = offset_;
    Atom atom{.field = field, .form = Atom::Form::quoted};
    if (at(begin) == '"')
      atom.value = parse_enclosed(false);
    else if (at(begin) == '/' && finds_text(field))
      parse_regex(atom);
    else
      parse_term(atom);
    if (std::ranges::all_of(atom.value, is_white_space))
      fail("expected something to search for", begin);
    if (at(offset_) == '~' || at(offset_) == '^')
      fail("irscan has no fuzzy, proximity or boosted search", offset_);
    atom.source = {begin, offset_};

    if (field == Field::lang)
      return files_of_type(ascii::lowered(atom.value));
    // OpenGrok's paths start with a slash, and the served ones do not.
    if (field == Field::path && atom.value.size() > 1 && atom.value.front() == '/')
      atom.value.erase(0, 1);
    // irscan's wildcards must reach the end of the path, but `path:Inst*ine` should find a folder
    // too.
    if (field == Field::path && atom.has_wildcard())
      atom.value += '*';
    if (finds_text(field) && atom.form == Atom::Form::quoted)
      allow_blanks_at_punctuation(atom);
    if (atom.form == Atom::Form::quoted &&
        std::ranges::all_of(atom.value, [](char c) { return ascii::is_word(c) || c == '.'; }))
      atom.form = Atom::Form::bare;
    return Query::group({std::move(atom)});
  }

  /// Reads from a quote or slash to its partner.
  std::string parse_enclosed(bool keeps_backslashes) {
    const size_t opening = offset_++;
    std::string value;
    for (; at(offset_) != text_[opening]; ++offset_) {
      if (offset_ >= text_.size())
        fail(fmt::format("this {} is never closed", text_[opening]), opening);
      if (at(offset_) == '\\' && keeps_backslashes)
        value += '\\';
      offset_ += at(offset_) == '\\' ? 1 : 0;
      value += at(offset_);
    }
    ++offset_;
    return value;
  }

  void parse_regex(Atom& atom) {
    atom.form = Atom::Form::regex;
    atom.value = token_regex(parse_enclosed(true), atom.field == Field::full);
  }

  void parse_term(Atom& atom) {
    for (; !ends_term(offset_) && at(offset_) != '~' && at(offset_) != '^'; ++offset_) {
      const char c = at(offset_);
      if (c == ':')
        fail(fmt::format("'{}' is none of the fields full, defs, refs, path and type; to search "
                         "for a colon, put the text in quotes",
                         atom.value),
             offset_);
      if (c == '*' || c == '?')
        atom.form = Atom::Form::bare;
      if (c == '\\' && ++offset_ == text_.size())
        fail("this backslash escapes nothing", offset_ - 1);
      atom.value += at(offset_);
    }
  }

  std::string_view text_;
  size_t offset_ = 0;
};

/// As in Lucene, a query that only excludes, such as `-zext`, finds nothing.
bool only_forbids(const Query& query) {
  return query.kind == Query::Kind::negation ||
         (!query.children.empty() && std::ranges::all_of(query.children, only_forbids));
}

} // namespace

Query parse_opengrok_query(const OpenGrokFields& fields) {
  const std::string_view texts[] = {fields.full, fields.defs, fields.refs, fields.path,
                                    fields.type};
  std::vector<Query> parts;
  for (size_t i = 0; i < std::size(texts); ++i)
    if (!std::ranges::all_of(texts[i], is_white_space))
      parts.push_back(Parser(texts[i]).parse(opengrok_fields[i].second));
  if (parts.empty())
    throw QueryError("expected something to search for", {});
  Query query = Query::all(std::move(parts));
  if (query.all_atoms().size() > max_query_atoms)
    throw QueryError(fmt::format("a query may have at most {} terms", max_query_atoms), {});
  return only_forbids(query) ? no_file() : query;
}

} // namespace irscan
