#include "index/store/trigram_filter.h"

#include <algorithm>
#include <array>

namespace irscan {
namespace {

constexpr uint32_t row_bits = 11;
constexpr uint32_t trigram_rows = 1 << row_bits;

/// Calls `visit` with the row of each trigram of `text`. All digits count as 0, or else a stretch
/// of numbers would set its bit in nearly every row.
template <class Visit>
void for_each_row(std::string_view text, Visit visit) {
  static constexpr auto codes = [] {
    std::array<uint8_t, 256> table{};
    for (size_t c = 0; c < table.size(); ++c)
      table[c] = c >= '0' && c <= '9' ? '0' : c;
    return table;
  }();
  uint32_t trigram = 0; // in its three high bytes
  for (size_t at = 0; at < text.size(); ++at) {
    trigram = (trigram | codes[static_cast<unsigned char>(text[at])]) << 8;
    if (at >= 2)
      visit((trigram >> 8) * 0x9e3779b1U >> (32 - row_bits));
  }
}

size_t row_size(size_t group_count) { return group_count / groups_per_stretch / 8 + 1; }

} // namespace

std::string make_trigram_filter(std::string_view terms, std::span<const TermGroup> groups) {
  const size_t group_count = groups.size() - 1;
  const size_t size = row_size(group_count);
  std::string rows(trigram_rows * size, '\0');
  // Eight stretches make one byte of every row. Those bytes lie far apart in the table, so they are
  // gathered in an array that stays in the processor's cache.
  for (size_t byte = 0, first = 0; first < group_count; ++byte) {
    std::array<uint8_t, trigram_rows> column{};
    for (unsigned bit = 1; bit < 256 && first < group_count; bit <<= 1) {
      const uint32_t begin = groups[first].term_offset;
      first = std::min(first + groups_per_stretch, group_count);
      for_each_row(terms.substr(begin, groups[first].term_offset + 1 - begin),
                   [&](uint32_t row) { column[row] |= bit; });
    }
    for (size_t row = 0; row < trigram_rows; ++row)
      rows[row * size + byte] = static_cast<char>(column[row]);
  }
  return rows;
}

std::vector<uint32_t> stretches_that_may_hold(const CheckedFile& segment, std::string_view text) {
  const size_t group_count =
      std::max<size_t>(segment.count<TermGroup>(segment_section::groups), 1) - 1;
  const size_t size = row_size(group_count);
  std::vector<uint8_t> possible(size, 0xff);
  for_each_row(text, [&](uint32_t row) {
    const std::string_view bits = segment.read(segment_section::trigrams, row * size, size);
    for (size_t byte = 0; byte < size; ++byte)
      possible[byte] &= bits[byte];
  });
  std::vector<uint32_t> groups;
  for (uint32_t stretch = 0; size_t{stretch} * groups_per_stretch < group_count; ++stretch)
    if ((possible[stretch / 8] >> stretch % 8 & 1) != 0)
      groups.push_back(stretch * groups_per_stretch);
  return groups;
}

} // namespace irscan
