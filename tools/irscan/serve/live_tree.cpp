#include "tools/irscan/serve/live_tree.h"

#include "scanner/tree/listing.h"
#include "support/hash.h"
#include "support/paths.h"
#include "support/stopwatch.h"
#include "support/terminal.h"
#include "tools/irscan/progress.h"
#include "tools/irscan/serve/folder_watch.h"

#include <mimalloc.h>

#include <algorithm>
#include <thread>
#include <unistd.h>

namespace irscan {
namespace {

uint64_t digest_of(const Tree& tree) {
  uint64_t digest = 0;
  for (const TreeFile& file : tree.files)
    digest += hash_bytes(file.path) *
              (hash_bytes({reinterpret_cast<const char*>(&file.stamp), sizeof file.stamp}) | 1);
  for (const Index::Folder& folder : tree.folders)
    digest += hash_bytes(folder.path);
  return digest;
}

/// What a scan allocated would otherwise stay with the process for as long as it serves.
void return_free_memory() {
#ifndef IRSCAN_SANITIZED
  mi_collect(true);
#endif
}

} // namespace

LiveTree::LiveTree(ScanOptions options) : options_(std::move(options)) {
  const int64_t started_ns = wall_clock_ns();
  ScanResult scanned = scan_with_progress(options_);
  told_.insert(scanned.notices.begin(), scanned.notices.end());
  publish(std::move(scanned), started_ns);
  return_free_memory();
  options_.retries_limited_modules = false;
}

std::shared_ptr<const Snapshot> LiveTree::snapshot() const {
  const std::scoped_lock lock(mutex_);
  return snapshot_;
}

void LiveTree::follow_changes() {
  FolderWatch watch;
  for (;;) {
    if (!watch.follow(*snapshot()->scan()))
      watch.wait();
    const Stopwatch stopwatch;
    is_scanning_ = true;
    try {
      if (has_changed())
        rescan();
    } catch (const std::exception& error) {
      tell_once(fmt::format("cannot rescan: {}", error.what()));
    }
    is_scanning_ = false;
    return_free_memory();
    // A file that is written without pause must not keep the machine busy.
    std::this_thread::sleep_for(std::chrono::duration<double>(std::min(stopwatch.seconds(), 1.0)));
  }
}

bool LiveTree::has_changed() const {
  try {
    return stamps_are_racy_ || digest_of(walk(snapshot()->scan()->workspace)) != digest_;
  } catch (const DamagedData&) {
    return true;
  }
}

void LiveTree::rescan() {
  const int64_t started_ns = wall_clock_ns();
  publish(scan(options_), started_ns);
}

void LiveTree::publish(ScanResult scanned, int64_t started_ns) {
  const uint64_t digest = digest_of(scanned.tree);
  stamps_are_racy_ = std::ranges::any_of(
      scanned.tree.files, [&](const TreeFile& file) { return is_racy(file.stamp, started_ns); });
  for (const std::string& message : scanned.notices)
    tell_once(message);
  auto next = std::make_shared<const Snapshot>(std::move(scanned), options_, ++generation_);
  if (const std::vector<std::string>& paths = next->linked_out(); !paths.empty())
    tell_once(fmt::format("not serving {} behind links that leave the tree, such as {}; to serve "
                          "them, name the links' targets as PATHs too",
                          counted(paths.size(), "file"), paths.front()));
  digest_ = digest;
  const std::scoped_lock lock(mutex_);
  snapshot_.swap(next);
}

void LiveTree::tell_once(const std::string& message) {
  if (told_.insert(message).second)
    notice(message);
}

void move_above_roots(WorkspaceOptions& workspace) {
  if (workspace.paths.empty() && open_workspace(workspace).roots.empty())
    workspace.paths = {"."};
  const Workspace opened = open_workspace(workspace);
  std::string top = opened.current_folder;
  for (const Root& root : opened.roots) {
    if (root.path == standard_input_path)
      throw Error("standard input cannot be served; save it to a file first");
    if (!workspace.paths.empty() && access(root.path.c_str(), R_OK) != 0)
      throw Error(fmt::format("cannot serve {}: {}", root.shown, last_error()));
    while (top != "/" && (root.shown.starts_with('/') || !is_within(root.path, top)))
      top = folder_of(top);
  }
  if (chdir(top.c_str()) != 0)
    throw Error(fmt::format("cannot enter {}: {}", top, last_error()));
  workspace.index_folder = opened.index_folder;
  workspace.paths.clear();
  for (const Root& root : opened.roots)
    workspace.paths.push_back(join_path(".", path_below(root.path, top)));
}

} // namespace irscan
