// Sleeps until something may have changed in a tree.
#pragma once

#include "scanner/scan/scan.h"
#include "support/descriptor.h"

#include <unordered_set>

namespace irscan {

class FolderWatch {
public:
  FolderWatch();

  /// Watches the folders that a scan found. True if one of them is new, for then a change between
  /// the scan and this call has gone unheard.
  bool follow(const ScanResult& scan);

  /// Returns once a burst of changes has died down. It returns now and then without one too: the
  /// kernel does not hear of every change to a network file system, and may run out of watches.
  void wait();

private:
  bool take_events(int timeout_ms);

  Descriptor inotify_;
  std::unordered_set<int> watches_;
  bool misses_folders_ = false;
};

} // namespace irscan
