// The search and top commands: what they read, and how they print it.
#include "helpers/reports.h"
#include "helpers/searching.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace irscan::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

/// The index does not trust the stamp of a file that has only just been written.
void index_tree(const Sandbox& box) { box.shell("sleep 0.05; irscan ."); }

TEST(Search, AWildcardReadsOnlyFilesWithATokenThatFitsIt) {
  const Sandbox box;
  box.write("apart.ll", "; prefix used pre.ed\n");
  box.write("fits.ll", "; PreAllocated\n");
  box.write("long.ll", "; pre" + std::string(2000, 'x') + "ed\n");
  index_tree(box);
  for (const char* query : {"pre*ed", "p?e*ed", "*re*ed"}) {
    EXPECT_THAT(box.irscan({"search", query, "--explain"}).out, HasSubstr("files  2 of 3"));
    EXPECT_EQ(places_in(box.irscan({"search", query})), "fits.ll:1 long.ll:1") << query;
  }
  EXPECT_EQ(places_in(box.irscan({"search", "refs:Pre*ed"})), "fits.ll:1");
  EXPECT_EQ(places_in(box.irscan({"search", "p*.*d"})), "apart.ll:1");
}

TEST(Search, AnswersFromWhatIsOnDiskNow) {
  const Sandbox box;
  box.write("edited.ll", "; word\n");
  box.write("gained.ll", "; none\n");
  box.write("gone.ll", "; word\n");
  box.write("kept.ll", "; word\n");
  index_tree(box);
  EXPECT_THAT(box.irscan({"search", "word", "--explain"}).out, HasSubstr("files  3 of 4"));
  box.write("edited.ll", ";\n; word\n");
  box.write("gained.ll", "; word\n");
  box.write("sub/new.ll", "; word\n");
  std::filesystem::remove(box.path("gone.ll"));

  const RunResult current = box.irscan({"search", "word"});
  EXPECT_EQ(places_in(current), "edited.ll:2 gained.ll:1 kept.ll:1 sub/new.ll:1");
  EXPECT_EQ(current.err, "");
  const RunResult cached = box.irscan({"search", "word", "--cached"});
  EXPECT_EQ(places_in(cached), "edited.ll:2 kept.ll:1");
  EXPECT_EQ(cached.err, "");
  EXPECT_EQ(places_in(box.irscan({"search", "word", "--cached", "sub"})), "sub/new.ll:1");
  EXPECT_EQ(places_in(box.shell("cd sub && irscan search word --cached")),
            "../edited.ll:2 ../kept.ll:1");
}

TEST(Search, ReadsFilesDirectlyWithoutAUsableIndex) {
  const Sandbox box;
  box.write("a.ll", "; word\n");
  const RunResult none = box.irscan({"search", "word"});
  EXPECT_EQ(none.out, "a.ll:1:; word\n");
  EXPECT_THAT(none.err, HasSubstr("'irscan scan .'"));
  EXPECT_FALSE(std::filesystem::exists(box.path(".irscan")));

  index_tree(box);
  box.shell("sed -i s/word/ward/ .irscan/*.segment");
  const RunResult damaged = box.irscan({"search", "word", "--cached"});
  EXPECT_EQ(damaged.out, "a.ll:1:; word\n");
  EXPECT_THAT(damaged.err, HasSubstr("the index cannot be used"));
  EXPECT_EQ(box.irscan({"search", "op:ret", "-"}, "ret void\n").out, "-:1:ret void\n");
}

TEST(Search, ExitsAsGrepDoes) {
  const Sandbox box;
  box.write("a.ll", "; word\n");
  box.write("binary.o", std::string_view("word\0", 5));
  EXPECT_EQ(box.irscan({"search", "word", "a.ll"}).exit_code, 0);
  EXPECT_EQ(box.irscan({"search", "word", "binary.o"}).exit_code, 1);
  const RunResult missing = box.irscan({"search", "word", "a.ll", "missing.ll"});
  EXPECT_EQ(missing.exit_code, 2);
  EXPECT_EQ(missing.out, "a.ll:1:; word\n");
  EXPECT_THAT(missing.err, HasSubstr("missing.ll"));
}

TEST(Search, NeverPassesOverANamedPathInSilence) {
  const Sandbox box;
  box.write("utf16.ll", std::string_view("\xff\xfer\0e\0t\0", 8));
  box.assemble("a.bc", "");
  box.write("broken.bc", box.read("a.bc").substr(0, 64));
  index_tree(box);
  EXPECT_THAT(box.irscan({"search", "ret", "utf16.ll"}).err,
              HasSubstr("utf16.ll: binary or UTF-16"));
  EXPECT_EQ(box.irscan({"search", "ret", "broken.bc"}).exit_code, 2);
  EXPECT_EQ(box.irscan({"search", "ret", "--no-index"}).exit_code, 1);
  for (const std::string command : {"search", "match"}) {
    const RunResult piped = box.shell("irscan " + command + " ret <(echo)");
    EXPECT_EQ(piped.exit_code, 2);
    EXPECT_THAT(piped.err, HasSubstr("standard input"));
  }
}

TEST(Search, PassesOverHugeFilesAndDanglingLinksInAFolder) {
  const Sandbox box;
  box.write("a.ll", "define void @f() { ret void }");
  box.write("huge.tar", std::string(2000, 'x'));
  box.shell("ln -s gone one; ln -s gone two");
  for (const char* command : {"search", "match"}) {
    const RunResult result = box.irscan({command, "ret", "--no-index", "--max-size=1000"});
    EXPECT_EQ(result.exit_code, 0) << command;
    EXPECT_THAT(result.err, StartsWith("irscan: huge.tar: larger than")) << command;
  }
  EXPECT_EQ(box.irscan({"search", "ret", "huge.tar", "--max-size=1000"}).exit_code, 2);
}

TEST(Search, PointsOutArgumentsInTheWrongPlace) {
  const Sandbox box;
  box.write("t/a.ll", "ret void\n");
  EXPECT_THAT(box.irscan({"search", "op:ret", "type:void"}).err,
              HasSubstr("whole query in quotes"));
  EXPECT_THAT(box.irscan({"top", "op", "t"}).err, HasSubstr("irscan top op '' t"));
  EXPECT_EQ(box.irscan({"search", "ret", "t", "-l", "--format=json"}).exit_code, 2);
}

TEST(Search, GivesBitcodeTheLinesOfLlvmDis) {
  const Sandbox box;
  box.assemble("a.bc", "define i64 @f(i8 %x) {\n  %y = zext i8 %x to i64\n  ret i64 %y\n}\n");
  const std::string expected = box.shell("llvm-dis a.bc -o - | grep -n zext").out;
  ASSERT_THAT(expected, HasSubstr("zext"));
  EXPECT_EQ(box.irscan({"search", "op:zext", "a.bc"}).out, "a.bc:" + expected);
  box.write("broken.bc", box.read("a.bc").substr(0, 64));
  index_tree(box);
  EXPECT_EQ(box.irscan({"search", "zext lang:bc"}).out, "a.bc:" + expected);
  EXPECT_EQ(box.irscan({"search", "lang:bc"}).out, "a.bc\nbroken.bc\n");
  EXPECT_THAT(box.irscan({"search", "zext", "broken.bc"}).err, HasSubstr("broken.bc: "));
}

TEST(Search, TreatsSavedVariantsOfAFileAlike) {
  const Sandbox box;
  box.write("a.ll", "\xef\xbb\xbfret void\r\n; x\r\nret void");
  for (const char* query : {"op:ret", "/^ret void$/", "void in:code"})
    EXPECT_EQ(box.irscan({"search", query, "a.ll", "--format=listing"}).out,
              "Lines Matching " + std::string(query) + "\n\n1 ret void\n3 ret void\n");
}

class Formats : public ::testing::Test {
protected:
  Formats() {
    box.write("t/a.ll", "one\n  hit and HIT\nthree\nfour\nfive\nhit\n");
    box.write("t/m/b.ll", "hit \x1b[2J\xff\n");
    box.write("t/z.ll", "hit\n");
  }
  std::string print(Words flags) const {
    flags.insert(flags.begin(), {"search", "hit", "--no-index"});
    return box.irscan(flags).out;
  }

  Sandbox box;
};

TEST_F(Formats, FollowGrep) {
  EXPECT_EQ(print({"-l"}), "t/a.ll\nt/m/b.ll\nt/z.ll\n");
  EXPECT_EQ(print({"-c"}), "t/a.ll:2\nt/m/b.ll:1\nt/z.ll:1\n");
  EXPECT_EQ(print({"--max-per-file=1", "t/a.ll"}), "t/a.ll:2:  hit and HIT\n");
  EXPECT_EQ(print({"-C1", "t/a.ll", "t/z.ll"}),
            "t/a.ll-1-one\nt/a.ll:2:  hit and HIT\nt/a.ll-3-three\n--\n"
            "t/a.ll-5-five\nt/a.ll:6:hit\n--\nt/z.ll:1:hit\n");
  EXPECT_EQ(print({"-A2", "-B9", "t/a.ll"}), box.shell("grep -Hn -A2 -B9 hit t/a.ll").out);
  EXPECT_EQ(print({"--format=vimgrep", "t/a.ll"}),
            "t/a.ll:2:3:  hit and HIT\nt/a.ll:2:11:  hit and HIT\nt/a.ll:6:1:hit\n");
  EXPECT_THAT(print({"--color=always", "t/m"}), HasSubstr("\x1b[1;31mhit\x1b[0m \\x1b[2J\\xff\n"));
}

TEST_F(Formats, ListAndGroupByFolder) {
  EXPECT_EQ(print({"--format=listing", "t/a.ll", "t/z.ll"}),
            "Lines Matching hit in t/a.ll\n\n2   hit and HIT\n6 hit\n\n"
            "Lines Matching hit in t/z.ll\n\n1 hit\n");
  EXPECT_EQ(print({"--format=tree", "--max-per-file=1"}),
            "t/\n  a.ll\n    2 hit and HIT\n    … 1 more\n  z.ll\n    1 hit\n"
            "t/m/\n  b.ll\n    1 hit \\x1b[2J\\xff\n");
}

TEST_F(Formats, ShortenLongLinesAroundTheirHits) {
  auto shown = [&](const std::string& line) {
    box.write("long.ll", line);
    const std::string listing = print({"--format=listing", "long.ll"});
    return listing.substr(listing.find("\n1 ") + 3);
  };
  auto dots = [](size_t count) { return std::string(count, '.'); };
  EXPECT_EQ(shown("  hit" + dots(95)), "  hit" + dots(95) + "\n");
  EXPECT_EQ(shown("  hit" + dots(97)), "hit" + dots(97) + "\n");
  EXPECT_EQ(shown("  hit" + dots(98)), "hit" + dots(96) + "…\n");
  EXPECT_EQ(shown(dots(110) + "hit.."), "…" + dots(94) + "hit..\n");
  EXPECT_EQ(shown(dots(200) + "hit" + dots(200)), "…" + dots(75) + "hit" + dots(20) + "…\n");
  EXPECT_EQ(shown(dots(9) + "hit" + dots(200) + "hit"), "…hit" + dots(95) + "…\n");
}

TEST_F(Formats, WriteRipgrepsJson) {
  const std::string json = print({"--format=json", "-A1"});
  EXPECT_THAT(
      json,
      HasSubstr(
          R"({"type":"begin","data":{"path":{"text":"t/a.ll"}}})"
          "\n"
          R"({"type":"match","data":{"path":{"text":"t/a.ll"},"lines":{"text":"  hit and HIT\n"},)"
          R"("line_number":2,"absolute_offset":4,"submatches":[{"match":{"text":"hit"},"start":2,)"
          R"("end":5},{"match":{"text":"HIT"},"start":10,"end":13}]}})"
          "\n"
          R"({"type":"context",)"));
  EXPECT_THAT(json, HasSubstr(R"("lines":{"bytes":"aGl0IBtbMkr/Cg=="})"));
  const RunResult summary{.out = json.substr(json.rfind("{\"type\""))};
  EXPECT_EQ(json_at(summary, "type"), "summary");
  EXPECT_EQ(json_at(summary, "data/stats/matched_lines"), "4");
  EXPECT_EQ(json_at(summary, "data/stats/matches"), "5");
}

TEST(Search, KeepsTheOrderOfPathsOnManyThreads) {
  const Sandbox box;
  std::string expected;
  for (int number = 1000; number < 1400; ++number) {
    box.write(std::to_string(number) + ".txt", "word\n");
    expected += std::to_string(number) + ".txt:1:word\n";
  }
  EXPECT_EQ(box.irscan({"search", "word", "-j4"}).out, expected);
}

TEST(Search, AgreesWithItselfAndRipgrepOnRandomQueries) {
  const Sandbox box;
  const RunResult result =
      box.shell("cp -r '" + source_path("examples") + "' '" + source_path("tests/cases") +
                "' . && sleep 0.05 && python3 '" + source_path("tests/corpus/check_search.py") +
                "' . --queries 60 --irscan \"$(command -v irscan)\"");
  EXPECT_EQ(result.exit_code, 0) << result.out << result.err;
  EXPECT_THAT(result.out, HasSubstr(" 0 refused"));
  EXPECT_THAT(result.out, Not(HasSubstr("found 0 lines")));
}

TEST(Top, CountsCodeUnlessAskedForChecks) {
  const Sandbox box;
  box.write("a.ll", "declare i8 @llvm.ctlz.i8(i8, i1)\n"
                    "%a = call i8 @llvm.ctpop.i8(i8 0)\n"
                    "%b = call <2 x i8> @llvm.ctpop.v2i8(<2x i8> poison)\n"
                    "; CHECK: %c = call i8 @llvm.cttz.i8(\n");
  box.write("b.ll", "call void @llvm.trap()\ncall i8 @llvm.ctpop.i8(i8 0)\nret void\n");
  auto top = [&](Words words) {
    words.insert(words.begin(), {"top", "--no-index"});
    return box.irscan(words);
  };
  EXPECT_EQ(top({"intrinsic"}).out,
            "        3       2  llvm.ctpop\n        1       1  llvm.trap\n");
  EXPECT_EQ(top({"intrinsic", "in:check"}).out, "        1       1  llvm.cttz\n");
  const RunResult opcodes = top({"op", "intrinsic:trap", "--report=json"});
  EXPECT_THAT(json_each(opcodes, "counts", "name"), ElementsAre("call", "ret"));
  EXPECT_THAT(json_each(opcodes, "counts", "count"), ElementsAre("2", "1"));
  EXPECT_EQ(top({"type", "", "a.ll"}).out,
            "        4       1  i8\n        2       1  <2 x i8>\n        1       1  i1\n");
  box.write("c.ll", "%t = type {{i8,i1},i8}\n");
  EXPECT_EQ(top({"type", "", "c.ll"}).out,
            "        1       1  %t\n        1       1  { { i8, i1 }, i8 }\n");
  const std::string unused = top({"intrinsic", "--unused"}).out;
  EXPECT_THAT(unused, HasSubstr("\nllvm.ctlz\nllvm.cttz\n"));
  EXPECT_THAT(unused, Not(HasSubstr("\nllvm.trap\n")));
  EXPECT_EQ(top({"type", "--unused"}).exit_code, 2);
}

} // namespace
} // namespace irscan::testing
