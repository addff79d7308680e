// Without types, a declaration is told by its shape: two or more names, perhaps with `*` and `&`
// among them, and then a token that can follow a declared name. So `const T *p = q` declares p, and
// `p = q` and `f(x)` declare nothing. `a * b;` counts as a declaration, since such a product would
// be useless.
#include "index/xref/c_declarations.h"

#include "support/text.h"

#include <algorithm>

namespace irscan {
namespace {

/// A `<` that is not closed within this many tokens is a comparison. Without a limit,
/// `a < b < c ...` would take quadratic time.
constexpr size_t longest_template_arguments = 200;
/// Likewise for `if (...) ... else if (...) ...`, each link of which may ask for its end.
constexpr size_t longest_statement_chain = 256;

bool is_pointer_mark(const CToken& token) {
  return token.is("*") || token.is("&") || token.is("&&") || token.is("^") || token.is("...");
}

bool opens(const CToken& token) { return token.is("(") || token.is("[") || token.is("{"); }
bool closes(const CToken& token) {
  return !token || token.is(")") || token.is("]") || token.is("}");
}

/// The place after the template arguments at `place`, or `place` itself if there are none.
size_t skip_template_arguments(const CSource& source, size_t place) {
  if (!source[place].is("<"))
    return place;
  size_t depth = 0;
  for (size_t at = place; at < place + longest_template_arguments; ++at) {
    const CToken& token = source[at];
    if (closes(token) || token.is(";") || token.is("{") || token.is("||") || token.is("?"))
      break;
    if (opens(token))
      at = source.partner(at);
    else if (token.is("<"))
      ++depth;
    else if (token.is(">") && --depth == 0)
      return at + 1;
  }
  return place;
}

size_t skip_attributes(const CSource& source, size_t place) {
  while (true) {
    if (source[place].is("[") && source[place + 1].is("["))
      place = source.partner(place) + 1;
    else if ((source[place].is("__attribute__") || source[place].is("alignas") ||
              source[place].is("__declspec")) &&
             source[place + 1].is("("))
      place = source.partner(place + 1) + 1;
    else
      return place;
  }
}

/// The place after `a::b<c>::d` or `decltype(x)`.
size_t skip_qualified_name(const CSource& source, size_t place) {
  if ((source[place].is("decltype") || source[place].is("typeof") ||
       source[place].is("__typeof__") || source[place].is("_Atomic")) &&
      source[place + 1].is("("))
    return source.partner(place + 1) + 1;
  if (source[place].is("::"))
    ++place;
  while (source[place].is_identifier()) {
    place = skip_template_arguments(source, place + 1);
    if (!source[place].is("::"))
      break;
    ++place;
  }
  return place;
}

/// The run of names and pointer marks with which a declaration starts.
struct Head {
  size_t end = 0;
  size_t name_count = 0;
  size_t last_name = 0;
  bool ends_in_plain_name = false;
  bool has_pointer = false;
  bool has_auto = false;
};

Head read_head(const CSource& source, size_t place) {
  Head head;
  while (true) {
    head.end = place = skip_attributes(source, place);
    const CToken& token = source[place];
    if (is_pointer_mark(token)) {
      head.has_pointer = true;
      head.ends_in_plain_name = false;
      ++place;
    } else if ((token.is_identifier() && !is_statement_keyword(token)) || token.is("::")) {
      const size_t end = skip_qualified_name(source, place);
      ++head.name_count;
      head.has_auto |= token.is("auto");
      head.ends_in_plain_name = end == place + 1 && token.is_identifier() && !token.is("auto") &&
                                !token.is("const") && !token.is("int");
      head.last_name = place;
      place = end;
    } else {
      return head;
    }
  }
}

bool can_follow_name(const CSource& source, const Head& head, DeclarationSite site) {
  const CToken& next = source[head.end];
  if (next.is("=") || next.is("{"))
    return true;
  if (site == DeclarationSite::parameter)
    return next.is(",") || next.is(")") || next.is("[");
  // `T x(1)` declares x, but `a && f(1);` and `if (a * f(1))` call f.
  if (next.is("("))
    return site == DeclarationSite::statement ? !source[head.last_name - 1].is("&&")
                                              : !head.has_pointer;
  return site == DeclarationSite::statement &&
         (next.is(";") || next.is(",") || next.is("[") || next.is(":"));
}

/// The place of `f` in `(*f)(int)` or `(&f)[2]`, whose first parenthesis is at `place`; else 0.
size_t find_parenthesised_name(const CSource& source, size_t place) {
  if (!source[place].is("(") || !is_pointer_mark(source[place + 1]))
    return 0;
  const Head inner = read_head(source, place + 1);
  const CToken& after = source[inner.end + 1];
  const bool fits = inner.end == source.partner(place) && (after.is("(") || after.is("["));
  return fits && inner.ends_in_plain_name ? inner.last_name : 0;
}

} // namespace

bool is_statement_keyword(const CToken& token) {
  constexpr std::string_view keywords[] = {
      "return", "if",  "else",      "for",      "while",    "do",       "switch",   "case",
      "goto",   "new", "delete",    "throw",    "sizeof",   "try",      "catch",    "not",
      "and",    "or",  "co_return", "co_await", "co_yield", "operator", "namespace"};
  return is_one_of(token.text, keywords);
}

std::vector<size_t> read_declaration(const CSource& source, size_t place, DeclarationSite site) {
  std::vector<size_t> names;
  const Head head = is_pointer_mark(source[place]) ? Head() : read_head(source, place);
  if (head.name_count == 0)
    return names;
  // `auto [a, b] = pair`
  if (head.has_auto && !head.ends_in_plain_name && source[head.end].is("[")) {
    for (size_t name = head.end + 1; source[name].is_identifier(); name += 2) {
      names.push_back(name);
      if (!source[name + 1].is(","))
        break;
    }
    return names;
  }
  if (const size_t name = find_parenthesised_name(source, head.end))
    names.push_back(name);
  else if (head.name_count >= 2 && head.ends_in_plain_name && can_follow_name(source, head, site))
    names.push_back(head.last_name);
  if (names.empty() || site != DeclarationSite::statement)
    return names;

  // `int a = 1, *b, c[2]`
  for (size_t end = head.end; source[end = expression_end(source, end)].is(",");) {
    const Head next = read_head(source, end + 1);
    if (next.ends_in_plain_name && can_follow_name(source, next, site))
      names.push_back(next.last_name);
    end = next.end;
  }
  return names;
}

size_t expression_end(const CSource& source, size_t place) {
  while (!closes(source[place]) && !source[place].is(",") && !source[place].is(";")) {
    // In `void f() {} int g`, the body ends what came before, though no semicolon does.
    if (source[place].is("{") && source[place - 1].is(")") &&
        source[source.partner(place) + 1].is_identifier())
      return source.partner(place);
    if (source[place].is_identifier())
      place = skip_template_arguments(source, place + 1);
    else
      place = (opens(source[place]) ? source.partner(place) : place) + 1;
  }
  return place;
}

std::optional<size_t> statement_end(const CSource& source, size_t place) {
  for (size_t open_ifs = 0, steps = 0; steps < longest_statement_chain; ++steps) {
    const CToken& token = source[place];
    const size_t condition = place + (source[place + 1].is("constexpr") ? 2 : 1);
    if ((token.is("if") || token.is("for") || token.is("while") || token.is("switch")) &&
        source[condition].is("(")) {
      open_ifs += token.is("if") ? 1 : 0;
      place = source.partner(condition) + 1;
      continue;
    }
    if (token.is("{"))
      place = source.partner(place);
    else
      while (source[place = expression_end(source, place)].is(","))
        ++place;
    if (open_ifs == 0 || !source[place + 1].is("else"))
      return place;
    --open_ifs;
    place += 2;
  }
  return std::nullopt;
}

} // namespace irscan
