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

  size_t block_size() const { return limits_.block_size; }

  // The first two note in `entry` where the file went. `end_file` must follow on the same thread.

  void add_text(FileEntry& entry, std::string_view text, bool is_plain,
                std::span<const uint32_t> facts);
  void add_documents(FileEntry& entry, std::span<const Document> documents,
                     std::span<const uint32_t> facts);
  /// `table` is for a text, if it has one.
  void end_file(std::string_view table = {});

  /// Writes what the threads still hold. Throws Error if any segment could not be written.
  std::vector<SegmentFile> finish();

private:
  struct Draft;
  struct Drafts;
  SegmentBuilder& begin_file(FileEntry& entry, size_t document_count);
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
