// The layout of a segment, and the writer that lays it out. It is a CheckedFile of these sections:
//
//   terms      "\n", then every term and a "\n", in byte order
//   postings   for each term in that order, the size of its list as a varint, then the list
//   groups     a TermGroup for every 16th term, and one for the end; searched by bisection
//   blocks     a Block for each block
//   documents  a DocumentEntry for each document
//   texts      for each document a DocumentHead, its part name, its stored text and its table
//   unindexed  a posting list of the blocks whose terms did not fit; every lookup includes them
//   trigrams   which stretches of the terms may hold each trigram; see trigram_filter.h
//
// A stored text has a zstd frame for each block, so that a search unpacks only its candidates.
// Before the frames stands the offset at which each starts, and the last one's end, in 8 bytes
// each.
#pragma once

#include "index/store/segment.h"
#include "support/codec.h"

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

enum class Language : uint8_t;

// A posting list is ascending block numbers, each stored as a varint of its gap from the last.

constexpr uint32_t varint_size(uint32_t value) { return (std::bit_width(value | 1U) + 6) / 7; }

inline char* write_varint(char* out, uint32_t value) {
  for (; value >= 0x80; value >>= 7)
    *out++ = static_cast<char>(value | 0x80);
  *out++ = static_cast<char>(value);
  return out;
}

/// The first gap is counted from -1, so no gap is 0.
inline std::string encode_postings(std::span<const uint32_t> blocks) {
  std::string bytes;
  uint32_t end = 0;
  for (const uint32_t block : blocks) {
    append_varint(bytes, block + 1 - end);
    end = block + 1;
  }
  return bytes;
}

/// Calls `visit` with each block, which is below `block_count`.
template <class Visit>
void for_each_posting(std::string_view bytes, uint32_t block_count, Visit visit) {
  for (uint64_t end = 0; !bytes.empty();) {
    const uint64_t gap = take_varint(bytes);
    if (gap == 0 || gap > block_count - end)
      throw DamagedData("a posting list is damaged");
    end += gap;
    visit(static_cast<uint32_t>(end - 1));
  }
}

namespace segment_section {
enum : size_t { terms, postings, groups, blocks, documents, texts, unindexed, trigrams };
}

/// A fact's term, as a little-endian word. It is the byte 2 and four bytes that each hold seven
/// bits of the fact, with the high bit set. No token has such bytes, and none of them is a newline.
constexpr uint64_t fact_word(uint64_t fact) {
  const uint64_t spread =
      (fact & 0x7f) | (fact << 1 & 0x7f00) | (fact << 2 & 0x7f0000) | (fact << 3 & 0x7f000000);
  return (spread | 0x80808080) << 8 | 2;
}

constexpr uint32_t terms_per_group = 16;

struct TermGroup {
  uint32_t term_offset; ///< of the "\n" before its first term
  uint32_t postings_offset;
};
static_assert(sizeof(TermGroup) == 8);

struct DocumentHead {
  uint8_t language;
  uint8_t is_plain; ///< see `Segment::is_plain`
};

struct DocumentEntry {
  uint64_t texts_offset;    ///< of its head; its table ends where the next document's head starts
  uint64_t compressed_size; ///< 0 when the text is the file's own
  uint32_t part_size;
  uint32_t first_block;
};
static_assert(sizeof(DocumentEntry) == 24);

/// A segment on disk, as a manifest names it.
struct SegmentFile {
  std::string name;
  uint64_t identity = 0;
  uint32_t document_count = 0;

  IRSCAN_FIELDS(name, identity, document_count)
};

class SegmentWriter {
public:
  uint32_t document_count() const { return documents_.size(); }
  uint32_t block_count() const { return blocks_.size(); }
  size_t texts_size() const { return texts_.size(); }

  void add_document(Language language, bool is_plain, std::string_view part,
                    std::string_view compressed_text);
  /// Gives the last document its table.
  void add_table(std::string_view table) { texts_.append(table); }
  /// Adds a block to the last document.
  void add_block(uint64_t offset, uint64_t size, uint32_t first_line);
  void add_unindexed(uint32_t block) { unindexed_.push_back(block); }

  /// Terms must come in order. Returns the offset from `postings()` that its list is to fill.
  uint32_t add_term(std::string_view term, uint32_t postings_size);
  char* postings() { return postings_.data(); }
  void reserve(size_t terms_size, size_t postings_size);

  SegmentFile write(const std::string& path);

private:
  void start_group();

  std::string terms_ = "\n";
  std::string postings_;
  uint32_t term_count_ = 0;
  std::vector<TermGroup> groups_;
  std::vector<Block> blocks_;
  std::vector<DocumentEntry> documents_;
  std::string texts_;
  BlockList unindexed_;
};

} // namespace irscan
