#include "support/edit_distance.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace irscan::testing {
namespace {

/// The whole table, with no band and no early exit.
size_t plain_edit_distance(std::string_view a, std::string_view b) {
  std::vector table(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i)
    for (size_t j = 0; j <= b.size(); ++j) {
      size_t& cell = table[i][j] = std::max(i, j);
      if (i > 0 && j > 0)
        cell = std::min({table[i - 1][j] + 1, table[i][j - 1] + 1,
                         table[i - 1][j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cell = std::min(cell, table[i - 2][j - 2] + 1);
    }
  return table.back().back();
}

TEST(EditDistance, CountsEachKindOfEditOnce) {
  EXPECT_EQ(edit_distance("zext", "zext", 2), 0);
  EXPECT_EQ(edit_distance("zxt", "zext", 2), 1);
  EXPECT_EQ(edit_distance("sext", "zext", 2), 1);
  EXPECT_EQ(edit_distance("CHEKC", "CHECK", 2), 1);
  EXPECT_EQ(edit_distance("run", "RUN", 1), 2);
  EXPECT_EQ(edit_distance("", "add", SIZE_MAX), 3);
}

TEST(EditDistance, TakesWordsOfAnyLength) {
  const std::string middle(100'000, 'x');
  EXPECT_EQ(edit_distance("ab" + middle, "ba" + middle + "c", 3), 2);
}

TEST(EditDistance, AgreesWithThePlainTableOnRandomWords) {
  std::mt19937 random(1);
  const auto word = [&] {
    std::string letters(random() % 10, ' ');
    std::ranges::generate(letters, [&] { return "abc"[random() % 3]; });
    return letters;
  };
  for (int round = 0; round < 5000; ++round) {
    const std::string a = word();
    const std::string b = word();
    const size_t distance = plain_edit_distance(a, b);
    for (size_t most = 0; most <= 10; ++most)
      ASSERT_EQ(edit_distance(a, b, most), std::min(distance, most + 1))
          << a << ' ' << b << ' ' << most;
  }
}

} // namespace
} // namespace irscan::testing
