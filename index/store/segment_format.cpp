#include "index/store/segment_format.h"

#include "index/store/trigram_filter.h"
#include "support/paths.h"

#include <array>

namespace irscan {

void SegmentWriter::add_document(Language language, bool is_plain, std::string_view part,
                                 std::string_view compressed_text) {
  documents_.push_back(
      {texts_.size(), compressed_text.size(), static_cast<uint32_t>(part.size()), block_count()});
  const DocumentHead head{uint8_t(language), uint8_t{is_plain}};
  texts_.append(bytes_of(std::span(&head, 1))).append(part).append(compressed_text);
}

void SegmentWriter::add_block(uint64_t offset, uint64_t size, uint32_t first_line) {
  blocks_.push_back({offset, size, document_count() - 1, first_line});
}

void SegmentWriter::reserve(size_t terms_size, size_t postings_size) {
  terms_.reserve(terms_size);
  postings_.reserve(postings_size);
}

void SegmentWriter::start_group() {
  groups_.push_back(
      {static_cast<uint32_t>(terms_.size() - 1), static_cast<uint32_t>(postings_.size())});
}

uint32_t SegmentWriter::add_term(std::string_view term, uint32_t postings_size) {
  if (term_count_++ % terms_per_group == 0)
    start_group();
  terms_.append(term).push_back('\n');
  append_varint(postings_, postings_size);
  const uint32_t offset = postings_.size();
  postings_.resize(offset + postings_size);
  return offset;
}

SegmentFile SegmentWriter::write(const std::string& path) {
  start_group();
  const std::string unindexed = encode_postings(unindexed_);
  const std::string trigrams = make_trigram_filter(terms_, groups_);
  const std::array<std::string_view, 8> sections = {
      terms_, postings_, bytes_of(groups_), bytes_of(blocks_), bytes_of(documents_),
      texts_, unindexed, trigrams};
  return {std::string(file_name(path)), write_checked_file(path, sections), document_count()};
}

} // namespace irscan
