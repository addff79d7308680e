// Settles the statuses that rest on another file: those of the modules that some test names.
#pragma once

#include "rules/file_record.h"
#include "rules/lit/use.h"
#include "rules/module.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace irscan {

/// A use as seen from the module.
struct LocatedUse {
  const ModuleUse* use = nullptr;
  std::string test;          ///< its path from the module's folder; empty for the module's own file
  uint32_t hidden_lines = 0; ///< those of the file above the text that the tool is given
};

/// Whether `judge` will look at the use's checks, which are costly to read.
bool needs_checks(const ModuleUse& use, Verdict verdict);

/// Sets `status` and `reason`. Without located_uses the module must simply be valid.
void judge(ModuleResult& module, std::span<const LocatedUse> located_uses);

struct RecordedFile {
  std::string_view path; ///< absolute
  FileRecord* record = nullptr;
};

/// Few records do, and the others may be left out.
inline bool affects_cross_file_statuses(const FileRecord& record) {
  return !record.external_uses.empty() || (!record.is_read_by_own_test && !record.modules.empty());
}

/// Works from the records alone, and reads no file.
void update_cross_file_statuses(std::span<const RecordedFile> files);

} // namespace irscan
