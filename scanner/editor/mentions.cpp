#include "scanner/editor/mentions.h"

#include "index/lex/lit/checks.h"
#include "index/lex/machine_lexer.h"
#include "support/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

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
  return pattern.substr(0, pattern.size() - pattern.ends_with(':'));
}

/// Its only group is the name.
std::string pattern_of_mention(const Symbol& symbol) {
  const std::string name = RE2::QuoteMeta(symbol.name);
  if (symbol.is_check_variable)
    return fmt::format(R"(\[\[#?({})\b)", name);
  if (symbol.sigil == '@') // assembly has no sigil, and Darwin's has an underscore
    return fmt::format(R"((?:^|[^\w%!#.\[-])_?({})(?:$|[^\w.-]))", name);
  return fmt::format(R"((?:\{0}(?:ir\.)?|\s)({1})(?:$|[^\w.-]))", symbol.sigil, name);
}

/// The checks on a local lie in its function or next to it.
Span reach_of_checks(const BufferNames& names, const Symbol& symbol) {
  Span reach{0, names.text.size()};
  if (symbol.function == no_function)
    return reach;
  const Span own = names.table.functions[symbol.function].span;
  for (const FunctionSpan& other : names.table.functions)
    if (other.span.end <= own.begin)
      reach.begin = std::max(reach.begin, other.span.end);
    else if (other.span.begin >= own.end)
      reach.end = std::min(reach.end, other.span.begin);
  return reach;
}

} // namespace

std::vector<Span> mentions_in_checks(const BufferNames& names, const Symbol& global) {
  std::vector<Span> mentions;
  const auto count_globals = [&](std::string_view name) {
    return std::ranges::count_if(names.table.symbols, [&](const Symbol& other) {
      return other.sigil == '@' && other.name == name;
    });
  };
  if (global.sigil != '@' || global.name.empty() || count_globals(global.name) > 1)
    return mentions; // a check does not say which module it is about
  const bool may_have_underscore = count_globals('_' + global.name) == 0;
  RegionMap regions(names.text, names.language);
  for (std::string_view rest = names.text; !rest.empty();) {
    const auto check = regions.check_on(Span::of(trim_end(take_until(rest, '\n')), names.text));
    if (!check)
      continue;
    if (std::string_view function = labelled_function(*check);
        function == global.name ||
        (may_have_underscore && consume(function, "_") && function == global.name))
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

std::optional<Mention> mention_at(const BufferNames& names, size_t cursor) {
  const auto is_near_cursor = [&](std::string_view name) {
    const size_t start = cursor - std::min(cursor, name.size());
    return contains_text(names.text.substr(start, 2 * name.size() + 1), name);
  };
  if (names.name_at(cursor) != nullptr)
    return std::nullopt;
  for (const Occurrence& name : names.table.occurrences)
    if (const Symbol& symbol = names.symbol_of(name); name.role == Occurrence::Role::definition &&
                                                      symbol.sigil == '@' &&
                                                      is_near_cursor(symbol.name))
      for (const Span span : mentions_in_checks(names, symbol))
        if (span.begin - (names.text[span.begin - 1] == '@') <= cursor && cursor <= span.end)
          return Mention{span, name.span.begin};
  return std::nullopt;
}

std::vector<uint32_t> lines_that_may_mention(const BufferNames& names, const Symbol& symbol,
                                             const std::set<Span>& known) {
  const RE2 pattern(pattern_of_mention(symbol), RE2::Quiet);
  RegionMap regions(names.text, names.language);
  const auto is_mention = [&](Span span, Span line) {
    const Region region = regions.region_at(line, span.begin);
    if (symbol.is_check_variable)
      return region == Region::comment;
    const bool is_bare = symbol.sigil != '@' && ascii::is_blank(names.text[span.begin - 1]);
    return (region == Region::check || (region == Region::run && symbol.sigil == '@')) &&
           (!is_bare || names.text.substr(span.end).starts_with(':')); // a label, and not an opcode
  };
  std::vector<uint32_t> lines;
  LineCounter counter(names.text);
  std::string_view rest = reach_of_checks(names, symbol).in(names.text);
  for (re2::StringPiece name; !symbol.name.empty() && RE2::PartialMatch(rest, pattern, &name);) {
    const Span span = Span::of({name.data(), name.size()}, names.text);
    rest.remove_prefix(span.end - Span::of(rest, names.text).begin);
    if (!known.contains(span) &&
        is_mention(span, Span::of(line_around(names.text, span.begin), names.text)))
      lines.push_back(counter.line_at(span.begin));
  }
  lines.erase(std::ranges::unique(lines).begin(), lines.end());
  return lines;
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
