// A file's record as the index keeps it, with the conditions under which it holds.
#pragma once

#include "scanner/scan/scan.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace irscan {

class RecordKeeper {
public:
  explicit RecordKeeper(const ScanOptions& options);

  std::string store(const FileRecord& record) const;

  /// Nothing unless this program made it with these options. A scan that writes the index also
  /// wants the same limits, and gives a module that ran into one another try; other commands take
  /// the scan's word, rather than wait for each timeout again.
  std::optional<FileRecord> recall(std::string_view stored) const;

  /// Equal for scans whose records mean the same.
  uint64_t fingerprint() const { return uint64_t{options_key_} << 32 | limits_key_; }

private:
  uint32_t options_key_;
  uint32_t limits_key_;
  bool minds_limits_;
};

} // namespace irscan
