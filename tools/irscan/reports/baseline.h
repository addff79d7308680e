// Finds in an earlier report what corresponds to the present one's entries.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace irscan {

/// What tells an entry of a report from the others. Put its strings through `as_utf8`, as the
/// baseline's were.
struct Identity {
  std::string path; ///< absolute; for the baseline's entries, as `locate_today` gives it
  std::string within_file;
};

/// For each of `now`, its place in `before`; none is used twice, and equals pair up in order.
std::vector<std::optional<size_t>> pair_up(const std::vector<Identity>& now,
                                           const std::vector<Identity>& before);

} // namespace irscan
