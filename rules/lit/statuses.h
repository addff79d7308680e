// Settles the statuses that rest on another file: those of the modules that some test names.
#pragma once

#include "rules/file_record.h"

#include <span>
#include <string_view>

namespace irscan {

struct RecordedFile {
  std::string_view path; ///< absolute
  FileRecord* record = nullptr;
};

/// Few records do, and the others may be left out.
inline bool takes_part_in_settling(const FileRecord& record) {
  return !record.claims.empty() || (!record.is_read_by_own_test && !record.modules.empty());
}

/// Works from the records alone, and reads no file.
void settle_statuses(std::span<const RecordedFile> files);

} // namespace irscan
