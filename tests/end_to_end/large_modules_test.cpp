// A module of more than a block is matched in a stored table, and searched a block at a time.
// Tiny blocks make the small modules here count as large.
#include "helpers/sandbox.h"
#include "helpers/searching.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* varied_module = R"(%pair = type { i32, i1 }
@text = constant [9 x i8] c"a; \22add\22\00"
@0 = global i32 0
declare i32 @llvm.ctpop.i32(i32)
declare void @llvm.assume(i1)
declare i32 @personality(...)
declare i32 @"odd name"(ptr, double)

define i32 @named(i32 %n, <2 x i8> %v) {
entry:
  %zero = icmp eq i32 0, %n
  %"a pick" = select i1 %zero, i32 1, i32 %n ; add, preds
  %mask = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  switch i32 %n, label %loop [
    i32 10, label %done
    i32 11, label %loop
  ]
loop:
  %i = phi i32 [ 0, %entry ], [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %bits = tail call i32 @llvm.ctpop.i32(i32 %"a pick")
  %rest = urem i32 %bits, 10
  ret i32 %rest
}

define i32 @numbered(i32 %0, i128 %1, half %2) personality ptr @personality {
  %4 = icmp eq i32 %0, 0
  call void @llvm.assume(i1 %4)
  %5 = select i1 %4, i32 7, i32 %0
  %6 = add i128 %1, 170141183460469231731687303715884105727
  %7 = fmul fast half %2, 0xH4000
  %8 = invoke i32 @"odd name"(ptr @text, double 2.5)
          to label %9 unwind label %11
9:
  %10 = add i32 %8, %5
  ret i32 %10
11:
  %12 = landingpad { ptr, i32 }
          cleanup
  %13 = extractvalue { ptr, i32 } %12, 1
  store i32 %13, ptr @0
  resume { ptr, i32 } %12
}
)";

class LargeModules : public ::testing::Test, protected Sandbox {
protected:
  /// Files as new as the index are read whatever it says, so they are given time to age.
  RunResult scan(const std::string& flags = "") const {
    return shell("sleep 0.05; IRSCAN_BLOCK_SIZE=64 irscan scan t " + flags);
  }

  RunResult without_statistics(const Words& words) const {
    RunResult result = irscan(words);
    for (size_t at = 0; (at = result.out.find(R"("elapsed)", at)) != std::string::npos;)
      result.out.erase(at, result.out.find('\n', at) - at);
    return result;
  }

  /// Also checks that the index makes no difference.
  RunResult run(Words words) const {
    words.emplace_back("t");
    RunResult indexed = without_statistics(words);
    words.emplace_back("--no-index");
    const RunResult direct = without_statistics(words);
    EXPECT_EQ(indexed.out, direct.out) << words[1];
    EXPECT_EQ(indexed.exit_code, direct.exit_code) << words[1];
    return indexed;
  }

  std::string plan_of(const std::string& pattern) const {
    return irscan({"match", pattern, "--explain"}).out;
  }

  void write_every_form() const {
    write("t/text.ll", varied_module);
    assemble("t/code.bc", varied_module);
    ASSERT_EQ(shell("llvm-ar rc t/lib.a t/code.bc t/text.ll && gzip -k t/text.ll &&"
                    "sed 's/$/\\r/' t/text.ll > t/crlf.ll && head -c -1 t/text.ll > t/unended.ll &&"
                    "{ printf '\\xef\\xbb\\xbf'; cat t/text.ll; } > t/marked.ll")
                  .exit_code,
              0);
  }
};

TEST_F(LargeModules, TablesGiveTheHitsOfTheParser) {
  write_every_form();
  scan();
  EXPECT_THAT(plan_of("add"), HasSubstr(" 6 matched in the index"));
  for (const char* pattern :
       {"select(icmp eq(%x, 0), %y, %x)", "add nuw(%p = phi(_, _, %n), %c)", "add(%a, %b) : i128",
        "shufflevector(%v, poison, %m)", "fmul fast(arg, %k)", "@\"odd name\"(%g, 2.5)",
        "urem(ctpop(%x), 10)", "br(%c, %then, %else)", "extractvalue(%l = landingpad, 1)",
        "store(_, %where)", "switch", "assume(%c)", "resume|ret"}) {
    EXPECT_THAT(run({"match", pattern, "--format=json"}).out, HasSubstr("t/code.bc")) << pattern;
    EXPECT_THAT(run({"match", pattern, "-C1"}).out, HasSubstr("t/crlf.ll")) << pattern;
  }
  EXPECT_EQ(places_in(run({"match", "urem", "--where", "path:text.ll -path:gz"})), "t/text.ll:25");
  EXPECT_EQ(run({"match", "select(icmp eq(0, %x), _, %x)", "--ordered", "-c"}).exit_code, 0);
  EXPECT_EQ(run({"match", "urem(_, 11)"}).exit_code, 1);
}

TEST_F(LargeModules, BlocksReadAloneGiveTheLinesOfTheWholeFile) {
  write_every_form();
  scan();
  for (const char* query :
       {"op:add", "op:urem operand:10", "op:switch", "operand:11", "operand:%11", "intrinsic:ctpop",
        "type:half", "defs:%next", "refs:@text", "preds in:comment", "add in:code", "op:landingpad",
        "op:ret NOT op:freeze"}) {
    EXPECT_THAT(run({"search", query, "--format=json"}).out, HasSubstr("t/code.bc")) << query;
    run({"search", query, "-A2"});
  }
}

TEST_F(LargeModules, AStringOrCommentThatSpansBlocksHidesWhatIsInIt) {
  std::string hidden;
  for (int i = 0; i < 20; ++i)
    hidden += fmt::format("define void @h{}() {{\n  %f = freeze i8 0\n  ret void\n}}\n", i);
  write("t/string.ll", "module asm \"\n" + hidden + "\"\n" + varied_module);
  write("t/comment.ll", "/*\n" + hidden + "*/\n" + varied_module);
  scan();
  EXPECT_EQ(run({"search", "op:freeze"}).out, "");
  EXPECT_THAT(places_in(run({"match", "urem"})), HasSubstr("t/string.ll:107"));
}

TEST_F(LargeModules, AModuleIsParsedWhereItsLinesCannotBePairedOff) {
  const std::string two_on_a_line =
      "define i8 @f(i8 %n) {\n  %a = mul i8 %n, 2  %b = mul i8 %a, 3\n  %c = mul i8 %b, 4\n"
      "  ret i8 %c\n}\n";
  const std::string upgraded =
      "declare <4 x i32> @llvm.x86.sse2.pcmpeq.d(<4 x i32>, <4 x i32>)\n"
      "define <4 x i32> @g(<4 x i32> %v) {\n"
      "  %e = call <4 x i32> @llvm.x86.sse2.pcmpeq.d(<4 x i32> %v, "
      "<4 x i32> %v)\n  %m = mul <4 x i32> %e, %v\n  ret <4 x i32> %m\n}\n";
  const std::string indented = "  define i8 @h(i8 %n) {\n  %a = mul i8 %n, 2\n  ret i8 %a\n}\n"
                               "define i8 @i(i8 %n) {\n  %a = mul i8 %n, 3\n  ret i8 %a\n}\n";
  write("t/a.ll", two_on_a_line + varied_module);
  write("t/b.ll", upgraded + varied_module);
  write("t/c.ll", indented + varied_module);
  write("t/d.ll", std::string("define i8 @j(i8 %n) {\n  %a =\n  sdiv i8 %n, 3\n  ret i8 %a\n}\n") +
                      varied_module);
  scan();
  EXPECT_EQ(places_in(run({"match", "sdiv"})), "t/d.ll:2");
  EXPECT_EQ(places_in(run({"match", "mul"})), "t/a.ll:2 t/a.ll:3 t/b.ll:4 t/c.ll:2 t/c.ll:6");
  EXPECT_EQ(places_in(run({"match", "mul(_, 3)"})), "t/a.ll:2 t/c.ll:6");
  EXPECT_EQ(places_in(run({"match", "sext(icmp eq)"})), "t/b.ll:3");
}

TEST_F(LargeModules, TablesOfChangedFilesAndDamagedIndexesAreNotUsed) {
  write("t/a.ll", varied_module);
  scan();
  write("t/a.ll", std::string("; a new line\n") + varied_module);
  EXPECT_EQ(places_in(run({"match", "urem"})), "t/a.ll:26");
  scan();
  shell("for s in .irscan/*.segment; do printf %0999d 0 | dd of=$s seek=1 conv=notrunc; done");
  EXPECT_EQ(places_in(run({"match", "urem"})), "t/a.ll:26");
  EXPECT_EQ(places_in(run({"search", "op:urem"})), "t/a.ll:26");
}

TEST_F(LargeModules, AnArchiveThatIsOnlyPartlySearchedIsNamed) {
  assemble("good.bc", varied_module);
  shell("mkdir t; head -c 100 good.bc > cut.bc; ar rcS t/lib.a good.bc cut.bc");
  scan();
  for (const char* query : {"op:urem", "op:freeze"})
    for (const char* path : {"t", "t/lib.a"})
      EXPECT_THAT(irscan({"search", query, path}).err, HasSubstr("cut.bc")) << query << path;
}

TEST_F(LargeModules, TablesOutliveMergesOfSegmentsAndOfShards) {
  for (int i = 0; i < 11; ++i) {
    assemble(fmt::format("t/{}.bc", i), fmt::format("@v{} = global i8 0\n", i) + varied_module);
    scan();
  }
  EXPECT_THAT(plan_of("urem"), HasSubstr("11 matched in the index"));
  const std::string hits = run({"match", "urem(%x, 10)", "--format=json"}).out;
  shell("rm -r .irscan");
  scan("--shard 0/2 --index s0");
  scan("--shard 1/2 --index s1");
  ASSERT_EQ(irscan({"merge", "s0", "s1", "--index", ".irscan"}).exit_code, 0);
  EXPECT_THAT(plan_of("urem"), HasSubstr("11 matched in the index"));
  EXPECT_EQ(run({"match", "urem(%x, 10)", "--format=json"}).out, hits);
}

TEST_F(LargeModules, AnInvalidModuleKeepsItsVerdictAndIsStillMatched) {
  const std::string module =
      std::string(varied_module) + "define void @bad() {\n  %a = sub i8 %a, 1\n  ret void\n}\n";
  write("t/a.ll", module);
  assemble("t/b.bc", module);
  const RunResult indexed = scan("--report=json");
  EXPECT_EQ(indexed.exit_code, 1);
  EXPECT_THAT(indexed.out, HasSubstr("Only PHI nodes may reference their own value"));
  EXPECT_EQ(run({"match", "%x = sub(%x, 1)", "-l"}).out, "t/a.ll\nt/b.bc\n");
}

/// `opt` merges debug types that share an identifier, and `llvm-dis` does not.
TEST_F(LargeModules, BitcodeThatIsReadOnceHasTheTextOfLlvmDisAndTheVerdictOfOpt) {
  SKIP_WITHOUT_TUNED_ENGINE();
  assemble("t/a.bc", std::string(varied_module) + R"(
!named = !{!0, !1}
!0 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "first", identifier: "T")
!1 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "second", identifier: "T",
                               baseType: !{})
)");
  ASSERT_EQ(shell("opt -passes=verify -disable-output t/a.bc").exit_code, 0);
  ASSERT_THAT(shell("llvm-dis t/a.bc -o - | llvm-as -o /dev/null").err,
              HasSubstr("invalid base type"));
  EXPECT_THAT(scan().out, HasSubstr("1 valid"));
  const std::string lines = shell("llvm-dis t/a.bc -o - | grep -n second").out;
  ASSERT_THAT(lines, Not(""));
  EXPECT_EQ(run({"search", "second"}).out, "t/a.bc:" + lines);
}

TEST_F(LargeModules, EachFloatIsPrintedAsLlvmDisPrintsItHoweverOftenItComes) {
  std::string module;
  for (int i = 0; i < 9000; ++i)
    module += fmt::format("@d{0} = global double {1}.{2}e{3}\n@f{0} = global float {1}.5\n", i,
                          i % 5000 - 2500, i % 7, i % 3 * 100);
  assemble("t/a.bc", module + "@zero = global double -0.0\n@nan = global float 0x7FF8000000000000");
  irscan({"scan", "t"});
  const std::string expected =
      shell("llvm-dis t/a.bc -o - | grep -n global | sed s,^,t/a.bc:,").out;
  EXPECT_TRUE(run({"search", "global"}).out == expected);
}

} // namespace
} // namespace irscan::testing
