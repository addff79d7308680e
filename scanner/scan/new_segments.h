// The segments that a scan adds to the index. Each thread fills its own.
#pragma once

#include "index/store/index_writer.h"
#include "index/store/segment_builder.h"

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace irscan {

class NewSegments {
public:
  /// They are numbered from `first_number`, after the segments that the index has.
  NewSegments(IndexWriter& writer, uint32_t first_number);
  NewSegments(const NewSegments&) = delete;
  NewSegments& operator=(const NewSegments&) = delete;
  ~NewSegments();

  /// Indexes a file's text, or else its documents, and notes in `entry` where they went.
  void add(FileEntry& entry, std::string_view bytes, std::span<const Document> documents,
           std::span<const uint32_t> facts);

  /// Writes what the threads still hold. Throws Error if any segment could not be written.
  std::vector<SegmentFile> finish();

private:
  struct Draft;
  struct Drafts;
  void write(Draft& draft);

  IndexWriter& writer_;
  uint32_t first_number_;
  SegmentLimits limits_;
  std::unique_ptr<Drafts> drafts_;
  std::mutex mutex_; ///< for the two below
  std::vector<SegmentFile> files_;
  std::string failure_;
};

} // namespace irscan
