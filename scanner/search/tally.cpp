#include "scanner/search/tally.h"

#include <algorithm>

namespace irscan {

void Tally::add(std::string_view path, bool has_parts,
                const std::unordered_map<std::string, uint64_t>& names) {
  const std::lock_guard lock(mutex_);
  for (const auto& [name, count] : names) {
    Count& total = counts_[name];
    total.count += count;
    if (!has_parts || seen_in_parts_.insert(std::string(path) + '\0' + name).second)
      ++total.files;
  }
}

std::vector<Count> Tally::sorted() const {
  std::vector<Count> counts;
  counts.reserve(counts_.size());
  for (const auto& [name, count] : counts_)
    counts.push_back({name, count.count, count.files});
  std::ranges::sort(counts, [](const Count& a, const Count& b) {
    return a.count != b.count ? a.count > b.count : a.name < b.name;
  });
  return counts;
}

} // namespace irscan
