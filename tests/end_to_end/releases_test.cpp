// Every release of LLVM that is installed must give the same answers, and IR of another release
// must get a hint.
#include "helpers/modules.h"
#include "helpers/own_llvm.h"
#include "helpers/reports.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class EachRelease : public ::testing::TestWithParam<unsigned>, public Sandbox {
protected:
  RunResult with_it(Words words) const {
    words.insert(words.end(), {"--llvm", std::to_string(GetParam())});
    return irscan(words);
  }
};

GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(EachRelease);
INSTANTIATE_TEST_SUITE_P(Installed, EachRelease, ::testing::ValuesIn(loadable_llvms()),
                         ::testing::PrintToStringParamName());

std::string with_debug_info(const std::string& instructions, const std::string& type = "null") {
  return "define void @f(i32 %a) !dbg !3 {\n"
         "  call void @llvm.dbg.value(metadata i32 %a, metadata !5, metadata !DIExpression()), "
         "!dbg !4\n" +
         instructions + R"(
  ret void
}
declare void @llvm.dbg.value(metadata, metadata, metadata)
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "f", unit: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 1, scope: !3)
!5 = !DILocalVariable(name: "v", scope: !3, type: )" +
         type + ")\n";
}

TEST_P(EachRelease, GivesVerdictsWithTheirPlaces) {
  write("t/1.ll", valid_module() + invalid_module("g"));
  write("t/2.ll", with_debug_info("  %b = add i32 %b, 1"));
  write("t/3.ll", with_debug_info("", "!2"));
  write("t/4.ll", "\n@g = global i32 1.0\n");
  write("t/5.ll", with_debug_info("  %b = add i32 %a, 1"));
  const RunResult result = with_it({"t", "--report=json"});
  EXPECT_THAT(json_each(result, "modules", "verdict"),
              ElementsAre("invalid", "invalid", "broken-debug-info", "parse-error", "valid"));
  EXPECT_EQ(json_at(result, "modules/0/diagnostics/0/line"), "5");
  EXPECT_EQ(json_at(result, "modules/0/diagnostics/0/function"), "g");
  EXPECT_EQ(json_at(result, "modules/1/diagnostics/0/line"), "3");
  EXPECT_EQ(json_at(result, "modules/3/diagnostics/0/line"), "2");
  EXPECT_THAT(with_it({"match", "add(_, 1)", "t/5.ll"}).out, HasSubstr("3:  %b = add"));
}

TEST_P(EachRelease, AScanBringsBackTheTablesThatItDisplaced) {
  std::string large;
  for (int i = 0; i < 2000; ++i)
    large += valid_module("f" + std::to_string(i));
  write("t/a.ll", large);
  shell("sleep 0.05; irscan t");
  with_it({"t"});
  irscan({"t"});
  EXPECT_THAT(irscan({"match", "ret", "--explain"}).out, HasSubstr("1 matched in the index"));
  EXPECT_THAT(irscan({"t", "--stats"}).err, HasSubstr("read 0 of 1 file"));
}

TEST_P(EachRelease, MatchesFlagsAndEachKindOfOperand) {
  write("t/a.ll", R"(define void @f(i32 %a, float %x, <2 x i8> %v) {
  %nsw = add nsw i32 %a, 7
  %plain = add i32 %nsw, poison
  %fast = fmul fast float %x, 2.0
  %less = icmp ult i32 %a, undef
  %splat = lshr exact <2 x i8> %v, <i8 3, i8 3>
  %count = call i32 @llvm.ctpop.i32(i32 %a)
  br i1 %less, label %end, label %end
end:
  ret void
}
declare i32 @llvm.ctpop.i32(i32)
)");
  with_it({"t"});
  for (const auto& [pattern, line] :
       std::vector<std::pair<std::string, int>>{{"add nsw(_, _)", 2},
                                                {"add(add(_, 7), poison)", 3},
                                                {"fmul nnan(_, 2.0)", 4},
                                                {"icmp ult(_, undef)", 5},
                                                {"lshr exact(_, 3)", 6},
                                                {"llvm.ctpop(_)", 7},
                                                {"br(icmp ult(_, _), _, _)", 8}}) {
    const RunResult result = with_it({"match", pattern, "--format=vimgrep"});
    EXPECT_THAT(result.out, ::testing::MatchesRegex("t/a.ll:" + std::to_string(line) + ":[^\n]*\n"))
        << pattern << result.err;
  }
  EXPECT_EQ(with_it({"match", "add nuw(_, _)"}).exit_code, 1);
}

TEST_P(EachRelease, KnowsItsIntrinsicsToTheLast) {
  write("t/a.ll", valid_module());
  EXPECT_THAT(with_it({"search", "intrinsic:xcore.zextt", "t"}).err, HasSubstr("'xcore.zext'?"));
  EXPECT_EQ(with_it({"search", "intrinsic:ldexp", "t"}).err.find("has no intrinsic") !=
                std::string::npos,
            GetParam() < 17);
}

TEST_P(EachRelease, TakesTheLayoutOfATripleFromItsOwnTargets) {
  write("t/a.ll", "; RUN: llc -mtriple=avr %s\ndefine void @f() {\n  call addrspace(1) void @f()\n"
                  "  ret void\n}\n");
  EXPECT_EQ(json_at(with_it({"t", "--report=json"}), "modules/0/verdict"), "valid");
}

TEST_P(EachRelease, GivesAFlagOnlyToTheModuleOfItsTest) {
  const std::string typed = "define void @f(i8* %p) {\n  store i32 0, i8* %p\n  ret void\n}\n";
  write("t/a.ll", "; RUN: opt -opaque-pointers %s\n" + typed);
  write("t/b.ll", "; RUN: opt %s\n" + typed);
  EXPECT_THAT(json_each(with_it({"t", "-j1", "--report=json"}), "modules", "verdict"),
              ElementsAre("valid", GetParam() <= 15 ? "parse-error" : "valid"));
}

TEST_P(EachRelease, KeepsDebugInfoWhereAToolDoes) {
  write("t/a.ll", "; RUN: opt -disable-upgrade-debug-info %s\n" + with_debug_info("", "!2"));
  EXPECT_EQ(json_at(with_it({"t", "--report=json"}), "modules/0/verdict"), "invalid");
  write("b.ll", with_debug_info(""));
  // From LLVM 19 on the call becomes a debug record, which is no instruction.
  EXPECT_EQ(with_it({"match", "call", "b.ll"}).exit_code, GetParam() < 19 ? 0 : 1);
}

TEST_P(EachRelease, BlamesNoPassForACalleeThatADumpLacks) {
  write(
      "a.log",
      "*** IR Dump After DCEPass on f ***\ndefine void @f() {\n  call void @g()\n  ret void\n}\n");
  EXPECT_EQ(json_at(with_it({"a.log", "--report=json"}), "modules/0/status"),
            GetParam() < 18 ? "unknown" : "ok");
}

TEST_P(EachRelease, ASearchNamesBitcodeThatItCannotRead) {
  assemble("whole.bc", valid_module());
  write("t/cut.bc", read("whole.bc").substr(0, 400));
  shell("sleep 0.1");
  with_it({"t"});
  EXPECT_THAT(with_it({"search", "ret"}).err, HasSubstr("t/cut.bc: "));
}

TEST_P(EachRelease, SearchesBitcodeAsItPrintsIt) {
  assemble("t/a.bc", "define void @f() memory(none) {\n  ret void\n}\n");
  assemble("t/b.bc", valid_module());
  shell("sleep 0.1"); // or the files are too new for the index to be trusted
  const std::string it = std::to_string(GetParam());
  for (const std::string& scanner : Words{"builtin", it, "builtin"}) {
    irscan({"t", "--llvm", scanner});
    for (const std::string& searcher : Words{"builtin", it})
      for (const std::string query : {"memory", "op:ret"})
        EXPECT_EQ(irscan({"search", query, "--cached", "--llvm", searcher}).out,
                  irscan({"search", query, "t", "--no-index", "--llvm", searcher}).out);
  }
  EXPECT_THAT(with_it({"search", "op:ret", "--explain"}).out,
              HasSubstr("0 files not in the index"));
}

std::string hint_on(const Sandbox& box, const std::string& path) {
  return json_at(box.irscan({path, "--no-index", "--report=json"}), "modules/0/diagnostics/0/hint");
}

TEST(OtherRelease, IsNamedByTheModulesIdentOrSyntax) {
  const Sandbox box;
  for (const char* name : {"newer-text.ll", "old-load.ll", "llvm-23-syntax.ll"})
    box.copy_case(name);
  EXPECT_THAT(hint_on(box, "newer-text.ll"), HasSubstr("llvm.ident names LLVM 23; try --llvm"));
  EXPECT_THAT(hint_on(box, "old-load.ll"), HasSubstr("llvm.ident names LLVM 3.5; try --llvm"));
  EXPECT_THAT(hint_on(box, "llvm-23-syntax.ll"), HasSubstr("came with LLVM 23; try --llvm"));
  EXPECT_THAT(box.irscan({"."}).out,
              HasSubstr("3 failing modules seem to be made for another LLVM"));

  box.write("plain.ll",
            invalid_module() + "!llvm.ident = !{!0}\n!0 = !{!\"Apple clang version 15.0.0\"}");
  EXPECT_EQ(hint_on(box, "plain.ll"), "missing");
}

TEST(OtherRelease, IsAdvisedByWhatIsInstalledNow) {
  const Sandbox box;
  box.write("t/a.ll", invalid_module() + "!llvm.ident = !{!0}\n!0 = !{!\"clang version 77.0.1\"}");
  EXPECT_THAT(box.irscan({"t"}).out, HasSubstr("build folder of LLVM 77"));
  box.write("env/lib/libLLVM.so.77.1", "");
  EXPECT_THAT(box.shell("CONDA_PREFIX=$PWD/env irscan t").out, HasSubstr("try --llvm 77"));
}

TEST(OtherRelease, TheCheckoutWinsOverTheIdent) {
  const Sandbox box;
  box.copy_case("old-load.ll");
  box.write("cmake/Modules/LLVMVersion.cmake", "set(LLVM_VERSION_MAJOR 77)\n");
  EXPECT_THAT(hint_on(box, "old-load.ll"), HasSubstr("it is in a checkout of LLVM 77"));
  box.write("cmake/Modules/LLVMVersion.cmake",
            "set(LLVM_VERSION_MAJOR " + std::to_string(LLVM_VERSION_MAJOR) + ")\n");
  EXPECT_EQ(hint_on(box, "old-load.ll"), "missing");
}

TEST(OtherRelease, SearchKnowsTheSyntaxOfLlvm23) {
  const Sandbox box;
  box.copy_case("llvm-23-syntax.ll");
  for (const auto& [query, lines] :
       std::vector<std::pair<std::string, std::string>>{{"type:b8", "1 2 8 9"},
                                                        {"op:store operand:%v", "8"},
                                                        {"operand:+inf", "4"},
                                                        {"operand:f0x3F800000", "3"},
                                                        {"operand:-qnan", "5"},
                                                        {"operand:0x1.8p+3", "6"}})
    EXPECT_EQ(
        box.shell("irscan search '" + query + "' llvm-23-syntax.ll | cut -d: -f2 | xargs").out,
        lines + "\n")
        << query;
}

} // namespace
} // namespace irscan::testing
