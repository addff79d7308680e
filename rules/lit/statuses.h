// Gives a module its status, from LLVM's verdict and from what tests do with the module.
// docs/statuses.md states the rules for users.
#pragma once

#include "rules/file_record.h"
#include "rules/lit/assessment.h"
#include "rules/lit/use.h"
#include "rules/module.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace irscan {

/// Whether `judge` will look at the use's checks, which are costly to read.
bool needs_checks(const ModuleUse& use, Verdict verdict);

/// Sets `status` and `reason`. A module with no uses must simply be valid. `are_whole_test` says
/// that the test can fail only through these uses. It may run jobs, so no batch may have any
/// waiting.
void judge(ModuleResult& module, std::span<const LocatedUse> located_uses, const Limits& limits,
           bool are_whole_test = false);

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
void update_cross_file_statuses(std::span<const RecordedFile> files, const Limits& limits);

} // namespace irscan
