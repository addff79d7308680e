// Lints one file, and notes what can be decided only once all files are known.
#pragma once

#include "engine/jobs.h"
#include "rules/lint/finding.h"
#include "rules/lint/negative_checks.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace irscan {

/// What a CHECK-NOT forbids. It becomes a finding if LLVM turns out never to print it.
struct ForbiddenSpelling {
  Spelling spelling;
  std::string source_line;
};

struct FileLint {
  std::vector<Finding> findings;
  std::vector<ForbiddenSpelling> forbidden;
  /// A path from this file's folder, and a prefix, for each `FileCheck %S/path --check-prefix=X`.
  std::vector<std::pair<std::string, std::string>> prefixes_for_other_files;
  std::string limit_passed;    ///< why LLVM could not read one of its modules in full, if so
  uint32_t first_run_line = 0; ///< 0 if it is no test
  bool names_other_files = false;
  uint64_t hash = 0; ///< of a test
};

/// Runs jobs of its own. `rules` only saves work: the findings may be of any rule.
FileLint lint_file(std::string_view path, std::string_view text, const LintRuleSet& rules,
                   const Limits& limits);

Finding stale_check_finding(const ForbiddenSpelling& forbidden, std::string_view printed_instead);

} // namespace irscan
