// Gives a module its status, from LLVM's verdict and from what tests do with the module.
// docs/statuses.md states the rules for users.
#pragma once

#include "rules/file_record.h"
#include "rules/lit/use.h"
#include "rules/module.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace irscan {

/// A use, with what is needed to name its test and to number lines as its tool would.
struct LocatedUse {
  const ModuleUse* use = nullptr;
  std::string test;          ///< its path from the module's folder; empty for the module's own file
  uint32_t hidden_lines = 0; ///< of the file, above the part that the tool is given
};

/// Whether `judge` will look at the use's checks, which are costly to read.
bool needs_checks(const ModuleUse& use, Verdict verdict);

/// Sets `status` and `reason`. A module with no uses must simply be valid.
void judge(ModuleResult& module, std::span<const LocatedUse> located_uses);

struct RecordedFile {
  std::string_view path; ///< absolute
  FileRecord* record = nullptr;
};

/// Whether the file names others, or may get its status from another test. Few do, and the rest
/// need not be given to `update_cross_file_statuses`.
inline bool affects_cross_file_statuses(const FileRecord& record) {
  return !record.external_uses.empty() || (!record.is_read_by_own_test && !record.modules.empty());
}

/// Judges again each file that has no RUN line for its modules and that another test names, such as
/// `Inputs/bad.bc`. It works from the records alone, and reads no file.
void update_cross_file_statuses(std::span<const RecordedFile> files);

} // namespace irscan
