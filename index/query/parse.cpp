// The grammar of queries:
//
//   any       all (OR all)*
//   all       negation ([AND] negation)*
//   negation  NOT negation | row
//   row       (atom | "(" any ")")+
#include "index/query/query.h"

#include "index/query/spelling.h"
#include "support/characters.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace irscan {
namespace {

/// Gives `(a OR b) c` the meaning of `a c OR b c`.
void add_to_groups(Query& query, const std::vector<Atom>& atoms) {
  auto is_positive = [](const Query& child) { return child.kind != Query::Kind::negation; };
  if (query.kind == Query::Kind::group) {
    query.atoms.insert(query.atoms.end(), atoms.begin(), atoms.end());
  } else if (query.kind == Query::Kind::negation ||
             std::ranges::none_of(query.children, is_positive)) {
    query = Query::all({std::move(query), Query::group(atoms)});
  } else {
    for (Query& child : query.children)
      if (query.kind == Query::Kind::any || is_positive(child))
        add_to_groups(child, atoms);
  }
}

class Parser {
public:
  explicit Parser(std::string_view text) : text_(text) {}

  Query parse() {
    if (text_.size() > max_query_size)
      throw QueryError(fmt::format("a query may have at most {} bytes", max_query_size), {});
    Query query = parse_any(0);
    if (offset_ < text_.size())
      fail("this ')' closes nothing", offset_);
    return query;
  }

private:
  [[noreturn]] static void fail(const std::string& message, size_t begin, size_t end = 0) {
    throw QueryError(message, {begin, std::max(end, begin + 1)});
  }

  char at(size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }
  bool ends_atom(size_t offset) const {
    return offset >= text_.size() || is_white_space(text_[offset]) || text_[offset] == ')';
  }

  bool sees(std::string_view keyword) {
    offset_ = ascii::run_end(text_, offset_, is_white_space);
    const size_t end = offset_ + keyword.size();
    return text_.substr(offset_).starts_with(keyword) && (ends_atom(end) || at(end) == '(');
  }
  bool take(std::string_view keyword) {
    const bool seen = sees(keyword);
    offset_ += seen ? keyword.size() : 0;
    return seen;
  }
  bool sees_row_end() { return sees("OR") || sees("AND") || sees("NOT") || ends_atom(offset_); }

  Query parse_any(size_t depth) {
    std::vector<Query> children;
    do
      children.push_back(parse_all(depth));
    while (take("OR"));
    return Query::any(std::move(children));
  }

  Query parse_all(size_t depth) {
    std::vector<Query> children;
    do
      children.push_back(parse_negation(depth));
    while (take("AND") || sees("NOT"));
    return Query::all(std::move(children));
  }

  Query parse_negation(size_t depth) {
    if (depth > max_query_depth)
      fail(fmt::format("a query may nest at most {} deep", max_query_depth), offset_);
    return take("NOT") ? Query::negation(parse_negation(depth + 1)) : parse_row(depth);
  }

  Query parse_row(size_t depth) {
    if (sees_row_end())
      fail("expected something to search for", offset_);
    const size_t begin = offset_;
    std::vector<Atom> atoms;
    std::vector<Query> nested;
    while (!sees_row_end()) {
      const bool negated = at(offset_) == '-' && !ends_atom(offset_ + 1);
      offset_ += negated ? 1 : 0;
      if (at(offset_) != '(')
        atoms.push_back(parse_atom(negated));
      else
        nested.push_back(negated ? Query::negation(parse_nested(depth)) : parse_nested(depth));
    }
    Query row = nested.empty() ? Query() : Query::all(std::move(nested));
    if (!atoms.empty() && atoms.size() <= max_query_atoms)
      add_to_groups(row, atoms);
    atom_count_ += atoms.size();
    if (atom_count_ > max_query_atoms || row.all_atoms().size() > max_query_atoms)
      fail(fmt::format("a query may have at most {} atoms", max_query_atoms), begin);
    return row;
  }

  Query parse_nested(size_t depth) {
    const size_t opening = offset_++;
    Query query = parse_any(depth + 1);
    if (at(offset_++) != ')')
      fail("this '(' is never closed", opening);
    return query;
  }

  Atom parse_atom(bool negated) {
    Atom atom{.negated = negated};
    parse_field(atom);
    atom.source.begin = offset_;
    if (at(offset_) == '"')
      parse_quoted(atom);
    else if (at(offset_) == '/' && atom.field <= Field::defs)
      parse_regex(atom);
    else if (at(offset_) == '/' && atom.field != Field::path && atom.field != Field::rule)
      fail("only full:, refs: and defs: take a regular expression", offset_);
    else
      parse_bare(atom);
    atom.source.end = offset_;
    return atom;
  }

  /// `entry:` and `std::move` are phrases, not fields.
  void parse_field(Atom& atom) {
    const size_t letters_end = ascii::run_end(text_, offset_, ascii::is_letter);
    const size_t colon = ascii::run_end(text_, letters_end, ascii::is_digit);
    if (letters_end == offset_ || at(colon) != ':' || at(colon + 1) == ':')
      return;
    std::string_view name = text_.substr(offset_, colon - offset_);
    if (text_.substr(offset_, letters_end - offset_) == "operand" && colon > letters_end) {
      name = "operand";
      if (std::from_chars(&text_[letters_end], &text_[colon], atom.position.emplace()).ec !=
          std::errc())
        fail("this position is too large", letters_end, colon);
    }
    const auto field = std::ranges::find(field_names(), name, &FieldName::name);
    if (field == field_names().end()) {
      if (ends_atom(colon + 1))
        return;
      std::vector<std::string_view> names;
      for (const FieldName& known : field_names())
        names.push_back(known.name);
      fail(describe_unknown("field", name, names, "to search for a colon, put the text in quotes"),
           offset_, colon);
    }
    if (ends_atom(colon + 1))
      fail(fmt::format("expected a value right after '{}:'", name), colon + 1);
    atom.field = field->field;
    offset_ = colon + 1;
  }

  void parse_quoted(Atom& atom) {
    atom.form = Atom::Form::quoted;
    const size_t opening = offset_++;
    for (; at(offset_) != '"'; ++offset_) {
      if (offset_ >= text_.size())
        fail("this quote is never closed", opening);
      if (at(offset_) == '\\' && (at(offset_ + 1) == '"' || at(offset_ + 1) == '\\'))
        ++offset_;
      atom.value += text_[offset_];
    }
    if (!ends_atom(++offset_))
      fail(R"(expected a blank after the closing quote; write \" for a quote within)", offset_);
    if (std::ranges::all_of(atom.value, is_white_space))
      fail("there is nothing between these quotes", opening, offset_);
  }

  /// It ends at the first slash that could end an atom, so `/a/b/` needs no backslash.
  void parse_regex(Atom& atom) {
    atom.form = Atom::Form::regex;
    const size_t opening = offset_;
    for (size_t end = opening + 1; end < text_.size(); end += text_[end] == '\\' ? 2 : 1) {
      const bool any_case = at(end + 1) == 'i';
      offset_ = end + (any_case ? 2 : 1);
      if (text_[end] != '/' || !ends_atom(offset_))
        continue;
      if (end == opening + 1)
        fail("this regular expression is empty; to search for slashes, quote them", opening,
             offset_);
      atom.value = any_case ? "(?i)" : "";
      atom.value += text_.substr(opening + 1, end - opening - 1);
      return;
    }
    fail("this regular expression is never closed; to search for a slash, quote it", opening);
  }

  /// `f(x)` keeps its parentheses; one that closes none of its own ends it.
  void parse_bare(Atom& atom) {
    const size_t begin = offset_;
    for (size_t depth = 0; !ends_atom(offset_) || (depth > 0 && at(offset_) == ')'); ++offset_) {
      depth += at(offset_) == '(' ? 1 : 0;
      depth -= at(offset_) == ')' ? 1 : 0;
      if (at(offset_) == '"' && text_.find('"', offset_ + 1) != std::string_view::npos)
        offset_ = text_.find('"', offset_ + 1);
    }
    atom.value = text_.substr(begin, offset_ - begin);
  }

  std::string_view text_;
  size_t offset_ = 0;
  size_t atom_count_ = 0;
};

} // namespace

Query parse_query(std::string_view text) { return Parser(text).parse(); }

} // namespace irscan
