// Makes segments: from documents during a scan, or by merging older segments.
#pragma once

#include "index/document.h"
#include "index/store/segment_format.h"
#include "index/store/term_table.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

struct SegmentLimits {
  /// A block ends with the line that takes it past this size, or in a plain module with the
  /// statement.
  size_t block_size = 32 << 10;
  /// Blocks that come after this many terms stay unindexed, which bounds the memory that one file
  /// of random tokens can take.
  size_t max_terms = 3'000'000;
};

/// Each thread of a scan has its own.
class SegmentBuilder {
public:
  explicit SegmentBuilder(SegmentLimits limits = {}) : limits_(limits) {}

  /// Adds a text file as a document. `is_plain` is what `is_plain_module` says, or false.
  void add_text(std::string_view text, std::span<const uint32_t> facts, bool is_plain = false);
  /// Gives that document its table.
  void add_table(std::string_view table) { writer_.add_table(table); }
  /// Adds a document whose text the segment keeps.
  void add_stored(const Document& document, std::span<const uint32_t> facts);

  uint32_t document_count() const { return writer_.document_count(); }
  /// Whether it holds enough to be written, so that memory does not grow with the tree.
  bool is_full() const;

  /// Throws Error if it cannot. The builder cannot be used again.
  SegmentFile write(const std::string& path);

private:
  std::vector<std::string_view> cut_into_blocks(std::string_view text, bool is_plain) const;
  void add_blocks(std::span<const std::string_view> blocks, std::span<const uint32_t> facts);

  SegmentLimits limits_;
  SegmentWriter writer_;
  TermTable terms_;
};

struct MergeInput {
  const Segment* segment;
  std::vector<bool> live; ///< by document
};

/// Joins segments into one, leaving out the documents that no file owns any more. Live documents
/// keep their order, input after input. Throws Error if it cannot write.
SegmentFile merge_segments(std::span<const MergeInput> inputs, const std::string& path);

} // namespace irscan
