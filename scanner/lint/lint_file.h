// Lints one file, and notes what can be decided only once all files are known.
#pragma once

#include "engine/jobs.h"
#include "rules/lint/finding.h"
#include "rules/lint/ignores.h"
#include "rules/lit/conventions.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace irscan {

struct FileLint {
  std::vector<Finding> findings; ///< by line
  std::vector<Finding> ignored;  ///< those that a comment silences
  Ignores ignores;
  /// A path from this file's folder, and a prefix, for each `FileCheck %S/path --check-prefix=X`.
  std::vector<std::pair<std::string, std::string>> prefixes_for_other_files;
  std::string limit_passed; ///< why LLVM could not read one of its modules in full, if so
  bool is_test = false;     ///< it has RUN lines
  bool names_other_files = false;
  uint64_t hash = 0; ///< of a test, or of a file with findings

  /// To `findings` or to `ignored`, at the end.
  void add(Finding finding) {
    (ignores.silences(finding) ? ignored : findings).push_back(std::move(finding));
  }
};

/// Applies `rules` to a text in memory, in jobs of its own. Two things need the other files, and
/// are left to `lint`: lint/identical-test, and prefixes that only another test enables.
/// `shown_path` is for advice that names the file; by default it is `path`.
FileLint lint_file(std::string_view path, std::string_view text, const LintRuleSet& rules,
                   const Limits& limits, const Conventions& conventions = no_conventions,
                   std::string_view shown_path = {});

} // namespace irscan
