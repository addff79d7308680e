#include "scanner/editor/names.h"

#include <algorithm>

namespace irscan {

BufferNames::BufferNames(std::string_view path, std::string_view text)
    : path(path), text(text), language(language_of_text(path, text)) {
  RegionMap regions(text, language);
  table = find_symbols(regions);
  modules = regions.ir_modules();
  machine_functions = regions.machine_code().functions();
}

const Occurrence* BufferNames::name_at(size_t cursor) const {
  const Occurrence* found = nullptr;
  for (const Occurrence& occurrence : table.occurrences)
    if (occurrence.span.begin <= cursor && cursor <= occurrence.span.end &&
        occurrence.role != Occurrence::Role::implicit_definition)
      found = &occurrence;
  return found;
}

std::vector<Occurrence> BufferNames::references_at(size_t cursor) const {
  const Occurrence* name = name_at(cursor);
  return name ? table.references_at(name->span.begin) : std::vector<Occurrence>();
}

std::vector<Occurrence> BufferNames::definitions_at(size_t cursor) const {
  std::vector<Occurrence> found = references_at(cursor);
  std::erase_if(found, [](const Occurrence& one) { return one.role == Occurrence::Role::use; });
  return found;
}

std::optional<Span> BufferNames::module_at(size_t offset) const {
  const auto module = std::ranges::upper_bound(modules, offset, {}, &Span::end);
  return module != modules.end() && module->contains(offset) ? std::optional(*module)
                                                             : std::nullopt;
}

} // namespace irscan
