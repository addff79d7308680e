#include "index/store/segment_merge.h"

#include "index/store/postings.h"

#include <queue>

namespace irscan {
namespace {

constexpr uint32_t dropped = UINT32_MAX;

/// Copies the live documents, and returns each block's new number.
BlockList copy_documents(const MergeInput& input, SegmentWriter& writer) {
  const Segment& segment = *input.segment;
  BlockList renumbered(segment.block_count(), dropped);
  for (uint32_t number = 0; number < segment.block_count(); ++number) {
    const Block block = segment.block(number);
    if (segment.first_block(block.document) == number && input.live[block.document])
      writer.add_document(segment.part(block.document), segment.compressed_text(block.document));
    if (input.live[block.document]) {
      renumbered[number] = writer.block_count();
      writer.add_block(block.offset, block.size, block.first_line);
    }
  }
  for_each_posting(segment.unindexed_postings(), renumbered.size(), [&](uint32_t block) {
    if (renumbered[block] != dropped)
      writer.add_unindexed(renumbered[block]);
  });
  return renumbered;
}

} // namespace

SegmentFile merge_segments(std::span<const MergeInput> inputs, const std::string& path) {
  SegmentWriter writer;
  std::vector<BlockList> renumbered;
  std::vector<Segment::Cursor> cursors;
  // Ties go to the earlier input, so each merged list comes out ascending.
  using Head = std::pair<std::string_view, size_t>;
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
  auto advance = [&](size_t input) {
    if (cursors[input].advance())
      heads.emplace(cursors[input].term, input);
  };
  for (const MergeInput& input : inputs) {
    renumbered.push_back(copy_documents(input, writer));
    cursors.push_back(input.segment->all_terms());
    advance(cursors.size() - 1);
  }

  BlockList blocks;
  while (!heads.empty()) {
    const std::string_view term = heads.top().first;
    blocks.clear();
    while (!heads.empty() && heads.top().first == term) {
      const size_t input = heads.top().second;
      heads.pop();
      for_each_posting(cursors[input].postings, renumbered[input].size(), [&](uint32_t block) {
        if (renumbered[input][block] != dropped)
          blocks.push_back(renumbered[input][block]);
      });
      advance(input);
    }
    if (blocks.empty())
      continue;
    const std::string postings = encode_postings(blocks);
    const uint32_t offset = writer.add_term(term, postings.size());
    postings.copy(writer.postings() + offset, postings.size());
  }
  return writer.write(path);
}

} // namespace irscan
