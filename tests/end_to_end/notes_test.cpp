// What a report adds to a diagnostic, and that repeats hide nothing, with each engine.
#include "helpers/modules.h"
#include "helpers/reports.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class Notes : public ::testing::TestWithParam<const char*>, public Sandbox {
protected:
  RunResult scan(const std::string& arguments) const {
    return shell(fmt::format("{} irscan --no-index {}", GetParam(), arguments));
  }
  RunResult scan_text(std::string_view text, const std::string& format = "text") const {
    write("a.ll", text);
    return scan("a.ll --report=" + format);
  }
  std::string first(std::string_view text, const std::string& member) const {
    return json_at(scan_text(text, "json"), "modules/0/diagnostics/0/" + member);
  }
  Words notes_on(std::string_view text) const {
    return json_each(scan_text(text, "json"), "modules/0/diagnostics/0/notes", "message");
  }
  std::string case_text(std::string_view name) const {
    copy_case(name);
    return read(name);
  }
};

INSTANTIATE_TEST_SUITE_P(Engines, Notes, ::testing::Values("", "IRSCAN_ENGINE=any"),
                         [](const auto& engine) { return *engine.param ? "any" : "default"; });

TEST_P(Notes, GiveTheDefinitionAndTheSource) {
  const std::string text = case_text("dominance-source-line.ll");
  const std::string report = scan_text(text).out;
  EXPECT_THAT(report, HasSubstr("  source: pick.zig:42:5\n"
                                "  note: %1 is defined on line 4, in block %a\n"));
  EXPECT_THAT(report, Not(HasSubstr("align 4, !dbg !6")));
  EXPECT_THAT(first(text, "detail"), HasSubstr("align 4, !dbg !6"));
  EXPECT_EQ(first(text, "source"), "pick.zig:42:5");
  EXPECT_THAT(first(text, "renumbered_detail"), HasSubstr("%1 = load"));
  EXPECT_EQ(json_at(scan_text(text, "sarif"),
                    "runs/0/results/0/relatedLocations/0/physicalLocation/region/startLine"),
            "4");
  EXPECT_THAT(scan_text(text, "junit").out, HasSubstr("%1 is defined on line 4"));
}

TEST_P(Notes, AreGivenForBitcodeToo) {
  assemble("a.bc", case_text("dominance-source-line.ll"));
  EXPECT_THAT(scan("a.bc").out,
              HasSubstr("  source: pick.zig:42:5\n  note: %1 is defined in block %a\n"));
}

TEST_P(Notes, CountLinesInTheRealFile) {
  EXPECT_THAT(
      notes_on("; RUN: split-file %s %t\n; RUN: llvm-as %t/a.ll\n;--- a.ll\n"
               "define void @f() {\n  %a = add i8 %b, 1\n  %b = add i8 1, 1\n  ret void\n}\n"),
      ElementsAre("%b is defined on line 6, later in the same block"));
}

TEST_P(Notes, FollowInlinedCodeAndSurviveACircle) {
  std::string text = case_text("dominance-source-line.ll");
  text.replace(text.rfind(')'), 1, ", inlinedAt: !DILocation(line: 7, scope: !4, inlinedAt: !5))");
  EXPECT_THAT(notes_on(text),
              ElementsAre(HasSubstr("%1"), "the code was inlined at pick.zig:40:9"));
  EXPECT_EQ(first("define void @f() {\n  oops, !dbg !0\n}\n!1 = !DIFile(filename: \"a.c\")\n"
                  "!0 = !DILocation(line: 1, scope: !0, inlinedAt: !0)\n",
                  "source"),
            "missing");
}

TEST_P(Notes, ShowTheFilesOwnNumbers) {
  EXPECT_THAT(
      scan_text("define i8 @f(ptr %p) {\n  %v = load i8, ptr %p, !range !40\n  ret i8 %v\n}\n"
                "!named = !{!30}\n!30 = !{i8 3}\n!40 = !{ i8 1 }\n")
          .out,
      HasSubstr("LLVM: !40 = !{i8 1}\n"));
  EXPECT_THAT(scan_text("!llvm.ident = !{!7}\n!7 = !{!{i8 1}, !9}\n!9 = !{}\n").out,
              HasSubstr("LLVM: !7 = !{!?, !9}\n"));
  EXPECT_THAT(scan_text("declare i8 @g(i8)\ndefine void @f() {\n  %10 = call i8 @g(i8 %20) #5\n"
                        "  %20 = add i8 1, 1\n  ret void\n}\nattributes #5 = { cold }\n")
                  .out,
              HasSubstr("LLVM: %20 = add i8 1, 1\n        %10 = call i8 @g(i8 %20) #5\n"
                        "  note: %20 is defined on line 4"));
}

TEST_P(Notes, NameTheBlocksThatAPhiHasWrong) {
  const auto notes_for = [&](std::string_view label, std::string_view entries) {
    return notes_on(
        fmt::format("define void @f(i8 %c) {{ {}\n  br i1 true, label %a, label %\"b b\"\n"
                    "a:\n  switch i8 %c, label %\"b b\" [ i8 0, label %\"b b\" ]\n"
                    "\"b b\":\n  %p = phi i8 {}\n  ret void\n}}\n",
                    label, entries));
  };
  EXPECT_THAT(notes_for("top:", "[1, %a], [1, %a]"),
              ElementsAre("the phi has no entry for %top, which branches here on line 2"));
  EXPECT_THAT(notes_for("", "[1, %a], [1, %a]"),
              ElementsAre(HasSubstr("no entry for the block without a label")));
  EXPECT_THAT(notes_for("", "[0, %0], [1, %a]"),
              ElementsAre("the phi names %a 1 time, but it branches here 2 times on line 4"));
  EXPECT_THAT(notes_for("top:", "[1, %a], [1, %a], [2, %\"b b\"]"),
              ElementsAre(HasSubstr("no entry for %top"),
                          "the phi has an entry for %\"b b\", which does not branch here"));
}

TEST_P(Notes, DemangleTheFunction) {
  EXPECT_EQ(first(invalid_module("_ZN5shape4areaEi"), "demangled"), "shape::area(int)");
  EXPECT_EQ(first(invalid_module("_RNvCs1_5shape4area"), "demangled"), "shape::area");
  EXPECT_EQ(first("define void @\"?area@@YAXXZ\"() {\n  oops\n}\n", "demangled"),
            "void __cdecl area(void)");
  EXPECT_EQ(first(invalid_module("_start"), "demangled"), "missing");
}

TEST_P(Notes, GiveUpOnANameThatRunsAway) {
  // Each parameter is a template of the one before it, twice.
  std::string name = "_Z1f1AIiiE";
  for (const char last : std::string_view("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    name += fmt::format("S_IS{0}_S{0}_E", last);
  const RunResult result = scan_text(invalid_module(name), "json");
  EXPECT_EQ(json_at(result, "modules/0/verdict"), "invalid");
  EXPECT_EQ(json_at(result, "modules/0/diagnostics/0/demangled"), "missing");
  EXPECT_EQ(result.exit_code, 1);
}

TEST_P(Notes, ExplainAMissingTerminator) {
  EXPECT_THAT(first(case_text("after-terminator.ll"), "hint"),
              HasSubstr("line 5 follows a terminator, on line 4"));
  EXPECT_THAT(first("define void @f() {\n  fence acquire\nnext:\n  ret void\n}\n", "hint"),
              HasSubstr("the block that ends on line 2 needs a terminator"));
  EXPECT_THAT(
      first("define i8 @f() {\n  ret i8 0\n  %1 = add i8 1, 1\n  ret i8 %1\n}\n", "hint"),
      HasSubstr("line 3 follows a terminator, on line 2, so it starts a new block, which takes"));
  EXPECT_EQ(first("define void @f() {\n  ret void\n  oops\n}\n", "hint"), "missing");
}

TEST_P(Notes, NameLinesThatEndInCrAlone) {
  for (std::string text : {invalid_module(), valid_module() + "oops\n"}) {
    std::ranges::replace(text, '\n', '\r');
    EXPECT_THAT(first(text, "hint"), HasSubstr("end in CR alone"));
    EXPECT_THAT(shell("irscan lint a.ll").err, HasSubstr("a.ll: its checks are lost"));
  }
  const std::string dump = "; *** IR Dump After P on f ***\rdefine void @f() {\r  ret void\r}\r";
  write("a.log", dump + dump);
  EXPECT_THAT(scan("a.log").out, HasSubstr("end in CR alone"));
  EXPECT_EQ(first("@g = common global i8 1\r\n", "hint"), "missing");
}

TEST_P(Notes, RepeatsHideNoOtherRule) {
  // The messages about each global are the same in the first module, and differ in the second.
  for (const char* repeated :
       {"@g{0} = common global i8 1\n", "declare void @g{0}() \"frame-pointer\"=\"{0}\"\n"}) {
    std::string text;
    for (int i = 0; i < 1200; ++i)
      text += fmt::format(fmt::runtime(repeated), i);
    text += "!llvm.ident = !{!0}\n!0 = !{}\n";
    for (const char* format : {"text", "json", "sarif", "junit"})
      EXPECT_THAT(scan_text(text, format).out, HasSubstr("operands in llvm.ident")) << format;
    EXPECT_THAT(scan_text(text).out, HasSubstr("note: 1,199 more diagnostics of this rule, on "
                                               "lines 2, 3, 4, …; --verbose shows 999\n"));
    const RunResult json = scan_text(text, "json");
    const Words lines = json_each(json, "modules/0/diagnostics", "line");
    ASSERT_EQ(lines.size(), 1001U);
    EXPECT_EQ(lines.back(), "1202");
    EXPECT_EQ(json_at(json, "modules/0/diagnostics/999/left_out"), "200");
  }
}

TEST_P(Notes, ALargeGroupHidesNoOtherRule) {
  for (int i = 10; i < 22; ++i)
    write(fmt::format("t/{}.ll", i), invalid_module() + (i == 21 ? "@g = common global i8 1" : ""));
  EXPECT_THAT(scan("t").out, HasSubstr("t/21.ll:5:1: error: 'common' global"));
}

TEST_P(Notes, ABaselinedModuleThatGetsWorseShowsItsNewErrors) {
  write("a.ll", invalid_module("old"));
  scan("a.ll --report=json -o base.json");
  write("a.ll", "; moved\n" + invalid_module("old"));
  EXPECT_THAT(scan("a.ll --baseline base.json").out, Not(HasSubstr("error")));

  write("a.ll", invalid_module("added") + invalid_module("old") + "@g = common global i8 1\n");
  const RunResult text = scan("a.ll --baseline base.json");
  EXPECT_THAT(text.out, HasSubstr("(in @added)"));
  EXPECT_THAT(text.out, HasSubstr("a.ll:9:1: error: 'common' global"));
  EXPECT_THAT(text.out, Not(HasSubstr("(in @old)")));
  EXPECT_EQ(text.exit_code, 0);
  const auto as = [&](const std::string& format) {
    return scan("a.ll --baseline base.json --report=" + format);
  };
  EXPECT_THAT(json_each(as("json"), "modules/0/diagnostics", "new"),
              ElementsAre("true", "missing", "true"));
  EXPECT_THAT(json_each(as("sarif"), "runs/0/results", "baselineState"),
              ElementsAre("new", "unchanged", "new"));
  EXPECT_THAT(as("junit").out, HasSubstr("but has a new error: Only PHI"));
}

TEST(MixedLogs, BlameNoPass) {
  const Sandbox box;
  box.copy_case("interleaved.log");
  const std::string left = "; *** IR Dump After SROAPass on left ***\n";
  const std::string right = "; *** IR Dump After GVNPass on right ***\n";
  box.write("lines.log",
            left + "define void @left() {\n" + right + valid_module("right") + "  ret void\n}\n");
  box.shell("sed 's/^/2025-01-02T03:04:05.6789012Z /' lines.log >stamped.log");
  box.write("banners.log", left + right + invalid_module("left") + valid_module("right"));
  for (const auto& [name, status] : {std::pair("interleaved.log", "unknown"),
                                     {"lines.log", "unknown"},
                                     {"stamped.log", "unknown"},
                                     {"banners.log", "unexpected"}}) {
    const RunResult json = box.irscan({name, "--no-index", "--report=json"});
    EXPECT_EQ(json_at(json, "logs/0/first_broken"), "null") << name;
    EXPECT_EQ(json_at(json, "modules/0/status"), status) << name;
    EXPECT_EQ(json.exit_code, status == std::string("unknown") ? 2 : 1) << name;
    const std::string text = box.irscan({name, "--no-index"}).out;
    EXPECT_THAT(text, HasSubstr("threads have mixed their dumps")) << name;
    EXPECT_THAT(text, Not(HasSubstr("SROAPass"))) << name;
    EXPECT_THAT(text, Not(HasSubstr("Nothing unexpected"))) << name;
  }
  EXPECT_EQ(box.shell("tar cf logs.tar interleaved.log && irscan logs.tar").exit_code, 2);
}

TEST(MixedLogs, AreNotThoseThatACrashCutShort) {
  const std::string banner = "; *** IR Dump After GVNPass on f ***\n";
  const RunResult result =
      Sandbox().irscan({"-", "--report=json"},
                       banner + "define void @f() {\nStack dump:\n" + banner + valid_module());
  EXPECT_EQ(json_at(result, "logs/0/first_broken"), "GVNPass on f");
  EXPECT_EQ(json_at(result, "logs/0/mixed_at_line"), "missing");
}

} // namespace
} // namespace irscan::testing
