#include "tools/irscan/serve/tree_lint.h"

#include <mutex>
#include <thread>

namespace irscan {
namespace {

TreeLint::Result lint_and_keep_findings(const LintOptions& options) {
  LintResult linted = lint(options);
  TreeLint::Result result{.skipped = std::move(linted.skipped)};
  for (LintedFile& file : linted.files) {
    result.applied |= file.rules;
    if (!file.findings.empty())
      result.files.push_back({.path = std::move(file.path), .findings = std::move(file.findings)});
  }
  return result;
}

} // namespace

TreeLint::TreeLint(LintOptions options) {
  std::packaged_task<Result()> task(
      [options = std::move(options)] { return lint_and_keep_findings(options); });
  result_ = std::make_shared<const std::shared_future<Result>>(task.get_future());
  // A tree may change faster than it is linted. So the lints take turns, and one whose snapshot has
  // been dropped meanwhile never starts.
  std::thread([task = std::move(task), wanted = std::weak_ptr(result_)]() mutable {
    static constinit std::mutex turn;
    const std::scoped_lock lock(turn);
    if (!wanted.expired())
      task();
  }).detach();
}

const TreeLint::Result* TreeLint::wait_for(std::chrono::milliseconds time) const {
  return result_->wait_for(time) == std::future_status::ready ? &result_->get() : nullptr;
}

} // namespace irscan
