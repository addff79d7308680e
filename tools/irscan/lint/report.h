// The findings of `irscan lint`, in every format.
#pragma once

#include "scanner/lint/lint.h"
#include "support/output.h"
#include "support/terminal.h"
#include "tools/irscan/reports/baseline.h"

#include <vector>

namespace irscan {

struct ReportedFinding {
  const LintedFile* file = nullptr;
  const Finding* finding = nullptr;
  bool is_new = true;          ///< the baseline, if there is one, does not have it
  bool has_newer_rule = false; ///< the irscan that wrote the baseline could not have found it

  bool fails() const { return is_new && !has_newer_rule; }
};

/// Points into the result and the baseline that it was made from.
struct LintReport {
  const LintResult& result;
  const LintOptions& options;
  bool has_baseline = false;
  std::string_view baseline_llvm; ///< the version that it was linted with
  std::vector<ReportedFinding> findings;
  std::vector<const OldFinding*> fixed;

  /// A finding is known by its file, rule and message, so it may move within its file. It counts as
  /// fixed only if its rule was applied to its file.
  LintReport(const LintResult& result, const LintOptions& options, const OldReport* baseline);

  int exit_code() const;

  void write_text(Output& output, const Palette& palette) const;
  void write_json(Output& output) const;
  void write_sarif(Output& output) const;
  void write_junit(Output& output) const;
};

} // namespace irscan
