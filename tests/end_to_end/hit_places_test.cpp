// Hits name their function and dump, and `match --count-by` counts them.
#include "helpers/searching.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::string_view shifts_module = R"(@g = global i8 0
; define void @commented() {
define i8 @one(i8 %x) {
  %s = insertvalue { i8 } poison, i8 %x, 0
  %a = lshr i8 %x, 2
  %b = shl i8 %a, 2
  %c = lshr i8 %b, 2
  %d = shl i8 %c, 2
  ret i8 %d
}
@h = global i8 0
define i16 @"two more"(i16 %x, ptr %f) {
  %a = lshr i16 %x, 1
  %b = shl i16 %a, 3
  %p = getelementptr i16, ptr %f, i16 %x
  %v = xor <2 x i16> poison, <i16 -1, i16 poison>
  call void %p() [ "deopt"(i16 %a) ]
  ret i16 %b
}
)";

constexpr std::string_view shifts_log = R"(; *** IR Dump Before InstCombinePass on f ***
define i8 @f(i8 %x) {
  %m = mul i8 %x, 8
  ret i8 %m
}
; *** IR Dump After InstCombinePass on f ***
define i8 @f(i8 %x) {
  %m = shl i8 %x, 3
  ret i8 %m
}
)";

class HitPlaces : public ::testing::Test, protected Sandbox {
protected:
  HitPlaces() {
    write("t/a.ll", shifts_module);
    write("t/b.log", shifts_log);
    // With tiny blocks, the module gets a table and is read a block at a time.
    shell("sleep 0.05; IRSCAN_BLOCK_SIZE=1 irscan t");
  }

  /// Also checks that the index makes no difference.
  std::string printed(Words words) const {
    const RunResult indexed = irscan(words);
    words.emplace_back("--no-index");
    EXPECT_EQ(irscan(words).out, indexed.out);
    return indexed.exit_code == 2 ? indexed.err : indexed.out;
  }
};

TEST_F(HitPlaces, HeadEachRunOfHits) {
  EXPECT_EQ(printed({"search", "op:ret OR type:i8 global", "t/a.ll", "--format=listing"}),
            "Lines Matching op:ret OR type:i8 global\n\n"
            "1 @g = global i8 0\n"
            "in @one:\n9   ret i8 %d\n"
            "outside functions:\n11 @h = global i8 0\n"
            "in @two more:\n18   ret i16 %b\n");
  EXPECT_THAT(printed({"match", "shl : i16", "--format=listing", "-B1"}),
              HasSubstr("in @two more:\n13 "));
  EXPECT_THAT(printed({"match", "mul|shl", "t/b.log", "--format=listing"}),
              HasSubstr("in @f, before InstCombinePass on f:\n3   %m = mul i8 %x, 8\n"
                        "in @f, after InstCombinePass on f:\n8 "));
  EXPECT_THAT(printed({"search", "shl", "--format=listing"}), Not(HasSubstr("in @")));
  EXPECT_EQ(printed({"search", "op:mul"}), "t/b.log:3:  %m = mul i8 %x, 8\n");
  EXPECT_THAT(irscan({"search", "op:shl", "--format=json"}).out,
              HasSubstr(R"("function":{"text":"f"},"dump":{"text":"InstCombinePass on f"})"));
}

TEST_F(HitPlaces, AreCountedBy) {
  const auto counts = [&](const char* pattern, const char* keys) {
    return printed({"match", pattern, "--count-by", keys});
  };
  EXPECT_EQ(counts("shl(lshr(_, %c1), %c2)", "%c1,%c2"),
            "        2       1  2, 2\n        1       1  1, 3\n");
  EXPECT_EQ(counts("shl", "type"), "        3       2  i8\n        1       1  i16\n");
  EXPECT_EQ(counts("shl(_, 3)", "file, function,dump"),
            "        1       1  t/a.ll, two more, -\n"
            "        1       1  t/b.log, f, InstCombinePass on f\n");
  EXPECT_THAT(counts("shl(%x, !lshr(%y, _))", "%y"), HasSubstr("choose from %x, type,"));
  EXPECT_THAT(printed({"match", "shl", "--count-by", "type", "-l"}), HasSubstr("prints a table"));
  EXPECT_THAT(printed({"match", "mul", "--count-by", "type", "--format=json"}),
              HasSubstr(R"("i8")"));
}

TEST_F(HitPlaces, TablesHoldWhatConditionsNeed) {
  const auto lines = [&](Words words) {
    words.insert(words.begin(), "match");
    words.emplace_back("t/a.ll");
    return line_numbers_in({.out = printed(words)});
  };
  EXPECT_THAT(irscan({"match", "shl", "t/a.ll", "--explain"}).out,
              HasSubstr("1 matched in the index"));
  EXPECT_EQ(lines({"shl(oneuse(lshr), 0..7) : i*"}), "6 8");
  EXPECT_EQ(lines({"oneuse(getelementptr : i16)"}), "15");
  EXPECT_EQ(lines({"xor(_, mask)"}), "");
  EXPECT_EQ(lines({"xor(_, mask)", "--poison-lanes"}), "16");
}

} // namespace
} // namespace irscan::testing
