#include "index/query/query.h"

#include "support/terminal.h"
#include "support/text.h"
#include "support/utf8.h"

#include <fmt/format.h>

#include <algorithm>

namespace irscan {
namespace {

constexpr FieldName fields[] = {
    {"full", Field::full, "a token or phrase in any case; the default"},
    {"refs", Field::refs, "a token or phrase, case-sensitive"},
    {"defs", Field::defs, "a name, where it is defined or declared"},
    {"intrinsic", Field::intrinsic, "calls of an intrinsic, under any type suffix"},
    {"op", Field::op, "an instruction"},
    {"operand", Field::operand, "an operand or argument; operand0: is the first"},
    {"type", Field::type, "an IR type, however it is spaced"},
    {"in", Field::in, "where the hits lie: code, comment, check or run"},
    {"path", Field::path, "files with this in their path"},
    {"lang", Field::lang, "files of a language: ll, bc, mir, c or text"},
    {"verdict", Field::verdict, "files with a module that has this verdict"},
    {"status", Field::status, "files with a module that has this status"},
    {"rule", Field::rule, "files with a diagnostic of this rule"},
    {"pass", Field::pass, "files whose RUN lines name this pass"},
    {"triple", Field::triple, "files with this in a target triple"},
    {"generated", Field::generated, "tests whose checks this update script wrote; * for any"},
};

std::string quote(std::string_view value) {
  std::string quoted = "\"";
  for (const char c : value) {
    if (c == '"' || c == '\\')
      quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

/// How many columns `text` takes once it is made printable.
size_t width_of(std::string_view text) {
  return std::ranges::count_if(printable(text), starts_character);
}

} // namespace

std::span<const FieldName> field_names() { return fields; }

Query Query::all(std::vector<Query> children) {
  return children.size() == 1 ? std::move(children[0]) : Query{Kind::all, {}, std::move(children)};
}

Query Query::any(std::vector<Query> children) {
  return children.size() == 1 ? std::move(children[0]) : Query{Kind::any, {}, std::move(children)};
}

std::vector<const Atom*> Query::all_atoms() const {
  std::vector<const Atom*> found;
  found.reserve(atoms.size());
  for (const Atom& atom : atoms)
    found.push_back(&atom);
  for (const Query& child : children)
    std::ranges::copy(child.all_atoms(), std::back_inserter(found));
  return found;
}

std::string to_string(const Atom& atom) {
  const std::string value = atom.form == Atom::Form::regex    ? '/' + atom.value + '/'
                            : atom.form == Atom::Form::quoted ? quote(atom.value)
                                                              : atom.value;
  return fmt::format("{}{}{}:{}", atom.negated ? "-" : "", fields[size_t(atom.field)].name,
                     atom.position ? std::to_string(*atom.position) : "", value);
}

std::string to_string(const Query& query) {
  std::string text = query.kind == Query::Kind::negation ? "NOT " : "";
  for (const Atom& atom : query.atoms)
    append_item(text, " ", to_string(atom));
  for (const Query& child : query.children) {
    if (&child != query.children.data())
      text += query.kind == Query::Kind::all ? " AND " : " OR ";
    const bool is_simple = child.atoms.size() == 1 || child.kind == Query::Kind::negation;
    text += is_simple ? to_string(child) : '(' + to_string(child) + ')';
  }
  return text;
}

std::string QueryError::with_caret(std::string_view text) const {
  std::string line(text);
  std::ranges::replace_if(line, [](char c) { return c == '\t' || c == '\n'; }, ' ');
  const size_t begin = std::min(where.begin, line.size());
  const size_t width = std::max<size_t>(width_of(line.substr(begin, where.size())), 1);
  return fmt::format("{}\n  {}\n  {}^{}", what(), line,
                     std::string(width_of(line.substr(0, begin)), ' '),
                     std::string(width - 1, '~'));
}

} // namespace irscan
