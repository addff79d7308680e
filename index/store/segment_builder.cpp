#include "index/store/segment_builder.h"

#include "index/store/segment_format.h"
#include "support/lines.h"

#include <zstd.h>

#include <algorithm>
#include <queue>
#include <utility>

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
      writer.add_document(segment.language(block.document), segment.part(block.document),
                          segment.compressed_text(block.document));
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

void SegmentBuilder::add_text(std::string_view text, std::span<const uint32_t> facts) {
  writer_.add_document(Language::text, {}, {});
  add_blocks(text, facts);
}

void SegmentBuilder::add_stored(const Document& document, std::span<const uint32_t> facts) {
  std::string compressed(ZSTD_compressBound(document.text.size()), '\0');
  const size_t size = ZSTD_compress(compressed.data(), compressed.size(), document.text.data(),
                                    document.text.size(), 1);
  if (ZSTD_isError(size) != 0)
    throw Error(ZSTD_getErrorName(size));
  writer_.add_document(document.language, document.part,
                       std::string_view(compressed).substr(0, size));
  add_blocks(document.text, facts);
}

void SegmentBuilder::add_blocks(std::string_view text, std::span<const uint32_t> facts) {
  size_t offset = 0;
  uint32_t line = 1;
  do {
    const size_t newline = text.find('\n', offset + limits_.block_size);
    const std::string_view block = text.substr(offset, std::min(newline, text.size()) + 1 - offset);
    // This guesses at one new term in eight bytes. Shorter tokens exist, but few different ones.
    const bool fits = terms_.term_count() + block.size() / 8 <= limits_.max_terms;
    terms_.add_block(fits ? block : "", std::exchange(facts, {}));
    if (!fits)
      writer_.add_unindexed(writer_.block_count());
    writer_.add_block(offset, block.size(), line);
    offset += block.size();
    if (offset < text.size())
      line += count_newlines(block);
  } while (offset < text.size());
}

bool SegmentBuilder::is_full() const {
  // A sixteenth short of the table's room, so that the next file seldom makes it grow.
  return terms_.term_count() > TermTable::usual_terms / 16 * 15 ||
         terms_.posting_count() > TermTable::usual_postings / 16 * 15 ||
         writer_.texts_size() > (64 << 20);
}

SegmentFile SegmentBuilder::write(const std::string& path) {
  terms_.write_to(writer_);
  return writer_.write(path);
}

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

  // The sorted term lists are merged through a heap that holds the next term of each input.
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
