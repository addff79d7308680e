#include "scanner/tree/listing.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <dirent.h>
#include <vector>

namespace irscan {

std::optional<std::string> read_listing(int folder_descriptor) {
  std::string keys; // each name, with a slash if it is a folder, and a NUL
  alignas(dirent64) std::array<char, 32 << 10> buffer;
  while (const ssize_t size = getdents64(folder_descriptor, buffer.data(), buffer.size())) {
    if (size < 0)
      return std::nullopt;
    for (ssize_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(&buffer[at]);
      at += entry->d_reclen;
      if (const std::string_view name = entry->d_name; name != "." && name != "..")
        keys.append(name).append(entry->d_type == DT_DIR ? "/" : "").push_back('\0');
    }
  }
  std::vector<std::string_view> sorted;
  for (size_t at = 0; at < keys.size(); at += sorted.back().size() + 1)
    sorted.emplace_back(&keys[at]);
  std::ranges::sort(sorted);

  std::string listing;
  listing.reserve(keys.size() + sorted.size());
  for (const std::string_view key : sorted) {
    const bool is_folder = key.ends_with('/');
    listing.push_back(is_folder ? 'd' : 'f');
    listing.append(key.substr(0, key.size() - (is_folder ? 1 : 0))).push_back('\0');
  }
  return listing;
}

ListedEntry take_entry(std::string_view& listing) {
  const size_t end = listing.find('\0', 1);
  const ListedEntry entry{listing.substr(1, end - 1), listing[0] == 'd'};
  listing.remove_prefix(end == listing.npos ? listing.size() : end + 1);
  return entry;
}

bool has_entry(std::string_view listing, std::string_view name) {
  // A greater name ends the search, unless it starts with `name`: ".git-blame-ignore-revs" comes
  // before the folder ".git".
  while (!listing.empty())
    if (const ListedEntry entry = take_entry(listing); entry.name >= name)
      if (entry.name == name || !entry.name.starts_with(name))
        return entry.name == name;
  return false;
}

} // namespace irscan
