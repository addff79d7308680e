#include "scanner/tree/listing.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <ctime>
#include <dirent.h>
#include <vector>

namespace irscan {

constexpr int64_t second_ns = 1'000'000'000;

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

bool lists(std::string_view listing, std::string_view name) {
  while (!listing.empty())
    if (const ListedEntry entry = take_entry(listing); entry.name >= name)
      if (entry.name == name || !entry.name.starts_with(name))
        return entry.name == name;
  return false;
}

bool is_racy(const FileStamp& stamp, int64_t read_at_ns) {
  // The kernel's file clock ticks at least every 10 ms; some file systems keep every other second.
  const int64_t tick_ns = stamp.changed_ns % second_ns == 0 ? 2 * second_ns : second_ns / 50;
  return stamp.changed_ns > read_at_ns - tick_ns;
}

int64_t wall_clock_ns() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  return now.tv_sec * second_ns + now.tv_nsec;
}

} // namespace irscan
