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

struct LintOptions {
  WorkspaceOptions workspace;
  Limits limits;
  LintRuleSet rules = LintRuleSet::defaults();
  std::function<void(uint64_t done, uint64_t total)> on_progress; ///< called from any thread
};

struct LintedFile {
  std::string path; ///< as shown
  std::string_view below_root;
  bool is_test = false;
  std::vector<Finding> findings; ///< by line
};

struct LintResult {
  Workspace workspace;
  Tree tree;
  std::vector<LintedFile> files;    ///< in the order of their paths
  std::vector<SkippedFile> skipped; ///< likewise; those that might have had findings
  double seconds = 0;
};

/// The index only supplies the roots and their files: every file is read.
LintResult lint(const LintOptions& options);

} // namespace irscan
