#include "helpers/sandbox.h"
#include "support/codec.h"
#include "support/file_contents.h"
#include "support/paths.h"
#include "support/terminal.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <optional>
#include <unistd.h>

namespace irscan::testing {
namespace {

struct Sample {
  int64_t number = 0;
  double seconds = 0;
  std::vector<std::pair<std::string, bool>> pairs;
  std::optional<std::string> note;

  IRSCAN_FIELDS(number, seconds, pairs, note)
  bool operator==(const Sample&) const = default;
};

TEST(Codec, DecodesWhatItEncodedAndRefusesEveryCut) {
  const Sample sample{-5, 0.25, {{"a", true}, {std::string(300, '\0'), false}}, "x"};
  const std::string bytes = encode(sample);
  EXPECT_EQ(decode<Sample>(bytes), sample);
  for (size_t size = 0; size < bytes.size(); ++size)
    ASSERT_THROW(decode<Sample>(bytes.substr(0, size)), DamagedData) << size;
}

TEST(Paths, AreComparedByWholeNames) {
  EXPECT_TRUE(is_within("/a/b", "/a"));
  EXPECT_TRUE(is_within("/a", "/"));
  EXPECT_FALSE(is_within("/ab", "/a"));
  EXPECT_EQ(path_below("/a/b/c", "/a"), "b/c");
  EXPECT_EQ(path_below("/a", "/"), "a");
  EXPECT_EQ(relative_path("/a/b", "/a/c/d"), "../../b");
  EXPECT_EQ(normal_path("./a//b/../"), "a");
  EXPECT_EQ(suffix_of("a.b/c"), "");
}

TEST(Terminal, OnlyControlsAndBrokenBytesAreEscaped) {
  EXPECT_EQ(printable("a\tb \xc3\xa9\xe2\x80\xa6"), "a\tb \xc3\xa9\xe2\x80\xa6");
  EXPECT_EQ(printable("\033[2J\r\x7f"), "\\x1b[2J\\x0d\\x7f");
  EXPECT_EQ(printable("\xc2\x9b \xe9 \xe2\x80"), "\\xc2\\x9b \\xe9 \\xe2\\x80");
  EXPECT_EQ(counted(1234567, "file"), "1,234,567 files");
}

TEST(FileContents, AFileCutShortUnderItsMappingIsNoticed) {
  const Sandbox box;
  box.write("large", std::string(8 << 20, 'x'));
  box.write("other", std::string(1 << 20, 'x'));
  const FileContents large(box.path("large"));
  const FileContents other(box.path("other"));
  ASSERT_EQ(truncate(box.path("large").c_str(), 4096), 0);
  EXPECT_EQ(std::ranges::count(large.bytes(), 'x'), 4096);
  EXPECT_TRUE(large.shrank());
  EXPECT_FALSE(other.shrank());
}

TEST(FileContents, ACutWithinTheLastPageIsNoticedToo) {
  const Sandbox box;
  box.write("large", std::string(1 << 20, 'x'));
  const FileContents large(box.path("large"));
  EXPECT_FALSE(large.shrank());
  ASSERT_EQ(truncate(box.path("large").c_str(), (1 << 20) - 1), 0);
  EXPECT_TRUE(large.shrank());
}

TEST(FileContents, AFileDeletedUnderItsMappingIsStillReadWhole) {
  const Sandbox box;
  box.write("large", std::string(1 << 20, 'x'));
  const FileContents large(box.path("large"), FileContents::Access::sparse);
  ASSERT_EQ(unlink(box.path("large").c_str()), 0);
  EXPECT_EQ(std::ranges::count(large.bytes(), 'x'), 1 << 20);
  EXPECT_FALSE(large.shrank());
  EXPECT_EQ(FileContents(box.path("large")).error(), "no such file or directory");
}

} // namespace
} // namespace irscan::testing
