// A rename can go wrong in many ways: the new name is taken, it captures a FileCheck variable, or
// it shifts the numbers of values that have no names. None of those is looked for. The text is
// renamed and its names are resolved again, and every name must then refer to what it did before.
#include "scanner/editor/rename.h"

#include "index/lex/machine_lexer.h"
#include "scanner/editor/mentions.h"
#include "support/error.h"
#include "support/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

namespace irscan {
namespace {

using Role = Occurrence::Role;

bool is_all_digits(std::string_view text) { return std::ranges::all_of(text, ascii::is_digit); }

/// Without the sigil, which a label and a FileCheck variable lack, and machine IR's `%ir.`.
Span after_sigil(const BufferNames& names, Span span, const Symbol& symbol) {
  std::string_view name = span.in(names.text);
  if (consume(name, {&symbol.sigil, 1}) && symbol.sigil == '%' && !names.module_at(span.begin))
    name = read_machine_name(name).name;
  return Span::of(name, names.text);
}

/// The one that a register, a block or the like belongs to; null for a name of the IR.
const MachineFunction* machine_function_of(const BufferNames& names, const Symbol& symbol) {
  if (symbol.function == no_function)
    return nullptr;
  const auto found =
      std::ranges::find(names.machine_functions, names.table.functions[symbol.function].span,
                        &MachineFunction::whole);
  return found == names.machine_functions.end() ? nullptr : &*found;
}

/// A use under `CHECK:` may belong to definitions under both `X86:` and `ARM:`. To rename one of
/// those is to rename the other, and all of its uses.
std::set<Span> linked_spans(const BufferNames& names, const Occurrence& start) {
  std::set<Span> linked;
  const auto add_references_at = [&](Span span) {
    for (const Occurrence& found : names.table.references_at(span.begin))
      linked.insert(found.span);
  };
  const auto is_linked = [&](Span span) { return linked.contains(span); };
  add_references_at(start.span);
  for (size_t known = 0; names.symbol_of(start).is_check_variable && known < linked.size();) {
    known = linked.size();
    for (const auto& event : names.table.check_flow.with_definitions(start.symbol, is_linked))
      if (!is_linked(event.span))
        add_references_at(event.span);
  }
  return linked;
}

/// Blocks and stack objects have only numbers, and so has a register that the YAML speaks of, as in
/// `- { id: 3, class: gr32 }` or `virtual-reg: '%3'`. And `%ir.5` counts the unnamed values of
/// the IR, so to name one of those would shift the others.
bool must_keep_its_number(const BufferNames& names, const Occurrence& name) {
  const Symbol& symbol = names.symbol_of(name);
  const MachineFunction* function = machine_function_of(names, symbol);
  if (function == nullptr)
    return is_one_of(symbol.sigil, "%@") && is_all_digits(symbol.name) &&
           !machine_functions_of(names, name.span.begin).empty();
  const Span header = header_of(*function);
  return read_machine_name(symbol.name).kind == MachineName::Kind::numbered ||
         linked_spans(names, name).begin()->begin < header.end ||
         RE2::PartialMatch(header.in(names.text),
                           fmt::format(R"(id:\s*{}[\s,]+class:)", RE2::QuoteMeta(symbol.name)));
}

/// `^1 = gv: (name: "f")` describes the global by its name, as do the hashes that others hold.
bool is_in_summary(const BufferNames& names, const Occurrence& definition) {
  const Symbol& symbol = names.symbol_of(definition);
  const std::optional<Span> module = names.module_at(definition.span.begin);
  return module && is_one_of(symbol.sigil, "@$") &&
         RE2::PartialMatch(module->in(names.text),
                           fmt::format(R"re((?m)^\s*\^\d+\s*=\s*gv:\s*\(\s*name:\s*"{}")re",
                                       RE2::QuoteMeta(symbol.name)));
}

Occurrence definition_to_rename(const BufferNames& names, size_t cursor) {
  const Occurrence* name = names.name_at(cursor);
  if (name == nullptr)
    throw Error("there is no name here");
  const std::string_view written = name->span.in(names.text);
  const Symbol& symbol = names.symbol_of(*name);
  if (symbol.sigil == 0 && !symbol.is_check_variable)
    throw Error("irscan renames nothing in C, which it reads without preprocessing");
  const std::vector<Occurrence> definitions = names.definitions_at(cursor);
  if (definitions.empty())
    throw Error(fmt::format("'{}' is not defined in this file", written));
  if (std::ranges::count(definitions, Role::implicit_definition, &Occurrence::role) > 0)
    throw Error(fmt::format("'{}' is not written where it is defined", written));
  if (must_keep_its_number(names, definitions.front()))
    throw Error(fmt::format("machine IR knows '{}' only by its number", written));
  if (is_in_summary(names, definitions.front()))
    throw Error(fmt::format("the module's summary knows '{}' by this name", written));
  return definitions.front();
}

std::string quoted_if_need_be(std::string_view name) {
  if (!ascii::is_digit(name[0]) && std::ranges::all_of(name, is_name_character))
    return std::string(name);
  std::string quoted = "\"";
  for (const unsigned char c : name)
    quoted += c < ' ' || c == '"' || c == '\\' ? fmt::format("\\{:02X}", c) : std::string(1, c);
  return quoted + '"';
}

/// How to write the name that the user has typed, without a sigil.
std::string spell_new_name(std::string_view typed, const Symbol& symbol) {
  std::string_view name = trim(typed);
  if (symbol.sigil != 0)
    consume(name, {&symbol.sigil, 1});
  const auto require = [&](bool holds, std::string_view rule) {
    if (!holds)
      throw Error(fmt::format("'{}' will not do: {}", typed, rule));
  };
  require(!name.empty() && name != "\"\"", "a name cannot be empty");
  if (symbol.is_check_variable) {
    const std::string_view word = name.substr(name.starts_with('$'));
    require(!word.empty() && !ascii::is_digit(word[0]) && std::ranges::all_of(word, ascii::is_word),
            "a FileCheck variable has letters, digits and '_', and starts with no digit");
  } else if (is_one_of(symbol.sigil, "!#^") && is_all_digits(symbol.name)) {
    require(is_all_digits(name) && name.size() < 10, "this takes a number");
  } else if (symbol.sigil == '!') {
    require(quoted_if_need_be(name) == name,
            "named metadata has letters, digits and '-$._', and starts with no digit");
  } else {
    require(!is_all_digits(name), "LLVM gives out the numbers, in order");
    const bool has_quotes = name.starts_with('"') && name.find('"', 1) == name.size() - 1;
    if (!has_quotes)
      return quoted_if_need_be(name);
  }
  return std::string(name);
}

/// `define void @f() comdat` means `$f` without writing it, so the two keep the same name.
const Occurrence* comdat_partner(const BufferNames& names, const Occurrence& name) {
  const Symbol& symbol = names.symbol_of(name);
  const std::optional<Span> module = names.module_at(name.span.begin);
  if (!module || !is_one_of(symbol.sigil, "@$"))
    return nullptr;
  const auto partner = std::ranges::find_if(names.table.occurrences, [&](const Occurrence& other) {
    return names.symbol_of(other).sigil == (symbol.sigil == '@' ? '$' : '@') &&
           names.symbol_of(other).name == symbol.name && module->contains(other.span);
  });
  return partner == names.table.occurrences.end() ? nullptr : &*partner;
}

/// Machine IR has narrower rules for its own names, and for those of its module.
void check_for_machine_code(const BufferNames& names, const Occurrence& definition,
                            std::string_view spelt) {
  const Symbol& symbol = names.symbol_of(definition);
  if (machine_function_of(names, symbol) != nullptr && !std::ranges::all_of(spelt, ascii::is_word))
    throw Error("the name of a register has only letters, digits and '_'");
  const bool has_quotes = spelt.starts_with('"') || is_one_of('"', definition.span.in(names.text));
  if (has_quotes && !machine_functions_of(names, definition.span.begin).empty())
    throw Error("irscan cannot rename to or from a name with quotes in machine IR");
}

/// Each without its sigil.
std::set<Span> spans_to_rename(const BufferNames& names, const Occurrence& definition) {
  const Symbol& symbol = names.symbol_of(definition);
  std::set<Span> spans;
  for (const Span span : linked_spans(names, definition))
    spans.insert(after_sigil(names, span, symbol));
  const auto add = std::inserter(spans, spans.end());
  if (symbol.sigil == '@')
    std::ranges::copy(mentions_in_checks(names, symbol), add);
  if (symbol.sigil != 0 && names.module_at(definition.span.begin))
    std::ranges::copy(mentions_in_machine_code(names, definition), add);
  return spans;
}

std::string with_replacements(std::string_view text, const std::vector<Replacement>& replacements) {
  std::string result;
  size_t done = 0;
  for (const auto& [span, replacement] : replacements) {
    result.append(Span{done, span.begin}.in(text)).append(replacement);
    done = span.end;
  }
  return result.append(text.substr(done));
}

/// Whether the occurrences of the two pair off, and so do the symbols that they name.
bool binds_alike(const SymbolTable& before, const SymbolTable& after) {
  constexpr uint32_t unpaired = UINT32_MAX;
  std::vector<uint32_t> new_of_old(before.symbols.size(), unpaired);
  std::vector<uint32_t> old_of_new(after.symbols.size(), unpaired);
  const auto pair_off = [&](const Occurrence& old, const Occurrence& now) {
    if (before.symbols[old.symbol].is_check_variable) // the symbol is all variables of a name
      return old.role == now.role;
    if (new_of_old[old.symbol] == unpaired && old_of_new[now.symbol] == unpaired) {
      new_of_old[old.symbol] = now.symbol;
      old_of_new[now.symbol] = old.symbol;
    }
    return old.role == now.role && new_of_old[old.symbol] == now.symbol;
  };
  return std::ranges::equal(before.occurrences, after.occurrences, pair_off);
}

/// For tables that bind alike: whether the name at `place` is linked to the same ones in both.
bool links_alike(const BufferNames& before, const BufferNames& after, size_t place) {
  const std::set<Span> old_links = linked_spans(before, before.table.occurrences[place]);
  const std::set<Span> new_links = linked_spans(after, after.table.occurrences[place]);
  return std::ranges::equal(before.table.occurrences, after.table.occurrences,
                            [&](const Occurrence& old, const Occurrence& now) {
                              return old_links.contains(old.span) == new_links.contains(now.span);
                            });
}

} // namespace

Span renamable_part(const BufferNames& names, size_t cursor) {
  const Occurrence definition = definition_to_rename(names, cursor);
  return after_sigil(names, names.name_at(cursor)->span, names.symbol_of(definition));
}

std::vector<Replacement> rename_at(const BufferNames& names, size_t cursor,
                                   std::string_view typed) {
  const Occurrence definition = definition_to_rename(names, cursor);
  const std::string spelt = spell_new_name(typed, names.symbol_of(definition));
  check_for_machine_code(names, definition, spelt);
  std::vector<Replacement> replacements;
  for (const Occurrence* renamed : {&definition, comdat_partner(names, definition)})
    if (renamed != nullptr)
      for (const Span span : spans_to_rename(names, *renamed))
        replacements.push_back({span, spelt});
  std::ranges::sort(replacements, std::less(), &Replacement::span);

  const std::string new_text = with_replacements(names.text, replacements);
  const BufferNames after(names.path, new_text);
  if (after.table.occurrences.size() != names.table.occurrences.size())
    throw Error(fmt::format("with '{}', other values would change their numbers", typed));
  if (!binds_alike(names.table, after.table) ||
      !links_alike(names, after, names.name_at(cursor) - names.table.occurrences.data()))
    throw Error(fmt::format("with '{}', some name would refer to another thing", typed));
  return replacements;
}

} // namespace irscan
