// The fingerprint by which GitHub follows an alert, `primaryLocationLineHash`.
//
// GitHub's upload action works it out for a report that lacks it, and warns of one that differs
// from its own. So this gives the same value, and an alert stays the same however it is uploaded.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace irscan {

class LineHashes {
public:
  explicit LineHashes(std::string_view text) : rest_(text) {}

  /// Such as "9a1f0c27e3b45d68:1". Lines count from 1; past the last it is empty.
  std::string of_line(uint32_t line);

private:
  std::string_view rest_;
  bool has_ended_ = false;
  std::vector<std::pair<uint64_t, uint32_t>> lines_; ///< each hash, and which line with it this is
  std::unordered_map<uint64_t, uint32_t> counts_;
};

} // namespace irscan
