// The lints that need a parsed module: faulty intrinsics, and debug info that is dropped.
#pragma once

#include "rules/lint/finding.h"
#include "rules/module.h"

#include <string>
#include <string_view>
#include <vector>

namespace irscan {

struct ModuleFinding : Finding {
  std::string function; ///< the `llvm.*` function that it is about, if any
};

struct ModuleLint {
  std::vector<ModuleFinding> findings; ///< with the module's own lines
  /// Each llvm.* function that is renamed on load, and its new name.
  std::vector<std::pair<std::string, std::string>> renamed;
  std::vector<std::string> unknown; ///< the llvm.* functions that are no intrinsics
  std::string limit_passed;         ///< why LLVM did not finish, if it met a limit
};

/// Whether `lint_module` could find anything in this text.
bool may_have_module_findings(std::string_view text);

/// Finds calls of faulty intrinsics, and debug info that is dropped. It finds nothing in a module
/// that LLVM cannot parse or crashes on, which is for a scan to report. It runs jobs of its own.
ModuleLint lint_module(const ModuleSource& source, const Limits& limits);

} // namespace irscan
