// What the terminal's report says of a snapshot, for the first page to say too.
#pragma once

#include "tools/irscan/serve/snapshot.h"

#include <set>

namespace irscan {

struct ScanOutline {
  /// A heading of the report.
  struct Group {
    std::string title;
    uint64_t modules = 0;
    std::set<std::string_view> paths;
  };
  std::vector<Group> groups;
  /// What the counts leave out, lest they be taken to cover everything.
  std::vector<std::string> caveats;
};

/// It lasts as long as the snapshot.
const ScanOutline& outline_of(const Snapshot& snapshot);

} // namespace irscan
