// Functions are found without parsing. Outside any function, the last `name(...)` before a `{` is
// taken to be a function's head, unless a `;`, `=` or a keyword such as `class` comes between.
// Brackets are paired beforehand, so that bodies and parameter lists are stepped over at once.
#include "index/lex/c_source.h"

#include "support/text.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>

namespace irscan {
namespace {

/// Words that take parentheses in a declaration, and are not its name.
bool is_specifier(std::string_view word) {
  constexpr std::string_view words[] = {"__attribute__", "__declspec", "alignas",  "decltype",
                                        "noexcept",      "throw",      "requires", "sizeof",
                                        "void",          "int",        "bool"};
  return is_one_of(word, words);
}

/// The function whose name starts at `place`, if a parameter list follows.
std::optional<CFunction> read_declarator(const CSource& source, size_t place) {
  size_t parameters = place + 1;
  if (source[place].is("operator")) {
    constexpr size_t longest_operator = 8;
    parameters = place + 2; // so as to pass the first parenthesis of `operator()`
    while (parameters < place + longest_operator && !source[parameters].is("("))
      ++parameters;
  }
  if (!source[parameters].is("(") || is_specifier(source[place].text))
    return std::nullopt;
  auto spelling_from = [&](size_t first) {
    const std::string_view last = source[parameters - 1].text;
    return std::string(source[first].text.begin(), last.end());
  };
  const size_t name = source[place - 1].is("~") ? place - 1 : place;
  size_t qualified = name;
  while (source[qualified - 1].is("::") && source[qualified - 2].is_identifier())
    qualified -= 2;
  return CFunction{spelling_from(name), spelling_from(qualified), place, parameters};
}

/// Keeps braces balanced where each branch of an `#if` opens or closes the same block. Only those
/// of the first branch count:
///
///   #if A
///     if (x) {
///   #else
///     if (y) {
///   #endif
class Conditionals {
public:
  void read_directive(const CToken& name) {
    if (name.is("if") || name.is("ifdef") || name.is("ifndef")) {
      open_.push_back({depth_, repeats_braces()});
    } else if (!open_.empty() && (name.is("else") || name.text.starts_with("elif"))) {
      open_.back().repeats_braces |= depth_ != open_.back().depth;
    } else if (!open_.empty() && name.is("endif")) {
      open_.pop_back();
    }
  }

  bool keeps(const CToken& token) {
    const int step = int(token.is("{")) - int(token.is("}"));
    if (repeats_braces())
      return step == 0;
    depth_ += step;
    return true;
  }

private:
  struct Conditional {
    int depth; ///< of braces, at its start
    bool repeats_braces;
  };

  bool repeats_braces() const { return !open_.empty() && open_.back().repeats_braces; }

  std::vector<Conditional> open_;
  int depth_ = 0;
};

} // namespace

CSource::CSource(std::string_view text) {
  CLexer lexer(text);
  Conditionals conditionals;
  while (const CToken token = lexer.next()) {
    if (token.kind == CToken::Kind::comment)
      continue;
    if (token.in_directive) {
      if (!directive_tokens_.empty() && directive_tokens_.back().is("#"))
        conditionals.read_directive(token);
      directive_tokens_.push_back(token);
    } else if (conditionals.keeps(token)) {
      tokens_.push_back(token);
    }
  }
  pair_brackets();
}

void CSource::pair_brackets() {
  constexpr std::string_view opening = "([{";
  constexpr std::string_view closing = ")]}";
  partners_.resize(size());
  std::iota(partners_.begin(), partners_.end(), 0);
  std::array<std::vector<size_t>, 3> open;
  for (size_t place = 0; place < size(); ++place) {
    const char mark = tokens_[place].text[0];
    if (const size_t opened = opening.find(mark); opened < open.size()) {
      open[opened].push_back(place);
      partners_[place] = size();
    } else if (const size_t closed = closing.find(mark);
               closed < open.size() && !open[closed].empty()) {
      partners_[place] = open[closed].back();
      partners_[open[closed].back()] = place;
      open[closed].pop_back();
    }
  }
}

std::vector<CFunction> CSource::functions() const {
  std::vector<CFunction> functions;
  std::optional<CFunction> pending; // the last declarator of the declaration being read
  bool past_declarator = false;     // among member initialisers, or in a trailing return type
  bool in_initialisers = false;
  for (size_t place = 0; place < size(); ++place) {
    const CToken& token = tokens_[place];
    const CToken& before = (*this)[place - 1];
    // The first braces of `A() : size{0} {}` are not the body.
    const bool initialises_member = in_initialisers && (before.is_identifier() || before.is(">"));
    if (token.is("(") || token.is("[") || (token.is("{") && initialises_member)) {
      place = partner(place);
    } else if (token.is("{") || token.is("}") || token.is(";") || token.is("=") ||
               token.is("namespace") || token.is("class") || token.is("struct") ||
               token.is("public") || token.is("protected") || token.is("private")) {
      if (token.is("{") && pending) {
        pending->body = place;
        pending->end = place = partner(place);
        functions.push_back(std::move(*pending));
      }
      pending.reset();
      past_declarator = in_initialisers = false;
    } else if (pending && (token.is(":") || token.is("->"))) {
      past_declarator = true;
      in_initialisers |= token.is(":");
    } else if (token.is_identifier() && !past_declarator) {
      if (auto declarator = read_declarator(*this, place)) {
        pending = std::move(declarator);
        place = partner(pending->parameters);
      }
    }
  }
  return functions;
}

} // namespace irscan
