// Everything that a scan keeps about one file. It depends on that file's name and bytes alone.
#pragma once

#include "rules/module.h"

#include <string>
#include <vector>

namespace irscan {

struct FileRecord {
  std::vector<ModuleResult> modules;
  /// What its RUN lines name, sorted, each once, with one blank between names. One string rather
  /// than a list, since every scan decodes every record.
  std::string passes;
  std::string triples;

  IRSCAN_FIELDS(modules, passes, triples)
};

} // namespace irscan
