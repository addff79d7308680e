#include "scanner/match/count_by.h"

#include "support/text.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace irscan {
namespace {

std::string_view value_of(std::string_view key, const FileHits& file, const HitLine& line) {
  if (key == "file")
    return file.path;
  if (line.place && key == "function")
    return line.place->function;
  if (line.place && key == "dump")
    return line.place->dump;
  const auto binding = std::ranges::find(line.bindings, key, &Binding::name);
  return binding != line.bindings.end() ? std::string_view(binding->value) : "";
}

} // namespace

HitCounter::HitCounter(std::string_view keys, const Pattern& pattern) {
  std::vector<std::string_view> known = names_bound_by(pattern);
  known.insert(known.end(), {type_binding, "function", "dump", "file"});
  do {
    const std::string& key = keys_.emplace_back(trim(take_until(keys, ',')));
    if (!is_one_of(key, known))
      throw Error(fmt::format("--count-by: there is no '{}'; with this pattern, choose from {}",
                              key, fmt::join(known, ", ")));
  } while (!keys.empty());
}

bool HitCounter::needs_types() const { return std::ranges::count(keys_, type_binding) > 0; }

bool HitCounter::needs_places() const {
  return std::ranges::count(keys_, "function") + std::ranges::count(keys_, "dump") > 0;
}

void HitCounter::add(const FileHits& hits) {
  std::unordered_map<std::string, uint64_t> names;
  for (const HitLine& line : hits.lines) {
    std::string name;
    for (const std::string& key : keys_) {
      const std::string_view value = value_of(key, hits, line);
      append_item(name, ", ", value.empty() ? "-" : value);
    }
    ++names[name];
  }
  tally_.add(hits.path, !hits.part.empty(), names);
}

} // namespace irscan
