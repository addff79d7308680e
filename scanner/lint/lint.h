// `irscan lint`: finds tests that pass whatever the compiler does.
#pragma once

#include "engine/jobs.h"
#include "rules/lint/finding.h"
#include "scanner/tree/walk.h"

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// What to do with the edits of findings.
enum class Fixing : uint8_t { none, to_patch, in_files };

struct LintOptions {
  WorkspaceOptions workspace;
  Limits limits;
  RuleSwitches switches; ///< of the flags, which win over the settings
  Fixing fixing = Fixing::none;
  std::function<void(uint64_t done, uint64_t total)> on_progress; ///< called from any thread
};

struct LintedFile {
  std::string path; ///< as shown
  std::string_view below_root;
  bool is_test = false;
  std::vector<Finding> findings; ///< by line; without those that were fixed
  LintRuleSet rules;             ///< that were applied
  uint32_t ignored = 0;          ///< how many findings its comments silence
  uint32_t fixes = 0;            ///< how many were fixed, in the file or in `patch`
  std::string patch;
};

struct LintResult {
  Workspace workspace;
  Tree tree;
  std::vector<LintedFile> files;    ///< in the order of their paths
  std::vector<SkippedFile> skipped; ///< likewise; those that might have had findings
  double seconds = 0;
};

/// Whether --fix applies the finding's edits. A wrong suffix is fixed only if its rule is named,
/// since the type may be the mistake.
bool is_fixed_with(const RuleSwitches& switches, const Finding& finding);

/// The index only supplies the roots and their files: every file is read.
LintResult lint(const LintOptions& options);

} // namespace irscan
