// Collects the terms of a segment under construction, and the blocks that hold them. This is the
// inner loop of indexing.
#pragma once

#include "index/store/segment_format.h"
#include "index/store/tokenizer.h"
#include "support/huge_pages.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

class TermTable {
public:
  TermTable();

  /// Room for this many is set aside at the start.
  static constexpr size_t usual_terms = 750'000;
  static constexpr size_t usual_postings = 8'000'000;

  /// Posts the tokens of `text`, and the facts, to the next block.
  void add_block(std::string_view text, std::span<const uint32_t> facts);

  size_t term_count() const { return terms_.size(); }
  size_t posting_count() const { return postings_.size(); }

  /// Sorts the terms and hands them over with their lists.
  void write_to(SegmentWriter& writer) const;

private:
  /// A short token in lower case, padded with zeros; a fact's term, with `is_fact`; or a hash of
  /// any other term, with `spelled` and its size.
  struct Key {
    uint64_t low = 0;
    uint64_t high = 0;

    bool operator==(const Key&) const = default;
  };
  /// They lie in the order in which they were first seen, which keeps those in use close together.
  struct alignas(32) Term {
    Key key;
    uint32_t blocks_end = 0; ///< one more than the last block that holds it
    uint32_t postings_size = 0;
    uint32_t spelling = 0; ///< where a spelled term starts in `spellings_`
  };
  static constexpr uint32_t no_term = UINT32_MAX;
  struct Slot {
    uint32_t hash = 0;
    uint32_t term = no_term;
  };

  static Key short_key(const char* token, uint32_t size);
  static uint32_t spelling_size_of(const Key& key);
  static uint64_t hash_of(const Key& key);
  void add_piece(std::string_view piece, size_t readable);
  void add_token(std::string_view token);
  void enqueue(const Key& key);
  void enqueue_spelled(std::string_view term);
  void post_queue();
  Slot& first_slot(uint32_t hash);
  Slot& slot_for(const Key& key, uint32_t hash);
  void make_room(size_t new_terms);

  Tokenizer tokenizer_ = best_tokenizer();
  std::vector<uint32_t> edges_;
  std::vector<const uint32_t*> kept_; ///< the edges of those tokens that passed the filter
  std::vector<uint64_t> filter_;
  std::vector<std::pair<Key, uint32_t>> queue_; ///< with their hashes
  std::string queued_spellings_;
  std::vector<Slot, HugePageAllocator<Slot>> slots_;
  std::vector<Term, HugePageAllocator<Term>> terms_;
  std::string spellings_;
  std::vector<uint32_t, HugePageAllocator<uint32_t>> postings_; ///< term ids, block after block
  std::vector<uint32_t> block_starts_;
};

} // namespace irscan
