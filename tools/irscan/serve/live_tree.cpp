// Keeps the served snapshot up to date. After the first scan, one thread loops:
//
// 1. Watch every folder of the last scan with inotify, and sleep until a burst of events is over.
// 2. Walk the tree, and compare a hash of its paths and stamps with the last scan's. Events for
//    ignored files, and wake-ups by the clock, end here.
// 3. If it differs, scan again, and swap in the new snapshot.
//
// A request holds a shared pointer to the snapshot that it started with, so it never waits for a
// scan and never sees half of one.
#include "tools/irscan/serve/live_tree.h"

#include "support/descriptor.h"
#include "support/file_contents.h"
#include "support/hash.h"
#include "support/paths.h"
#include "support/stopwatch.h"
#include "support/terminal.h"
#include "tools/irscan/progress.h"

#include <llvm/ADT/STLExtras.h>
#include <mimalloc.h>

#include <algorithm>
#include <array>
#include <poll.h>
#include <sys/inotify.h>
#include <thread>
#include <unistd.h>
#include <unordered_set>

namespace irscan {
namespace {

constexpr int quiet_ms = 50; // without an event, for a burst to be over
constexpr double longest_burst_seconds = 1;
constexpr int watched_interval_ms = 60'000;
constexpr int unwatched_interval_ms = 2'000;

constexpr uint32_t changes = IN_ATTRIB | IN_CREATE | IN_DELETE | IN_DELETE_SELF | IN_MODIFY |
                             IN_CLOSE_WRITE | IN_MOVE | IN_MOVE_SELF;

/// Sleeps until something may have changed in a tree.
class FolderWatch {
public:
  FolderWatch();

  /// Watches the folders that a scan found. True if one of them is new, for then a change between
  /// the scan and this call was missed.
  bool follow(const ScanResult& scan);

  /// Returns once a burst of changes has died down. It returns now and then without one too: the
  /// kernel is not told of every change to a network file system, and may run out of watches.
  void wait();

private:
  bool take_events(int timeout_ms);

  Descriptor inotify_;
  std::unordered_set<int> watches_;
  bool misses_folders_ = false;
};

FolderWatch::FolderWatch() : inotify_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {}

bool FolderWatch::follow(const ScanResult& scan) {
  std::unordered_set<int> watches;
  misses_folders_ = false;
  const auto watch = [&](std::string_view folder) {
    const int number = inotify_add_watch(inotify_.get(), std::string(folder).c_str(), changes);
    if (number < 0)
      misses_folders_ = true;
    else
      watches.insert(number);
  };
  std::unordered_set<std::string_view> folders;
  for (const Index::Folder& folder : scan.tree.folders)
    folders.insert(folder.path);
  // A root that is a file, or is missing for now, can only be seen from the folder above.
  std::unordered_set<std::string_view> above;
  for (const Root& root : scan.workspace.roots) {
    if (!folders.contains(root.path))
      above.insert(folder_of(root.path));
    if (!root.settings->path.empty())
      above.insert(folder_of(root.settings->path));
  }
  folders.merge(above);
  std::ranges::for_each(folders, watch);

  for (const int number : watches_)
    if (!watches.contains(number))
      inotify_rm_watch(inotify_.get(), number);
  watches_.swap(watches);
  return std::ranges::any_of(watches_, [&](int number) { return !watches.contains(number); });
}

void FolderWatch::wait() {
  if (!take_events(misses_folders_ ? unwatched_interval_ms : watched_interval_ms))
    return;
  const Stopwatch burst;
  while (take_events(quiet_ms) && burst.seconds() < longest_burst_seconds) {
  }
}

/// Which files the events name does not matter: the walk that follows finds out.
bool FolderWatch::take_events(int timeout_ms) {
  pollfd wanted{inotify_.get(), POLLIN, 0};
  std::array<char, 64 << 10> events;
  return poll(&wanted, 1, timeout_ms) > 0 && read(inotify_.get(), events.data(), events.size()) > 0;
}

/// A hash of every path and file stamp. It is a sum, so the order does not matter.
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
  // Else a module on which LLVM hangs would hold up every rescan for the whole time limit.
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
    // Resting as long as the work took keeps a file that is written without pause, such as a build
    // log, from keeping the machine busy.
    std::this_thread::sleep_for(std::chrono::duration<double>(std::min(stopwatch.seconds(), 1.0)));
  }
}

bool LiveTree::has_changed() const {
  SettingsFinder settings;
  for (const Root& root : snapshot()->scan()->workspace.roots)
    if (&settings.find(root.path) != root.settings)
      return true;
  try {
    return stamps_are_racy_ || digest_of(walk(snapshot()->scan()->workspace)) != digest_;
  } catch (const DamagedData&) {
    return true;
  }
}

void LiveTree::rescan() {
  const int64_t started_ns = wall_clock_ns();
  const std::shared_ptr<const ScanResult> before = snapshot()->scan();
  publish(scan(options_), started_ns);
  for (const auto& [old, now] :
       llvm::zip(before->workspace.roots, snapshot()->scan()->workspace.roots))
    if (old.settings->llvm != now.settings->llvm)
      tell_once(fmt::format("the settings name another LLVM now; the server keeps {} until it is "
                            "started again",
                            first_llvm().title()));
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
