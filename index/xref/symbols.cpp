#include "index/xref/symbols.h"

#include "index/lex/ir_syntax.h"
#include "index/lex/mangled_names.h"
#include "support/text.h"

#include <algorithm>

namespace irscan {
namespace {

using Role = Occurrence::Role;

/// What a user typed as a name, taken apart as a symbol's is.
Symbol read_name(std::string_view typed) {
  if (typed.starts_with("[[") && typed.ends_with("]]"))
    return {std::string(
        typed.substr(typed[2] == '#' ? 3 : 2, typed.size() - (typed[2] == '#' ? 5 : 4)))};
  const IrToken token = IrLexer(typed).next();
  if (token.kind == IrToken::Kind::label && token.text == typed)
    return {token.name(), '%'};
  if (typed.size() < 2 || !is_one_of(typed[0], "%@!#$^"))
    return {std::string(typed)};
  return {IrToken{typed, IrToken::Kind::local}.name(), typed[0]};
}

/// For each symbol, whether a user who types `name` means it.
std::vector<bool> find_named(const std::vector<Symbol>& symbols, std::string_view name) {
  const Symbol typed = read_name(name);
  std::vector<bool> named(symbols.size());
  std::transform(symbols.begin(), symbols.end(), named.begin(), [&](const Symbol& symbol) {
    const auto is_it = [&](const std::string& own) {
      return own == name || (own == typed.name && symbol.sigil == typed.sigil);
    };
    return !symbol.hides_local &&
           (is_it(symbol.name) || (!symbol.machine_name.empty() && is_it(symbol.machine_name)));
  });
  if (std::ranges::count(named, true) == 0 && (typed.sigil == 0 || typed.sigil == '@'))
    std::transform(symbols.begin(), symbols.end(), named.begin(), [&](const Symbol& symbol) {
      return symbol.sigil == '@' && is_demangled_name(typed.name, symbol.name);
    });
  return named;
}

void add_ir_definitions(std::string_view text, Span module, std::vector<Span>& definitions) {
  IrReader reader(module.in(text));
  while (const IrStatement* statement = reader.next()) {
    const IrToken* name = statement->defined();
    if (!name)
      continue;
    definitions.push_back(Span::of(name->text, text));
    if (statement->kind != IrStatement::Kind::define)
      continue;
    const std::vector<bool> is_parameter = find_local_values(*statement);
    for (size_t place = 0; place < is_parameter.size(); ++place)
      if (is_parameter[place])
        definitions.push_back(Span::of(statement->tokens[place].text, text));
  }
}

void add_symbols_outside_ir(RegionMap& document, SymbolTable& table) {
  add_check_variables(document, table);
  if (document.language() == Language::c)
    add_c_symbols(document.text(), table);
}

void add_in_order(const CheckFlow::Events& events, std::vector<Occurrence>& found) {
  if (events.empty())
    return;
  for (const CheckFlow::Event& event : events)
    found.push_back({event.span, event.symbol, event.defines ? Role::definition : Role::use});
  std::ranges::stable_sort(found, std::less(), &Occurrence::span);
}

} // namespace

std::vector<Occurrence> SymbolTable::references_at(size_t offset) const {
  std::vector<bool> wanted(symbols.size());
  std::vector<Occurrence> found;
  for (const Occurrence& occurrence : occurrences) {
    if (!occurrence.span.contains(offset) || occurrence.role == Role::implicit_definition)
      continue;
    if (symbols[occurrence.symbol].is_check_variable) {
      add_in_order(check_flow.references_at(occurrence.symbol, offset), found);
      return found;
    }
    wanted[occurrence.symbol] = true;
  }
  std::ranges::copy_if(occurrences, std::back_inserter(found),
                       [&](const Occurrence& occurrence) { return wanted[occurrence.symbol]; });
  return found;
}

std::vector<uint32_t> SymbolTable::functions_named(std::string_view name) const {
  const std::string wanted = read_name(name).name;
  std::vector<uint32_t> numbers;
  for (uint32_t number = 0; number < functions.size(); ++number)
    if (functions[number].name == wanted || functions[number].name.ends_with("::" + wanted))
      numbers.push_back(number);
  if (numbers.empty() && !wanted.empty())
    for (uint32_t number = 0; number < functions.size(); ++number)
      if (is_demangled_name(wanted, functions[number].name))
        numbers.push_back(number);
  return numbers;
}

std::vector<Occurrence> SymbolTable::references_to(std::string_view name,
                                                   std::string_view function) const {
  const std::vector<uint32_t> scopes = functions_named(function);
  const std::vector<bool> named = find_named(symbols, name);
  auto is_named = [&](const Symbol& symbol) { return named[&symbol - symbols.data()]; };
  auto is_local = [&](const Symbol& symbol) {
    return is_named(symbol) && std::ranges::binary_search(scopes, symbol.function);
  };
  // A log has the same function in each of thousands of dumps.
  std::vector<Span> bodies;
  for (const uint32_t scope : scopes)
    bodies.push_back(functions[scope].span);
  merge_spans(bodies);
  auto lies_in_function = [&](Span span) {
    const auto body = std::ranges::lower_bound(bodies, span.end, {}, &Span::end);
    return body != bodies.end() && body->contains(span);
  };
  const bool has_local = !function.empty() && std::ranges::any_of(symbols, is_local);
  std::vector<bool> wanted(symbols.size());
  for (const Occurrence& occurrence : occurrences)
    if (const Symbol& symbol = symbols[occurrence.symbol]; is_named(symbol))
      if (function.empty() || (has_local ? is_local(symbol) : lies_in_function(occurrence.span)))
        wanted[occurrence.symbol] = true;

  std::vector<Occurrence> found;
  CheckFlow::Events in_checks;
  for (uint32_t symbol = 0; symbol < symbols.size() && !function.empty(); ++symbol)
    if (wanted[symbol] && symbols[symbol].is_check_variable) {
      std::ranges::copy(check_flow.with_definitions(symbol, lies_in_function),
                        std::back_inserter(in_checks));
      wanted[symbol] = false;
    }
  for (const Occurrence& occurrence : occurrences)
    if (wanted[occurrence.symbol] &&
        (function.empty() || has_local || occurrence.role != Role::use ||
         lies_in_function(occurrence.span)))
      found.push_back(occurrence);
  add_in_order(in_checks, found);
  return found;
}

SymbolTable find_symbols(RegionMap& document) {
  SymbolTable table;
  // Machine functions follow the module that they were made from.
  const MachineCode& machine = document.machine_code();
  std::span<const MachineFunction> rest = machine.functions();
  uint32_t first_of_module = 0;
  const auto add_machine_code_before = [&](size_t offset) {
    const auto is_before = [&](const MachineFunction& one) { return one.whole.begin < offset; };
    const size_t count = std::ranges::partition_point(rest, is_before) - rest.begin();
    if (count > 0)
      add_machine_symbols(machine.text(), rest.first(count), first_of_module, table);
    rest = rest.subspan(count);
  };
  for (const Span module : document.ir_modules()) {
    add_machine_code_before(module.begin);
    first_of_module = table.symbols.size();
    add_ir_symbols(document.ir_text(), module, table);
  }
  add_machine_code_before(SIZE_MAX);
  add_symbols_outside_ir(document, table);
  std::ranges::stable_sort(table.occurrences, std::less(), &Occurrence::span);
  return table;
}

std::vector<Span> find_definitions(RegionMap& document) {
  std::vector<Span> definitions;
  for (const Span module : document.ir_modules())
    add_ir_definitions(document.ir_text(), module, definitions);
  SymbolTable table;
  add_symbols_outside_ir(document, table);
  for (const Occurrence& occurrence : table.occurrences)
    if (occurrence.role == Role::definition)
      definitions.push_back(occurrence.span);
  std::sort(definitions.begin(), definitions.end());
  return definitions;
}

} // namespace irscan
