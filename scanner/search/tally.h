// Adds up how often names occur, and in how many files.
#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace irscan {

struct Count {
  std::string name;
  uint64_t count = 0;
  uint64_t files = 0;
};

class Tally {
public:
  /// Any thread may add. An archive is added once for each member, but counts as one file for each
  /// name.
  void add(std::string_view path, bool has_parts,
           const std::unordered_map<std::string, uint64_t>& names);

  /// The largest first, and then by name.
  std::vector<Count> sorted() const;

private:
  std::mutex mutex_;
  std::unordered_map<std::string, Count> counts_;
  std::unordered_set<std::string> seen_in_parts_;
};

} // namespace irscan
