// Which failures are listed, and under which headings. The terminal and the web page share it.
#pragma once

#include "tools/irscan/scan/report.h"

#include <functional>
#include <string>
#include <vector>

namespace irscan {

using ModuleTest = std::function<bool(const ReportedModule&)>;

/// Once a pass breaks the IR, every later dump of the log is broken too. So only the first of a
/// log is taken, unless `every_dump` is set.
std::vector<const ReportedModule*> select_modules(const ScanReport& report, bool every_dump,
                                                  const ModuleTest& is_wanted);

/// The modules that make the command fail, but for those on which the LLVMs disagree.
std::vector<const ReportedModule*> agreed_failures(const ScanReport& report, bool every_dump);

struct CauseGroup {
  std::string title;
  std::vector<const ReportedModule*> modules;
};

/// The largest group comes first.
std::vector<CauseGroup> group_by_cause(const std::vector<const ReportedModule*>& modules);

} // namespace irscan
