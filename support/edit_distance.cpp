// Fills the usual table, in which cell (i, j) is the distance between the first i characters of `a`
// and the first j of `b`. A cell is at least |i - j|, so only those within `most` of the diagonal
// are worked out, and the time grows with the length times `most`. A swap looks two rows back, so
// three rows are kept.
#include "support/edit_distance.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace irscan {

size_t edit_distance(std::string_view a, std::string_view b, size_t most) {
  const size_t longer = std::max(a.size(), b.size());
  most = std::min(most, longer);
  const size_t too_far = most + 1;
  if (longer - std::min(a.size(), b.size()) > most)
    return too_far;

  const size_t width = b.size() + 1;
  std::vector<size_t> cells(3 * width, too_far);
  size_t* row = cells.data();
  size_t* above = row + width;
  size_t* two_above = above + width;
  std::iota(row, row + width, size_t{0});
  for (size_t i = 1; i <= a.size(); ++i) {
    std::swap(two_above, above);
    std::swap(above, row);
    const size_t first = i > most ? i - most : 1;
    const size_t last = std::min(i + most, b.size());
    // Left of the band lies the first column, or else a cell that is known to be too far.
    size_t least = row[first - 1] = i;
    for (size_t j = first; j <= last; ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      least = std::min(least, row[j]);
    }
    if (least > most)
      return too_far;
  }
  return std::min(row[b.size()], too_far);
}

} // namespace irscan
