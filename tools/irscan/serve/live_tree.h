// Keeps a snapshot of the served tree, and replaces it whenever the tree changes.
#pragma once

#include "tools/irscan/serve/snapshot.h"

#include <atomic>
#include <memory>
#include <mutex>
#include <set>

namespace irscan {

class LiveTree {
public:
  /// Makes the first scan.
  explicit LiveTree(ScanOptions options);

  std::shared_ptr<const Snapshot> snapshot() const;
  bool is_scanning() const { return is_scanning_; }

  /// Rescans after each change, on the calling thread. That should be the main one, which alone
  /// can give back the memory that other threads leave behind when they end.
  [[noreturn]] void follow_changes();

private:
  bool has_changed() const;
  void rescan();
  void publish(ScanResult scanned, int64_t started_ns);
  void tell_once(const std::string& message);

  ScanOptions options_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Snapshot> snapshot_;
  std::atomic<bool> is_scanning_ = false;

  uint64_t generation_ = 0;
  uint64_t digest_ = 0;          ///< of the names and stamps that the last scan saw
  bool stamps_are_racy_ = false; ///< see `is_racy`: if so, the same digest proves nothing
  std::set<std::string> told_;
};

/// Changes to a folder above all the roots, and rewrites the paths of `workspace` to start from
/// there. `irscan serve ../test` would otherwise serve paths with "..", which a URL cannot hold.
void move_above_roots(WorkspaceOptions& workspace);

} // namespace irscan
