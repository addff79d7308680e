// A rename can go wrong in many ways: the new name is taken, it captures a FileCheck variable, or
// it shifts the numbers of values that have no names. None of those is looked for. The text is
// renamed and its names are resolved again, and every name must then refer to what it did before.
#include "scanner/editor/rename.h"

#include "index/lex/intrinsics.h"
#include "index/lex/machine_lexer.h"
#include "scanner/editor/mentions.h"
#include "support/error.h"
#include "support/terminal.h"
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
    throw Error(fmt::format("machine IR knows '{}' only by its number{}", written,
                            std::ranges::count(written, '.') > 1
                                ? "; to change the name after that, rename it in the IR"
                                : ""));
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
  if (symbol.sigil == '%' && name.ends_with(':')) // a label, as it is written
    name.remove_suffix(1);
  const auto require = [&](bool holds, std::string_view rule) {
    if (!holds)
      throw Error(fmt::format("'{}' will not do: {}", typed, rule));
  };
  require(!name.empty() && name != "\"\"", "a name cannot be empty");
  require(!is_one_of(symbol.sigil, "@!") ||
              symbol.name.starts_with(intrinsic_prefix) == name.starts_with(intrinsic_prefix),
          "the names that start with 'llvm.' have a meaning to LLVM, and the others have none");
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

/// To name `%2` leaves a gap before `%3`, which only newer LLVMs read.
void check_for_gap(const BufferNames& names, const Occurrence& definition,
                   const CheckOptions& options) {
  constexpr unsigned first_to_allow_gaps = 19;
  const Symbol& symbol = names.symbol_of(definition);
  const auto is_later_number = [&](const Occurrence& name) {
    const Symbol& other = names.symbol_of(name);
    return name.role != Role::use && definition.span < name.span && other.sigil == symbol.sigil &&
           other.function == symbol.function && is_all_digits(other.name);
  };
  if (!is_one_of(symbol.sigil, "%@") || !is_all_digits(symbol.name) ||
      !names.module_at(definition.span.begin) ||
      std::ranges::none_of(names.table.occurrences, is_later_number))
    return;
  if (const Llvm& llvm = options.limits_for(names.path).chosen_llvm();
      llvm.major_version() < first_to_allow_gaps)
    throw Error(fmt::format("{} allows no gap in the numbers of unnamed values", llvm.title()));
}

/// Empty if there are none.
std::string warn_of_lines_left(const std::vector<uint32_t>& lines, const Symbol& symbol) {
  if (lines.empty())
    return {};
  return fmt::format("'{}' is still spelt out on line {}{}, so the test may now fail", symbol.name,
                     lines.front(),
                     lines.size() > 1 ? " and " + counted(lines.size() - 1, "other line") : "");
}

/// Each without its sigil.
std::set<Span> spans_to_rename(const BufferNames& names, const Occurrence& definition) {
  const Symbol& symbol = names.symbol_of(definition);
  std::set<Span> spans;
  for (const Span span : linked_spans(names, definition))
    spans.insert(after_sigil(names, span, symbol));
  const auto add = std::inserter(spans, spans.end());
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
  const std::optional<Mention> mention = mention_at(names, cursor);
  const Occurrence definition = definition_to_rename(names, mention ? mention->definition : cursor);
  return mention ? mention->span
                 : after_sigil(names, names.name_at(cursor)->span, names.symbol_of(definition));
}

Renaming rename_at(const BufferNames& names, size_t cursor, std::string_view typed,
                   const CheckOptions& options) {
  if (const std::optional<Mention> mention = mention_at(names, cursor))
    cursor = mention->definition;
  const Occurrence definition = definition_to_rename(names, cursor);
  const Symbol& symbol = names.symbol_of(definition);
  const std::string spelt = spell_new_name(typed, symbol);
  check_for_machine_code(names, definition, spelt);
  check_for_gap(names, definition, options);
  std::set<Span> spans = spans_to_rename(names, definition);
  if (const Occurrence* partner = comdat_partner(names, definition))
    spans.merge(spans_to_rename(names, *partner));
  std::vector<Replacement> replacements;
  for (const Span span : spans)
    replacements.push_back({span, spelt});

  const std::string new_text = with_replacements(names.text, replacements);
  const BufferNames after(names.path, new_text);
  if (after.table.occurrences.size() != names.table.occurrences.size())
    throw Error(fmt::format("with '{}', other values would change their numbers", typed));
  if (!binds_alike(names.table, after.table) ||
      !links_alike(names, after, names.name_at(cursor) - names.table.occurrences.data()))
    throw Error(fmt::format("'{}' is taken: some name would refer to another thing", typed));
  return {std::move(replacements),
          warn_of_lines_left(lines_that_may_mention(names, symbol, spans), symbol)};
}

} // namespace irscan
