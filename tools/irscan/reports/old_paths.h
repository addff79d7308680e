// Works out which of today's files the paths of an earlier report stand for.
#pragma once

#include "scanner/tree/walk.h"
#include "tools/irscan/reports/old_reports.h"

#include <string>
#include <vector>

namespace irscan {

/// For each of the report's modules or findings, the absolute path that its file would have today,
/// through `as_utf8`. It is empty for one whose root has no counterpart in `workspace`.
std::vector<std::string> locate_today(const OldReport& report, const Workspace& workspace,
                                      const Tree& tree);

} // namespace irscan
