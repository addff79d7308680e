// A query as a tree. An atom is one `field:value`. A group is a row of atoms that must all hold on
// one line, as in `op:zext type:i8`. AND, OR and NOT combine groups over a whole file.
//
// To add a field, name it in `Field` and in the table in query.cpp. If it finds text, give it a
// matcher (matcher.h); if it holds for a whole file, a filter (scanner/search/file_filters.h).
#pragma once

#include "support/error.h"
#include "support/lines.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

enum class Field : uint8_t {
  // These find text on a line.
  full,
  refs,
  defs,
  intrinsic,
  op,
  operand,
  type,
  // This one says where on the line.
  in,
  // These hold for a file as a whole, and from `verdict` on they need a scan's findings.
  path,
  lang,
  verdict,
  status,
  rule,
  pass,
  triple,
  generated,
};

constexpr bool finds_text(Field field) { return field < Field::in; }
constexpr bool filters_files(Field field) { return field > Field::in; }
constexpr bool needs_findings(Field field) { return field >= Field::verdict; }

struct FieldName {
  std::string_view name;
  Field field;
  std::string_view summary;
};

/// In the order of `Field`.
std::span<const FieldName> field_names();

struct Atom {
  enum class Form : uint8_t {
    bare,   ///< `*` and `?` are wildcards
    quoted, ///< every character stands for itself
    regex,
  };

  Field field = Field::full;
  std::string value; ///< without its quotes or slashes
  Form form = Form::bare;
  bool negated = false;
  std::optional<uint32_t> position; ///< the N of `operandN:`
  Span source;                      ///< where the value stands in the query's text

  bool has_wildcard() const {
    return form == Form::bare && value.find_first_of("*?") != std::string::npos;
  }
};

struct Query {
  enum class Kind : uint8_t { group, all, any, negation };

  Kind kind = Kind::group;
  std::vector<Atom> atoms;     ///< of a group; one without atoms holds for every file
  std::vector<Query> children; ///< of the others; a negation has one

  static Query group(std::vector<Atom> atoms) { return {Kind::group, std::move(atoms), {}}; }
  /// A lone child stands for itself.
  static Query all(std::vector<Query> children);
  static Query any(std::vector<Query> children);
  static Query negation(Query child) { return {Kind::negation, {}, {std::move(child)}}; }

  /// The atoms of all its groups.
  std::vector<const Atom*> all_atoms() const;
};

/// As one would type it.
std::string to_string(const Atom& atom);
std::string to_string(const Query& query);

/// A fault in a query. `what()` is one sentence, with the nearest name if one was misspelt.
struct QueryError : Error {
  QueryError(const std::string& message, Span where) : Error(message), where(where) {}

  /// The sentence, then the query's `text` with a caret under the fault.
  std::string with_caret(std::string_view text) const;

  Span where;
};

constexpr size_t max_query_size = 16 << 10;
constexpr size_t max_query_atoms = 256;
constexpr size_t max_query_depth = 64;

/// Checks the syntax; the values are checked when a search is planned. Throws QueryError.
Query parse_query(std::string_view text);

} // namespace irscan
