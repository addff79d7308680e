#include "index/store/segment_builder.h"

#include "index/lex/plain_module.h"
#include "index/store/compression.h"
#include "index/store/segment_format.h"
#include "support/lines.h"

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
    if (segment.first_block(block.document) == number && input.live[block.document]) {
      writer.add_document(segment.language(block.document), segment.is_plain(block.document),
                          segment.part(block.document), segment.compressed_text(block.document));
      writer.add_table(segment.table(block.document));
    }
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

std::string compress_blocks(std::span<const std::string_view> blocks) {
  std::vector<uint64_t> offsets(blocks.size() + 1);
  std::string bytes(bytes_of(offsets));
  for (size_t place = 0; place < blocks.size(); ++place) {
    offsets[place] = bytes.size();
    compress_to(bytes, blocks[place]);
  }
  offsets.back() = bytes.size();
  bytes_of(offsets).copy(bytes.data(), bytes.size());
  return bytes;
}

} // namespace

void SegmentBuilder::add_text(std::string_view text, std::span<const uint32_t> facts,
                              bool is_plain) {
  writer_.add_document(Language::text, is_plain, {}, {});
  add_blocks(cut_into_blocks(text, is_plain), facts);
}

void SegmentBuilder::add_stored(const Document& document, std::span<const uint32_t> facts) {
  const bool is_plain = is_plain_module(document.text, document.language);
  const std::vector<std::string_view> blocks = cut_into_blocks(document.text, is_plain);
  writer_.add_document(document.language, is_plain, document.part, compress_blocks(blocks));
  writer_.add_table(document.table);
  add_blocks(blocks, facts);
}

std::vector<std::string_view> SegmentBuilder::cut_into_blocks(std::string_view text,
                                                              bool is_plain) const {
  std::vector<std::string_view> blocks;
  do {
    const size_t least = std::min(limits_.block_size, text.size());
    const size_t end = is_plain ? next_statement_line(text, least) : next_line_start(text, least);
    blocks.push_back(text.substr(0, end));
    text.remove_prefix(end);
  } while (!text.empty());
  return blocks;
}

void SegmentBuilder::add_blocks(std::span<const std::string_view> blocks,
                                std::span<const uint32_t> facts) {
  size_t offset = 0;
  uint32_t line = 1;
  for (const std::string_view& block : blocks) {
    // This guesses at one new term in eight bytes. Shorter tokens exist, but few different ones.
    const bool fits = terms_.term_count() + block.size() / 8 <= limits_.max_terms;
    terms_.add_block(fits ? block : "", std::exchange(facts, {}));
    if (!fits)
      writer_.add_unindexed(writer_.block_count());
    writer_.add_block(offset, block.size(), line);
    offset += block.size();
    if (&block != &blocks.back())
      line += count_newlines(block);
  }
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
