// Lints a whole tree in the background, since that can take longer than a request may.
#pragma once

#include "scanner/lint/lint.h"

#include <chrono>
#include <future>
#include <memory>

namespace irscan {

class TreeLint {
public:
  struct Result {
    std::vector<LintedFile> files; ///< only those with findings
    std::vector<SkippedFile> skipped;
    LintRuleSet applied; ///< to some file
  };

  /// Starts the work.
  explicit TreeLint(LintOptions options);

  /// Null if the work is not done by then. Throws what the work threw.
  const Result* wait_for(std::chrono::milliseconds time) const;

private:
  std::shared_ptr<const std::shared_future<Result>> result_;
};

} // namespace irscan
