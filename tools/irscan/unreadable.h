// Tells of the files that a command should have read and could not.
#pragma once

#include "scanner/tree/walk.h"
#include "support/terminal.h"

#include <algorithm>

namespace irscan {

/// Returns whether there were any, for which the command exits with 2 after its report.
inline bool report_unreadable(const std::vector<SkippedFile>& skipped) {
  for (const SkippedFile& file : skipped)
    if (file.is_error)
      notice(printable(file.path) + ": " + file.reason);
  return std::ranges::any_of(skipped, &SkippedFile::is_error);
}

} // namespace irscan
