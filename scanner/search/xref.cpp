#include "scanner/search/xref.h"

#include "index/query/spelling.h"
#include "index/xref/symbols.h"

#include <fmt/format.h>

#include <algorithm>

namespace irscan {
namespace {

std::optional<size_t> offset_of(std::string_view text, uint32_t line, uint32_t column) {
  size_t start = byte_order_mark_size(text);
  for (; line > 1 && start < text.size(); --line)
    start = next_line_start(text, start);
  if (start + column > next_line_start(text, start))
    return std::nullopt;
  return start + column - 1;
}

std::string explain_absence(const XrefTarget& target, const SymbolTable& table) {
  if (target.name.empty())
    return fmt::format("no name at line {}, column {}", target.line, target.column);
  std::vector<std::string_view> names;
  if (!target.function.empty() && table.functions_named(target.function).empty()) {
    for (const FunctionSpan& function : table.functions)
      names.push_back(std::string_view(function.name).substr(function.name.rfind(':') + 1));
    return describe_unknown("function", target.function, names);
  }
  if (!target.function.empty())
    return fmt::format("'{}' is not used in {}", target.name, target.function);
  for (const Symbol& symbol : table.symbols)
    names.emplace_back(symbol.name);
  return describe_unknown("name", target.name, names);
}

} // namespace

References find_references(const XrefTarget& target, FileText::View document) {
  RegionMap regions(document.text, document.language);
  const SymbolTable table = find_symbols(regions);
  std::vector<Occurrence> found;
  References references{target.name};
  if (!target.name.empty()) {
    found = table.references_to(target.name, target.function);
  } else if (const auto offset = offset_of(document.text, target.line, target.column)) {
    found = table.references_at(*offset);
    for (const Occurrence& occurrence : found)
      if (occurrence.span.contains(*offset))
        references.name = occurrence.span.in(document.text);
  }
  if (found.empty())
    references.complaint = explain_absence(target, table);

  std::vector<Span> spans(found.size());
  std::ranges::transform(found, spans.begin(), &Occurrence::span);
  merge_spans(spans);
  references.hits = {.part = std::string(document.part),
                     .lines = lines_of_spans(document.text, spans),
                     .bytes_searched = document.text.size()};
  LineCounter lines(document.text);
  for (const Occurrence& occurrence : found)
    if (occurrence.role != Occurrence::Role::use)
      references.defining_lines.push_back(lines.line_at(occurrence.span.begin));
  return references;
}

} // namespace irscan
