// A block is tokenised 4 KB at a time, and each token then goes through three stages:
//
//   1. A filter drops it if it was already seen in this block, as nineteen tokens in twenty were.
//      The filter is a small direct-mapped table of hashes that stays in the cache, and is asked
//      without a branch. It may forget a token, which only costs time.
//   2. It waits in a queue while its slot of the hash table is prefetched.
//   3. It is looked up or added there, and its id is appended to one list for all blocks.
//
// A token of up to 16 bytes is its own key, so the common case copies no text. A longer one is
// "spelled": its key is a hash, and its text is kept in `spellings_`.
//
// `write_to` sorts the terms, and turns the list of terms by block into a list of blocks for each
// term. The size of each such list was counted on the way, so it is written straight to its place.
#include "index/store/term_table.h"

#include "index/store/segment_format.h"
#include "support/characters.h"
#include "support/hash.h"
#include "support/simd.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace irscan {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr size_t piece_size = 4096; // small enough for its edges to stay in the first cache
constexpr uint32_t short_size = lane_count;
constexpr int filter_bits = 12;
constexpr size_t longest_queue = 512; // whose slots stay in the cache until they are wanted

// No short token has either of these bits.
constexpr uint64_t spelled = uint64_t{1} << 63;
constexpr uint64_t is_fact = uint64_t{1} << 55;

/// Setting this bit puts letters in lower case and leaves digits alone; '_' becomes 0x7f.
constexpr int8_t case_bit = 0x20;
constexpr uint64_t case_bits = case_bit * 0x0101010101010101;

uint64_t word_at(const char* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, 8);
  return word;
}

/// Turns each 0x7f back into '_'.
uint64_t restore_underscores(uint64_t word) {
  return word ^ ((word + 0x0101010101010101) & 0x8080808080808080) >> 2;
}

struct SortedTerm {
  uint64_t first_bytes; ///< big-endian, so that they compare as text does
  uint64_t next_bytes;
  uint32_t id;
  uint32_t postings_size;
  uint32_t spelling;
  uint32_t spelling_size; ///< 0 for a short token
};

} // namespace

TermTable::TermTable()
    : edges_(edge_capacity(piece_size)), kept_(piece_size), filter_(size_t{1} << filter_bits),
      slots_(4096) {
  // Only what is used of these takes memory.
  terms_.reserve(usual_terms);
  postings_.reserve(usual_postings);
}

/// Reads 16 bytes, whatever the size.
inline TermTable::Key TermTable::short_key(const char* token, uint32_t size) {
  const auto [low, high] =
      std::bit_cast<std::array<uint64_t, 2>>((lanes_at(token) | case_bit) & first_lanes(size));
  return {low, high};
}

inline uint32_t TermTable::spelling_size_of(const Key& key) {
  return (key.high & spelled) != 0 ? key.high : 0;
}

inline uint64_t TermTable::hash_of(const Key& key) {
  const __uint128_t product =
      __uint128_t{key.low ^ 0xa0761d6478bd642f} * (key.high ^ 0xe7037ed1a0b428db);
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

void TermTable::add_block(std::string_view text, std::span<const uint32_t> facts) {
  block_starts_.push_back(postings_.size());
  for (const uint32_t fact : facts)
    enqueue({fact_word(fact), is_fact});
  while (!text.empty()) {
    size_t size = std::min(text.size(), piece_size);
    while (size > 0 && size < text.size() && ascii::is_word(text[size]))
      --size;
    if (size > 0) {
      add_piece(text.substr(0, size), text.size());
    } else {
      // One token fills the piece, perhaps after a separator.
      text.remove_prefix(ascii::is_word(text[0]) ? 0 : 1);
      size = std::ranges::find_if_not(text, ascii::is_word) - text.begin();
      add_token(text.substr(0, size));
    }
    text.remove_prefix(size);
  }
  post_queue();
}

/// `readable` bytes from the start of the piece may be touched.
void TermTable::add_piece(std::string_view piece, size_t readable) {
  const char* const text = piece.data();
  const uint32_t* const edges = edges_.data();
  const uint32_t* end = edges + 2 * tokenizer_(piece, edges_.data());
  // The fast path reads 16 bytes of every token, which the last few of a text do not have.
  for (; end != edges && end[-2] + short_size > readable; end -= 2)
    add_token(piece.substr(end[-2], end[-1] - end[-2]));

  // The salt makes the filter forget the blocks before, without clearing it.
  const uint64_t salt = block_starts_.size() * 0xd6e8feb86659fd93;
  uint64_t* const filter = filter_.data();
  auto is_new_in_block = [&](uint64_t hash, uint64_t size) {
    const uint64_t mark = hash + salt + size;
    return std::exchange(filter[hash >> (64 - filter_bits)], mark) != mark;
  };

  // The filter runs in three rounds, each with a dearer hash than the last: for tokens of up to 8
  // bytes, up to 16, and any size. A round passes on the tokens that are new or too long for it.
  //
  // The first round sees every token, and writes a flag for each instead of appending to a list.
  // The address of such an append would depend on the filter's answer, and stall the next token's
  // load.
  std::array<char, piece_size / 2 + mask_width> passes;
  const size_t count = (end - edges) / 2;
  for (size_t token = 0; token < count; ++token) {
    const uint32_t size = edges[2 * token + 1] - edges[2 * token];
    const uint64_t word = word_at(text + edges[2 * token]) << (-8 * size & 63);
    passes[token] = int{is_new_in_block(word * 0x9e3779b97f4a7c15, size)} | int{size > 8};
  }
  std::fill_n(&passes[count], mask_width, 0);
  const uint32_t** kept_end = kept_.data();
  for (size_t first = 0; first < count; first += mask_width)
    for (uint64_t bits = mask_of<1>(&passes[first]); bits != 0; bits &= bits - 1)
      *kept_end++ = edges + 2 * (first + std::countr_zero(bits));

  // The second round.
  const std::span<const uint32_t* const> kept(kept_.data(), kept_end);
  kept_end = kept_.data();
  for (const uint32_t* edge : kept) {
    const uint32_t size = edge[1] - edge[0];
    *kept_end = edge;
    kept_end +=
        int{is_new_in_block(hash_of(short_key(text + edge[0], std::min(size, short_size))), size)} |
        int{size > short_size};
  }

  // The third.
  for (const uint32_t* edge : std::span(kept_.data(), kept_end)) {
    const std::string_view token(text + edge[0], edge[1] - edge[0]);
    if (token.size() <= short_size)
      enqueue(short_key(token.data(), token.size()));
    else if (is_new_in_block(hash_bytes(token), 0))
      add_token(token);
  }
}

/// The slow path, which takes a token of any size and does not ask the filter.
void TermTable::add_token(std::string_view token) {
  if (token.size() > max_term_size)
    enqueue_spelled(long_token_term);
  std::array<char, max_term_size + short_size> term;
  const size_t size = token.copy(term.data(), max_term_size);
  std::fill_n(&term[size], short_size, '\0'); // whole words are read below
  if (size <= short_size)
    return enqueue(short_key(term.data(), size));
  for (size_t at = 0; at < size; at += 8) {
    const uint64_t word = restore_underscores(word_at(&term[at]) | case_bits);
    std::memcpy(&term[at], &word, 8);
  }
  enqueue_spelled({term.data(), size});
}

inline void TermTable::enqueue(const Key& key) {
  const auto hash = static_cast<uint32_t>(hash_of(key));
  __builtin_prefetch(&first_slot(hash));
  queue_.emplace_back(key, hash);
  if (queue_.size() == longest_queue)
    post_queue();
}

void TermTable::enqueue_spelled(std::string_view term) {
  queued_spellings_ += term;
  enqueue({hash_bytes(term), spelled | term.size()});
}

inline TermTable::Slot& TermTable::first_slot(uint32_t hash) {
  return slots_[hash & (slots_.size() - 1)];
}

/// The slot of the term, or the free one in which it belongs.
inline TermTable::Slot& TermTable::slot_for(const Key& key, uint32_t hash) {
  for (uint32_t place = hash;; ++place) {
    Slot& slot = first_slot(place);
    if (slot.term == no_term || (slot.hash == hash && terms_[slot.term].key == key))
      return slot;
  }
}

void TermTable::post_queue() {
  make_room(queue_.size());
  for (const auto& [key, hash] : queue_)
    __builtin_prefetch(terms_.data() + std::min<size_t>(first_slot(hash).term, terms_.size()));
  const uint32_t blocks_end = block_starts_.size();
  const char* spelling = queued_spellings_.data();
  for (const auto& [key, hash] : queue_) {
    Slot& slot = slot_for(key, hash);
    const uint32_t spelling_size = spelling_size_of(key);
    if (slot.term == no_term) {
      slot = {hash, static_cast<uint32_t>(terms_.size())};
      terms_.push_back({.key = key, .spelling = static_cast<uint32_t>(spellings_.size())});
      spellings_.append(spelling, spelling_size);
    }
    spelling += spelling_size;
    Term& term = terms_[slot.term];
    if (term.blocks_end == blocks_end)
      continue; // it is already posted to this block
    term.postings_size += varint_size(blocks_end - term.blocks_end);
    term.blocks_end = blocks_end;
    postings_.push_back(slot.term);
  }
  queue_.clear();
  queued_spellings_.clear();
}

void TermTable::make_room(size_t new_terms) {
  if ((terms_.size() + new_terms) * 4 <= slots_.size() * 3)
    return;
  decltype(slots_) old(slots_.size() * 4);
  old.swap(slots_);
  for (const Slot& slot : old) {
    if (slot.term == no_term)
      continue;
    uint32_t place = slot.hash;
    while (first_slot(place).term != no_term)
      ++place;
    first_slot(place) = slot;
  }
}

void TermTable::write_to(SegmentWriter& writer) const {
  std::vector<SortedTerm, HugePageAllocator<SortedTerm>> sorted;
  sorted.reserve(terms_.size());
  size_t postings_size = 0;
  for (const Term& term : terms_) {
    const uint32_t spelling_size = spelling_size_of(term.key);
    std::array<uint64_t, 2> start{};
    if (spelling_size > 0)
      std::memcpy(start.data(), &spellings_[term.spelling], std::min(spelling_size, short_size));
    else if (term.key.high == is_fact)
      start[0] = term.key.low;
    else
      start = {restore_underscores(term.key.low), restore_underscores(term.key.high)};
    sorted.push_back({__builtin_bswap64(start[0]), __builtin_bswap64(start[1]),
                      static_cast<uint32_t>(sorted.size()), term.postings_size, term.spelling,
                      spelling_size});
    postings_size += varint_size(term.postings_size) + term.postings_size;
  }
  auto spelling_of = [&](const SortedTerm& term) {
    return std::string_view(spellings_.data() + term.spelling, term.spelling_size);
  };
  std::ranges::sort(sorted, [&](const SortedTerm& a, const SortedTerm& b) {
    if (a.first_bytes != b.first_bytes)
      return a.first_bytes < b.first_bytes;
    return a.next_bytes != b.next_bytes ? a.next_bytes < b.next_bytes
                                        : spelling_of(a) < spelling_of(b);
  });

  struct ListEnd {
    uint32_t offset;
    uint32_t blocks_end;
  };
  std::vector<ListEnd, HugePageAllocator<ListEnd>> list_ends(sorted.size());
  writer.reserve(sorted.size() * (short_size + 1) + spellings_.size(), postings_size);
  for (const SortedTerm& term : sorted) {
    const std::array<uint64_t, 3> start = {__builtin_bswap64(term.first_bytes),
                                           __builtin_bswap64(term.next_bytes), 0};
    const std::string_view text =
        term.spelling_size > 0 ? spelling_of(term) : reinterpret_cast<const char*>(start.data());
    list_ends[term.id].offset = writer.add_term(text, term.postings_size);
  }
  char* const lists = writer.postings();
  for (uint32_t blocks_end = 1; blocks_end <= block_starts_.size(); ++blocks_end) {
    const size_t end =
        blocks_end < block_starts_.size() ? block_starts_[blocks_end] : postings_.size();
    for (size_t posting = block_starts_[blocks_end - 1]; posting < end; ++posting) {
      ListEnd& list = list_ends[postings_[posting]];
      list.offset = write_varint(lists + list.offset, blocks_end - list.blocks_end) - lists;
      list.blocks_end = blocks_end;
    }
  }
}

} // namespace irscan
