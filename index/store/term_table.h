// Collects the terms of a segment under construction, and the blocks that hold them.
//
// This is the inner loop of indexing. Nineteen tokens in twenty have been seen before in their
// block, so a small direct-mapped filter that stays in the cache drops those without a branch. The
// rest go to a hash table, whose misses are overlapped by prefetching. A token of up to 16 bytes is
// its own key, so the common case copies no text.
#pragma once

#include "index/store/segment_format.h"
#include "index/store/tokenizer.h"
#include "support/huge_pages.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

class TermTable {
public:
  TermTable();

  /// What is added from now on is posted to the next block.
  void start_block();
  void add_tokens(std::string_view text);
  /// Adds a term as it is.
  void add_term(std::string_view term);

  size_t term_count() const { return term_count_; }
  size_t posting_count() const { return postings_.size(); }

  /// Sorts the terms and hands them over with their lists.
  void write_to(SegmentWriter& writer) const;

private:
  /// A short token in lower case, padded with zeros; or a hash of any other term, with `spelled`.
  struct Key {
    uint64_t low = 0;
    uint64_t high = 0;

    bool operator==(const Key&) const = default;
  };
  struct alignas(32) Slot {
    Key key;
    uint32_t id = 0;
    uint32_t blocks_end = 0; ///< one more than the last block that holds it; 0 if the slot is free
    uint32_t postings_size = 0;
    uint32_t spelling = 0; ///< where a spelled term starts in `spellings_`
  };

  static Key short_key(const char* token, uint32_t size);
  static uint64_t hash_of(const Key& key);
  void add_piece(std::string_view piece, size_t readable);
  void add_token(std::string_view token);
  Slot& slot_for(const Key& key, uint64_t hash);
  /// Returns the slot if the term is new.
  Slot* post(const Key& key, uint64_t hash);
  void make_room(size_t new_terms);

  Tokenizer tokenizer_ = best_tokenizer();
  std::vector<uint32_t> edges_;
  std::vector<uint32_t> fresh_; ///< the tokens of a piece that passed the filter
  std::vector<uint64_t> filter_;
  std::vector<Slot, HugePageAllocator<Slot>> slots_;
  size_t term_count_ = 0;
  std::string spellings_;
  std::vector<uint32_t, HugePageAllocator<uint32_t>> postings_; ///< term ids, block after block
  std::vector<uint32_t> block_starts_;
};

} // namespace irscan
