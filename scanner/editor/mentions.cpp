#include "scanner/editor/mentions.h"

#include "index/lex/lit/checks.h"
#include "index/lex/machine_lexer.h"
#include "support/text.h"

#include <algorithm>

namespace irscan {
namespace {

/// The value of each `name:` in some YAML, without its quotes.
std::vector<std::string_view> values_of_name_keys(std::string_view yaml) {
  constexpr std::string_view key = "name:";
  std::vector<std::string_view> values;
  for (size_t at = 0; (at = find_text(yaml, key, at)) != yaml.npos; at += key.size()) {
    const size_t start =
        ascii::run_end(yaml, at + key.size(), [](char c) { return is_one_of(c, " \t'\""); });
    if ((at == 0 || !is_name_character(yaml[at - 1])) &&
        !trim_start(line_around(yaml, at)).starts_with('#'))
      values.push_back(Span{start, ascii::run_end(yaml, start, is_name_character)}.in(yaml));
  }
  return values;
}

/// The "loop" of each `bb.1.loop`, and likewise for stack objects.
std::vector<std::string_view> names_after_numbers(const BufferNames& names, Span function) {
  std::vector<std::string_view> suffixes;
  const auto& all = names.table.occurrences;
  for (auto next =
           std::ranges::lower_bound(all, Span{function.begin}, std::less(), &Occurrence::span);
       next != all.end() && function.contains(next->span); ++next) {
    std::string_view written = next->span.in(names.text);
    consume(written, "%");
    const MachineName read = read_machine_name(written);
    if (read.kind == MachineName::Kind::numbered && written.size() > read.name.size())
      suffixes.push_back(written.substr(read.name.size() + 1));
  }
  return suffixes;
}

/// The function that a LABEL names, if it checks assembly or machine IR.
std::string_view labelled_function(const CheckDirective& check) {
  std::string_view pattern = check.pattern;
  if (check.kind != CheckKind::label)
    return {};
  if (consume(pattern, "name: "))
    return trim(pattern);
  consume(pattern, "{{^}}");
  return pattern.ends_with(':') ? pattern.substr(0, pattern.size() - 1) : std::string_view();
}

} // namespace

std::vector<Span> mentions_in_checks(const BufferNames& names, const Symbol& global) {
  std::vector<Span> mentions;
  const auto is_namesake = [&](const Symbol& other) {
    return other.sigil == '@' && other.name == global.name;
  };
  if (global.name.empty() || std::ranges::count_if(names.table.symbols, is_namesake) > 1)
    return mentions; // a check does not say which module it is about
  RegionMap regions(names.text, names.language);
  for (std::string_view rest = names.text; !rest.empty();) {
    const auto check = regions.check_on(Span::of(trim_end(take_until(rest, '\n')), names.text));
    if (!check)
      continue;
    if (const std::string_view function = labelled_function(*check); function == global.name)
      mentions.push_back(Span::of(function, names.text));
    IrLexer lexer(check->pattern, IrDialect::check);
    while (const IrToken token = lexer.next()) {
      const Span span = Span::of(token.text, names.text);
      const bool is_in_word = ascii::is_word(names.text[span.begin - 1]); // as in `call f@PLT`
      if (token.kind == IrToken::Kind::global && token.name() == global.name && !is_in_word)
        mentions.push_back({span.begin + 1, span.end});
    }
  }
  return mentions;
}

std::vector<MachineFunction> machine_functions_of(const BufferNames& names, size_t offset) {
  const auto next_module = std::ranges::upper_bound(names.modules, offset, {}, &Span::begin);
  const size_t end = next_module == names.modules.end() ? names.text.size() : next_module->begin;
  std::vector<MachineFunction> functions;
  for (const MachineFunction& function : names.machine_functions)
    if (!function.is_dump && Span{offset, end}.contains(function.whole.begin))
      functions.push_back(function);
  return functions;
}

std::vector<Span> mentions_in_machine_code(const BufferNames& names, const Occurrence& definition) {
  const Symbol& symbol = names.symbol_of(definition);
  const bool is_local = symbol.function != no_function;
  const std::string& owner = is_local ? names.table.functions[symbol.function].name : symbol.name;
  std::vector<Span> mentions;
  for (const MachineFunction& function : machine_functions_of(names, definition.span.begin)) {
    if (function.name != owner || (!is_local && symbol.sigil != '@'))
      continue;
    // The first name is the function's own, and the others are those of its stack objects.
    std::vector<std::string_view> written = values_of_name_keys(header_of(function).in(names.text));
    const auto others = written.begin() + !written.empty();
    is_local ? written.erase(written.begin(), others) : written.erase(others, written.end());
    if (is_local)
      std::ranges::copy(names_after_numbers(names, function.whole), std::back_inserter(written));
    for (const std::string_view name : written)
      if (name == symbol.name)
        mentions.push_back(Span::of(name, names.text));
  }
  return mentions;
}

} // namespace irscan
