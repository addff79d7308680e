// Changes an index folder. New segments are written beside the old ones, and count for nothing
// until one rename puts the manifest that names them in place.
#pragma once

#include "index/store/index.h"
#include "index/store/segment_format.h"
#include "support/descriptor.h"

#include <atomic>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// Whether irscan made it, unlike a folder of the user's that --index names by mistake.
bool is_index_folder(const std::string& folder);

/// What the next manifest will say.
struct IndexContents {
  struct File {
    std::string_view path;
    FileEntry entry; ///< its segment is a place in `segments`
    std::string_view record;
  };
  struct NamedSegment {
    SegmentFile file;
    const Segment* open = nullptr; ///< set for one that is older than this change
  };

  std::vector<IndexRoot> roots;
  std::vector<NamedSegment> segments;
  std::vector<File> files;
  std::vector<Index::Folder> folders;
  std::string notes;
  std::string intrinsics;

  /// Appends the segments of `index`, and returns the place of the first.
  uint32_t add_segments_of(const Index& index);
};

/// Throws Error, with the cause alone, when it cannot write; the old index then stays as it was.
class IndexWriter {
public:
  /// Makes the folder and takes its lock, calling `on_wait` if another writer holds that.
  IndexWriter(std::string folder, const std::function<void()>& on_wait);
  IndexWriter(const IndexWriter&) = delete;
  IndexWriter& operator=(const IndexWriter&) = delete;
  ~IndexWriter();

  /// Thread-safe. The file is removed again unless a commit names it.
  std::string new_segment_path();
  /// Copies in a segment of another index, and returns its new name.
  std::string copy_segment(const Segment& segment);

  /// Drops segments that no file uses, and merges old ones that are small or mostly dead.
  void commit(IndexContents contents);
  /// Mends the `roots` file of an index that needs no other change.
  void keep_roots(const std::vector<IndexRoot>& roots);

private:
  void compact(IndexContents& contents);
  void write_manifest(const IndexContents& contents);
  void replace(std::string_view name, std::string_view text);
  void rename_into_place(std::string_view name);
  void remove_segments(const std::function<bool(std::string_view name)>& unwanted) const;

  std::string folder_;
  Descriptor lock_;
  std::string segment_prefix_; ///< no other writer has used it
  std::atomic<uint32_t> segment_count_ = 0;
  bool committed_ = false;
};

} // namespace irscan
