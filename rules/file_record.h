// Everything that a scan keeps about one file. It depends on that file's name and bytes alone.
#pragma once

#include "rules/module.h"

#include <string>
#include <vector>

namespace irscan {

struct FileRecord {
  std::vector<ModuleResult> modules;

  IRSCAN_FIELDS(modules)
};

} // namespace irscan
