#include "tools/irscan/serve/folder_watch.h"

#include "support/paths.h"
#include "support/stopwatch.h"

#include <algorithm>
#include <array>
#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

namespace irscan {
namespace {

constexpr int quiet_ms = 50; // without an event, for a burst to be over
constexpr double longest_burst_seconds = 1;
constexpr int watched_interval_ms = 60'000;
constexpr int unwatched_interval_ms = 2'000;

constexpr uint32_t changes = IN_ATTRIB | IN_CREATE | IN_DELETE | IN_DELETE_SELF | IN_MODIFY |
                             IN_CLOSE_WRITE | IN_MOVE | IN_MOVE_SELF;

} // namespace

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
  for (const Index::Folder& folder : scan.tree.folders)
    watch(folder.path);
  // A root that is a file, or is missing for now, can only be seen from the folder above.
  for (const Root& root : scan.workspace.roots)
    if (std::ranges::count(scan.tree.folders, root.path, &Index::Folder::path) == 0)
      watch(folder_of(root.path));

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

} // namespace irscan
