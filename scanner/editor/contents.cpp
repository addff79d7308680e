#include "scanner/editor/contents.h"

#include "support/characters.h"
#include "support/text.h"

#include <algorithm>

namespace irscan {
namespace {

using EntryKind = ContentsEntry::Kind;

std::optional<EntryKind> kind_at_top_level(const Symbol& symbol) {
  if (symbol.sigil == '@')
    return EntryKind::global;
  if (symbol.sigil == '%')
    return EntryKind::type;
  const bool is_named = !symbol.name.empty() && !ascii::is_digit(symbol.name[0]);
  return symbol.sigil == '!' && is_named ? std::optional(EntryKind::metadata) : std::nullopt;
}

/// `loop:`, or in machine IR `bb.1 (align 16):`.
bool is_label(const Occurrence& definition, const Symbol& symbol, std::string_view text) {
  const std::string_view written = definition.span.in(text);
  return symbol.sigil == '%' && !written.starts_with('%') &&
         (written.starts_with("bb.") || text.substr(definition.span.end).starts_with(':'));
}

/// A block lasts until the next one starts.
void add_block(ContentsEntry& function, Span label, std::string_view text) {
  if (!function.blocks.empty()) {
    Span& last = function.blocks.back().span;
    last.end = last.begin + trim_end(Span{last.begin, label.begin}.in(text)).size();
  }
  function.blocks.push_back(
      {std::string(label.in(text)), EntryKind::block, {label.begin, function.span.end}, label});
}

} // namespace

std::vector<ContentsEntry> list_contents(const BufferNames& names) {
  std::vector<ContentsEntry> entries;
  for (const FunctionSpan& function : names.table.functions)
    entries.push_back({(names.language == Language::c ? "" : "@") + function.name,
                       EntryKind::function,
                       function.span,
                       {function.span.begin, function.span.begin}});
  const auto start_of = [](const ContentsEntry& entry) { return entry.span.begin; };
  std::ranges::stable_sort(entries, {}, start_of);

  std::vector<ContentsEntry> others;
  for (const Occurrence& occurrence : names.table.occurrences) {
    const Symbol& symbol = names.symbol_of(occurrence);
    if (occurrence.role != Occurrence::Role::definition || symbol.is_check_variable)
      continue;
    const Span span = occurrence.span;
    const auto after = std::ranges::upper_bound(entries, span.begin, {}, start_of);
    if (after != entries.begin() && std::prev(after)->span.contains(span)) {
      ContentsEntry& function = *std::prev(after);
      if (symbol.function == no_function && function.name_span.size() == 0)
        function.name_span = span;
      else if (is_label(occurrence, symbol, names.text))
        add_block(function, span, names.text);
    } else if (const std::optional<EntryKind> kind = kind_at_top_level(symbol);
               kind && names.text[span.begin] == symbol.sigil) { // a stray `RUN:` is no type
      const size_t end = span.end + trim_end(rest_of_line(names.text, span.end)).size();
      others.push_back({std::string(span.in(names.text)), *kind, {span.begin, end}, span});
    }
  }
  std::ranges::move(others, std::back_inserter(entries));
  std::ranges::stable_sort(entries, {}, start_of);
  return entries;
}

} // namespace irscan
