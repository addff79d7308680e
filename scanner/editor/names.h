// The names in a buffer, as an editor asks about them: by the place of the cursor.
#pragma once

#include "index/lex/machine_functions.h"
#include "index/xref/symbols.h"

#include <optional>
#include <string_view>
#include <vector>

namespace irscan {

/// It points into the text.
struct BufferNames {
  BufferNames(std::string_view path, std::string_view text);

  std::string_view path;
  std::string_view text;
  Language language;
  std::vector<Span> modules;
  std::vector<MachineFunction> machine_functions;
  SymbolTable table;

  /// The name that the cursor is on or just after; null if there is none.
  const Occurrence* name_at(size_t cursor) const;
  /// All the occurrences of that name, in order.
  std::vector<Occurrence> references_at(size_t cursor) const;
  /// Those among them that define it.
  std::vector<Occurrence> definitions_at(size_t cursor) const;

  std::optional<Span> module_at(size_t offset) const;
  const Symbol& symbol_of(const Occurrence& occurrence) const {
    return table.symbols[occurrence.symbol];
  }
};

} // namespace irscan
