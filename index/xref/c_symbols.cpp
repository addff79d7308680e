// Resolves the names of a C or C++ file in one walk over its tokens. Wherever a declaration could
// start, the walk looks ahead for the names declared, and notes the range of tokens in which each
// is visible. Any other name that it passes refers to the innermost declaration visible there.
// Outside functions there is one symbol for each name, whatever its class or namespace.
#include "index/xref/c_declarations.h"
#include "index/xref/symbols.h"

#include <algorithm>
#include <unordered_map>

namespace irscan {
namespace {

using Role = Occurrence::Role;
using Site = DeclarationSite;

class CResolver {
public:
  CResolver(std::string_view text, SymbolTable& table)
      : text_(text), source_(text), functions_(source_.functions()), table_(table),
        first_function_(table.functions.size()) {}

  void run() {
    for (const CFunction& function : functions_) {
      const CToken& last = source_[std::min(function.end, source_.size() - 1)];
      table_.functions.push_back(
          {function.qualified_name,
           {span_of(source_[function.name_place]).begin, span_of(last).end}});
      declared_[function.name_place] = {};
      note_parameters(function.parameters, function.end);
      note_member_initialisers(function);
    }
    for (size_t place = 0; place < source_.size(); ++place) {
      look_ahead(place);
      if (source_[place].is_identifier())
        resolve(place);
    }
    const std::vector<CToken>& directives = source_.directive_tokens();
    for (size_t place = 2; place < directives.size(); ++place)
      if (directives[place - 2].is("#") && directives[place - 1].is("define"))
        add(directives[place], file_symbol(directives[place]), Role::definition);
  }

private:
  /// The places between which a local is visible. Both are 0 for a name outside functions.
  struct Extent {
    size_t first = 0;
    size_t last = 0;
  };
  struct Local {
    Extent extent;
    uint32_t symbol;
  };

  Span span_of(const CToken& token) const { return Span::of(token.text, text_); }
  void add(const CToken& name, uint32_t symbol, Role role) {
    table_.occurrences.push_back({span_of(name), symbol, role});
  }

  /// The function whose parameters or body hold `place`.
  const CFunction* function_at(size_t place) const {
    const auto function = std::ranges::lower_bound(functions_, place, {}, &CFunction::end);
    return function != functions_.end() && function->parameters <= place ? &*function : nullptr;
  }

  const Local* visible_local(std::string_view name, size_t place) {
    std::vector<Local>& locals = locals_[name];
    while (!locals.empty() && locals.back().extent.last < place)
      locals.pop_back();
    for (auto local = locals.rbegin(); local != locals.rend(); ++local)
      if (local->extent.first <= place && place <= local->extent.last)
        return &*local;
    return nullptr;
  }

  uint32_t file_symbol(const CToken& name) {
    const auto [place, is_new] = file_symbols_.try_emplace(name.text);
    if (is_new)
      place->second = table_.add({std::string(name.text)});
    return place->second;
  }

  std::vector<size_t> names_declared_at(size_t place, Site site) {
    // `a * b;` is a product after all if `a` is a local variable.
    if (site != Site::parameter && visible_local(source_[place].text, place) &&
        !source_[place + 1].is_identifier() && !source_[place + 1].is("::"))
      return {};
    return read_declaration(source_, place, site);
  }

  void note_parameters(size_t parenthesis, size_t last) {
    for (size_t place = parenthesis; place == parenthesis || source_[place].is(",");
         place = expression_end(source_, place + 1))
      for (const size_t name : names_declared_at(place + 1, Site::parameter))
        declared_.try_emplace(name, Extent{name, last});
  }

  /// In `: size(size)` the first is a member.
  void note_member_initialisers(const CFunction& function) {
    for (size_t place = source_.partner(function.parameters) + 1; place < function.body;
         place = std::max(place, source_.partner(place)) + 1)
      if (source_[place].is(":") || source_[place].is(","))
        members_.push_back(place + 1);
  }

  void note_statement(size_t place) {
    const bool is_local = function_at(place) != nullptr;
    for (const size_t name : names_declared_at(place, Site::statement)) {
      declared_.try_emplace(name,
                            is_local && !blocks_.empty() ? Extent{name, blocks_.back()} : Extent{});
      if (!is_local && source_[name + 1].is("("))
        note_parameters(name + 1, source_.partner(name + 1));
    }
  }

  void note_condition(size_t keyword) {
    const size_t open = keyword + (source_[keyword + 1].is("constexpr") ? 2 : 1);
    if (!source_[open].is("("))
      return;
    const bool is_catch = source_[keyword].is("catch");
    const Site site = is_catch                     ? Site::parameter
                      : source_[keyword].is("for") ? Site::statement
                                                   : Site::condition;
    const size_t first_end = expression_end(source_, open + 1);
    for (const size_t name : names_declared_at(open + 1, site)) {
      // In `for (auto x : x.children)` the second x is an outer one, so the new x starts at the
      // `)`.
      const size_t first = source_[first_end].is(")") ? first_end : name;
      const auto last = statement_end(source_, is_catch ? source_.partner(open) + 1 : keyword);
      declared_[name] = {first, last.value_or(blocks_.empty() ? source_.size() : blocks_.back())};
    }
  }

  /// `open` is the `[` of a lambda, or the `^` of a block.
  void note_lambda(size_t open) {
    constexpr size_t longest_return_type = 64;
    const size_t parameters = source_.partner(open) + 1;
    size_t body = parameters;
    if (source_[body].is("("))
      for (size_t i = 0; i < longest_return_type && source_[body] && !source_[body].is("{") &&
                         !source_[body].is(";");
           ++i)
        body = std::max(body, source_.partner(body)) + 1;
    if (!source_[body].is("{"))
      return;
    if (body > parameters)
      note_parameters(parameters, source_.partner(body));
    // The capture `[x = y]` declares x for the body.
    for (size_t place = open; place + 1 < parameters; place = expression_end(source_, place + 1)) {
      const size_t name = place + (source_[place + 1].is("&") ? 2 : 1);
      if (source_[name].is_identifier() && source_[name + 1].is("="))
        declared_[name] = {body, source_.partner(body)};
    }
  }

  /// Braces without a semicolon hold a list of values, as in `{a * b, c}`, and not statements.
  bool opens_block(size_t brace) {
    next_semicolon_ = std::max(next_semicolon_, brace);
    while (source_[next_semicolon_] && !source_[next_semicolon_].is(";"))
      ++next_semicolon_;
    return next_semicolon_ < source_.partner(brace);
  }

  /// Notes the declarations that start at `place`, before the walk reaches their names.
  void look_ahead(size_t place) {
    const CToken& token = source_[place];
    const CToken& before = source_[place - 1];
    while (!blocks_.empty() && blocks_.back() < place)
      blocks_.pop_back();
    const bool follows_label = before.is(":") && open_questions_ == 0;
    if (before.is(":") && open_questions_ > 0)
      --open_questions_;
    open_questions_ = token.is(";") ? 0 : open_questions_ + (token.is("?") ? 1 : 0);
    const bool starts_block =
        before.is("{") && !blocks_.empty() && blocks_.back() == source_.partner(place - 1);
    const bool starts_statement = !before || starts_block || before.is("}") || before.is(";") ||
                                  (follows_label && function_at(place));
    if (starts_statement && (place >= header_end_ || starts_block))
      note_statement(place);

    // The `[` of `a[i]` opens no lambda.
    const bool follows_value = (before.is_identifier() && !is_statement_keyword(before)) ||
                               before.is(")") || before.is("]");
    if (token.is("{") && opens_block(place)) {
      blocks_.push_back(source_.partner(place));
    } else if ((token.is("[") || token.is("^")) && !follows_value) {
      note_lambda(place);
    } else if (token.is("for") || token.is("if") || token.is("while") || token.is("switch") ||
               token.is("catch")) {
      note_condition(place);
      header_end_ = source_.partner(place + 1);
    }
  }

  void resolve(size_t place) {
    const CToken& name = source_[place];
    const CToken& before = source_[place - 1];
    if (const auto declared = declared_.find(place); declared != declared_.end()) {
      add(name, declared->second.last == 0 ? file_symbol(name) : declare(place, declared->second),
          Role::definition);
      return;
    }
    // Members and labels are not resolved.
    if (before.is(".") || before.is("->") || before.is("goto") ||
        std::ranges::binary_search(members_, place))
      return;
    const bool is_label = source_[place + 1].is(":") && (before.is(";") || before.is("}"));
    const bool can_be_local = !before.is("::") && !source_[place + 1].is("::") && !is_label &&
                              !before.is("struct") && !before.is("union") && !before.is("enum");
    const Local* local = can_be_local ? visible_local(name.text, place) : nullptr;
    add(name, local ? local->symbol : file_symbol(name), Role::use);
  }

  uint32_t declare(size_t place, Extent extent) {
    const std::string_view name = source_[place].text;
    const CFunction* function = function_at(place);
    const uint32_t symbol = table_.add(
        {std::string(name), 0,
         function ? uint32_t(first_function_ + (function - functions_.data())) : no_function,
         visible_local(name, place) != nullptr});
    locals_[name].push_back({extent, symbol});
    return symbol;
  }

  std::string_view text_;
  CSource source_;
  std::vector<CFunction> functions_;
  SymbolTable& table_;
  size_t first_function_;

  std::unordered_map<size_t, Extent> declared_; ///< by the place of the name
  std::vector<size_t> members_;
  std::unordered_map<std::string_view, std::vector<Local>> locals_;
  std::unordered_map<std::string_view, uint32_t> file_symbols_;
  std::vector<size_t> blocks_; ///< where each open block ends
  size_t next_semicolon_ = 0;
  size_t open_questions_ = 0; ///< each `?` still waiting for its `:`
  size_t header_end_ = 0;     ///< of the last `for (...)`, whose semicolons start no statements
};

} // namespace

void add_c_symbols(std::string_view text, SymbolTable& table) { CResolver(text, table).run(); }

} // namespace irscan
