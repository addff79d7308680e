#include "index/store/segment_builder.h"

#include "support/lines.h"

#include <zstd.h>

#include <algorithm>
#include <utility>

namespace irscan {

void SegmentBuilder::add_text(std::string_view text, std::span<const uint32_t> facts) {
  writer_.add_document({}, {});
  add_blocks(text, facts);
}

void SegmentBuilder::add_stored(const Document& document, std::span<const uint32_t> facts) {
  std::string compressed(ZSTD_compressBound(document.text.size()), '\0');
  const size_t size = ZSTD_compress(compressed.data(), compressed.size(), document.text.data(),
                                    document.text.size(), 1);
  if (ZSTD_isError(size) != 0)
    throw Error(ZSTD_getErrorName(size));
  writer_.add_document(document.part, std::string_view(compressed).substr(0, size));
  add_blocks(document.text, facts);
}

void SegmentBuilder::add_blocks(std::string_view text, std::span<const uint32_t> facts) {
  size_t offset = 0;
  uint32_t line = 1;
  do {
    const size_t newline = text.find('\n', offset + limits_.block_size);
    const std::string_view block = text.substr(offset, std::min(newline, text.size()) + 1 - offset);
    // A token takes two bytes with its separator, but there are few such short ones.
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

} // namespace irscan
