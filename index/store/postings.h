// Posting lists: ascending block numbers, each stored as a varint of its gap from the last.
#pragma once

#include "support/codec.h"

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace irscan {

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

} // namespace irscan
