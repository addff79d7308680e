// Finds in an earlier report what corresponds to the present one's entries.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace irscan {

/// What tells an entry of a report from the others. Put its strings through `as_utf8`, as the
/// baseline's were.
struct Identity {
  std::string path;
  std::string below_root;
  std::string within_file;
};

/// For each of `now`, its place in `before`; none is used twice, and equals pair up in order. They
/// go by the path as shown, so that a part of a tree can be held against the whole, or else by the
/// path below the root, so that a tree may move.
std::vector<std::optional<size_t>> pair_up(const std::vector<Identity>& now,
                                           const std::vector<Identity>& before);

} // namespace irscan
