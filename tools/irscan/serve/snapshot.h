// The served tree as one scan found it. A request works on one snapshot from start to end.
#pragma once

#include "scanner/scan/scan.h"
#include "scanner/search/search.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

struct Catalogue;
struct ScanOutline;
struct TopResult;
class TreeLint;

/// Made by the first request that wants it. If that one throws, the next tries again.
template <class Value>
class Lazy {
public:
  const Value& get(const std::function<Value()>& make) const {
    const std::scoped_lock lock(mutex_);
    if (!value_)
      value_ = std::make_shared<const Value>(make());
    return *value_;
  }

private:
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Value> value_;
};

class Snapshot {
public:
  /// `scanned` is what a scan with `options` has just given.
  Snapshot(ScanResult scanned, const ScanOptions& options, uint64_t generation);

  /// With the index as that scan left it, and only the files that are served.
  const std::shared_ptr<const ScanResult>& scan() const { return scan_; }
  const ScanOptions& options() const { return options_; }
  const Limits& limits() const { return options_.limits; }
  /// Counts the scans, from 1.
  uint64_t generation() const { return generation_; }

  /// Null unless a file of exactly this path is served.
  const ScannedFile* find(std::string_view path) const;
  /// The files beneath a folder; "" is the top.
  std::span<const ScannedFile> files_in(std::string_view folder) const;

  /// Where the file really is. Nothing if it is gone, or if a link leads out of the roots: ask
  /// before showing its text, as the link may be newer than the snapshot.
  std::optional<std::string> resolve(std::string_view absolute) const;
  /// The files that are not served because of such links.
  const std::vector<std::string>& linked_out() const { return linked_out_; }

  /// Options with which a search uses this snapshot's findings, and sees only the files that are
  /// served.
  SearchOptions search_options(const Query& query) const;

  Lazy<Catalogue> catalogue;
  Lazy<ScanOutline> outline;
  Lazy<TopResult> intrinsics;
  Lazy<TreeLint> lint;

private:
  void drop_linked_out_files(ScanResult& scanned);
  void adopt_new_index(ScanResult& scanned, const WorkspaceOptions& options);

  std::shared_ptr<const ScanResult> scan_;
  ScanOptions options_;
  uint64_t generation_;
  std::set<std::string, std::less<>> real_roots_;
  std::vector<std::string> linked_out_;
  std::vector<bool> is_served_; ///< by the files' numbers in the index
  bool index_is_current_ = false;
};

} // namespace irscan
