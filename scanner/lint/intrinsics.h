// The lints that need a parsed module: faulty intrinsics, and debug info that is dropped.
#pragma once

#include "rules/lint/finding.h"
#include "rules/module.h"

#include <string>
#include <string_view>
#include <vector>

namespace irscan {

struct ModuleLint {
  std::vector<Finding> findings; ///< with the module's own lines
  /// Each llvm.* function that is renamed on load, and its new name.
  std::vector<std::pair<std::string, std::string>> renamed;
  std::vector<std::string> unknown; ///< the llvm.* functions that are no intrinsics

  IRSCAN_FIELDS(findings, renamed, unknown)
};

/// Whether `lint_module` could find anything in this text.
bool may_have_module_findings(std::string_view text);

/// The job: finds calls of faulty intrinsics, and debug info that is dropped. It finds nothing in
/// a module that cannot be parsed. `text` has no comments.
ModuleLint lint_module(const Reading& reading, std::string_view text);

} // namespace irscan
