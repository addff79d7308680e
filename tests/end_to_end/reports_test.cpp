// The report formats, and the baseline.
#include "helpers/reports.h"
#include "helpers/usage_errors.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <llvm/Config/llvm-config.h>

namespace irscan::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

constexpr std::string_view valid = "@g = global i8 0\n";
constexpr std::string_view self_use = "define void @f() {\n  %x = add i8 %x, 1\n  ret void\n}\n";
constexpr std::string_view undefined = "define i8 @f() {\n  ret i8 %x\n}\n";
constexpr std::string_view bad_intrinsic =
    "declare i8 @llvm.trap()\n"
    "define void @f() {\n  call i8 @llvm.trap()\n  ret void\n}\n";

RunResult scan(const Sandbox& box, Words arguments) {
  arguments.emplace_back("--no-index");
  return box.irscan(arguments);
}

TEST(TextReport, ShowsTheLineWithACaret) {
  SKIP_BEFORE_LLVM(21, "block comments");
  const Sandbox box;
  box.write("a.ll", "define i8 @f() {\n\tret i8 /* é */ %x ; \033[2J\n}\n");
  const RunResult result = scan(box, {"a.ll"});
  EXPECT_THAT(result.out, HasSubstr("a.ll:2:18: error: use of undefined value '%x' (in @f)\n"
                                    "    2 | \tret i8 /* é */ %x ; \\x1b[2J\n"
                                    "      | \t               ^\n"));
  EXPECT_EQ(result.exit_code, 1);
}

TEST(TextReport, GroupsByCauseLargestFirst) {
  const Sandbox box;
  box.write("a.ll", self_use);
  for (int i = 0; i < 12; ++i)
    box.write("trap" + std::to_string(i) + ".ll", bad_intrinsic);
  const std::string text = scan(box, {"."}).out;
  EXPECT_THAT(text, StartsWith("== verifier/intrinsic-has-incorrect-return-type, llvm.trap: 12 "));
  EXPECT_THAT(text,
              HasSubstr("\ntrap9.ll:1:1: error: Intrinsic has incorrect return type!\n\n== "));
  EXPECT_THAT(text, HasSubstr("13 unexpected"));
}

TEST(TextReport, TakesAChangedSignatureForOneCause) {
  const Sandbox box;
  box.write("declared.ll", bad_intrinsic);
  box.write("undeclared.ll", bad_intrinsic.substr(bad_intrinsic.find("define")));
  for (const std::string type : {"i8", "nxv2f64"})
    box.write(type + ".ll",
              "define void @f() {\n  call void @llvm.gone." + type + "()\n  ret void\n}");
  const std::string text = scan(box, {"."}).out;
  EXPECT_THAT(text, HasSubstr(", llvm.trap: 2 modules"));
  EXPECT_THAT(text, HasSubstr(", llvm.gone: 2 modules"));
}

TEST(TextReport, ShortensALongLineAroundTheCaret) {
  const Sandbox box;
  box.write("a.ll", "@" + std::string(500, 'g') + " = oops " + std::string(500, 'x') + "\n");
  const std::string text = scan(box, {"a.ll"}).out;
  EXPECT_THAT(text, HasSubstr("| …" + std::string(97, 'g') + " = oops x"));
  EXPECT_THAT(text, HasSubstr("x…\n      | " + std::string(101, ' ') + "^\n"));
}

TEST(JsonReport, HoldsAnyName) {
  const Sandbox box;
  box.write("a \"b\"\n\xFF.ll", valid);
  const RunResult result = scan(box, {".", "--report=json"});
  EXPECT_EQ(json_at(result, "modules/0/path"), "a \"b\"\n\uFFFD.ll");
  EXPECT_EQ(json_at(result, "modules/0/part"), "null");
  EXPECT_EQ(json_at(result, "summary/verdicts/valid"), "1");
  EXPECT_EQ(json_at(result, "roots"), "[\".\"]");
}

TEST(Sarif, HasWhatServicesRead) {
  SKIP_BEFORE_LLVM(21, "block comments");
  const Sandbox box;
  box.write("t/a b.ll", "define i8 @f() {\n  ret i8 /* é */ %x\n}\n");
  box.write("t/fine.ll", valid);
  box.write("t/meant.ll", "; RUN: not llvm-as %s\n" + std::string(undefined));
  const RunResult result = scan(box, {box.path("t"), "--report=sarif"});
  EXPECT_EQ(json_at(result, "version"), "2.1.0");
  EXPECT_THAT(json_each(result, "runs/0/results", "ruleId"),
              ElementsAre("parser/use-of-undefined-value"));
  EXPECT_EQ(json_at(result, "runs/0/tool/driver/rules/0/id"), "parser/use-of-undefined-value");
  EXPECT_EQ(
      json_at(result, "runs/0/results/0/locations/0/physicalLocation"),
      R"({"artifactLocation":{"uri":"t/a%20b.ll"},"region":{"startColumn":18,"startLine":2}})");
  EXPECT_EQ(result.exit_code, 1);
}

TEST(Sarif, FingerprintsSurviveAMove) {
  const Sandbox box;
  box.write("old/a.ll", self_use);
  box.write("new/a.ll", "; a new line\n" + std::string(self_use));
  box.write("other/a.ll", undefined);
  const auto fingerprint = [&](const char* root) {
    return json_at(scan(box, {root, "--report=sarif"}), "runs/0/results/0/partialFingerprints");
  };
  EXPECT_EQ(fingerprint("old"), fingerprint("new"));
  EXPECT_NE(fingerprint("old"), fingerprint("other"));
}

TEST(Junit, HasACaseForEachModule) {
  const Sandbox box;
  box.write("t/x/<&\x01>.ll", undefined);
  box.write("t/fine.ll", valid);
  const std::string xml = scan(box, {"t", "--report=junit"}).out;
  EXPECT_THAT(xml, HasSubstr(R"(<testsuite name="irscan" tests="2" failures="1" errors="0")"));
  EXPECT_THAT(xml, HasSubstr(R"(<testcase classname="t" name="fine.ll"/>)"));
  EXPECT_THAT(xml,
              HasSubstr("<testcase classname=\"t/x\" name=\"&lt;&amp;&gt;.ll\">\n  <failure "));
}

class Baseline : public ::testing::Test {
protected:
  Baseline() {
    box.write("old/breaks.ll", valid);
    box.write("old/changes.ll", self_use);
    box.write("old/mended.ll", self_use);
    box.write("old/sub/stays.ll", self_use);
    scan(box, {"old", "--report=json", "-o", "old.json"});
    box.write("new/breaks.ll", self_use);
    box.write("new/changes.ll", undefined);
    box.write("new/mended.ll", valid);
    box.write("new/sub/stays.ll", "\n\n" + std::string(self_use));
    box.write("new/added.ll", undefined);
  }

  Sandbox box;
};

TEST_F(Baseline, ComparesTreesWhereverTheyLie) {
  const RunResult result = scan(box, {"new", "--baseline", "old.json", "--report=json"});
  EXPECT_THAT(json_each(result, "baseline/new", "path"),
              ElementsAre("new/added.ll", "new/breaks.ll"));
  EXPECT_THAT(json_each(result, "baseline/fixed", "path"), ElementsAre("new/mended.ll"));
  EXPECT_THAT(json_each(result, "baseline/changed", "path"), ElementsAre("new/changes.ll"));
  EXPECT_EQ(result.exit_code, 1);

  const std::string text = scan(box, {"new", "--baseline", "old.json"}).out;
  EXPECT_THAT(text, HasSubstr("2 new, 1 fixed, 1 changed rule"));
  EXPECT_THAT(text, Not(HasSubstr("stays.ll")));
}

TEST_F(Baseline, FailsOnlyOnTheNew) {
  EXPECT_EQ(scan(box, {"old", "--baseline", "old.json"}).exit_code, 0);
  EXPECT_EQ(scan(box, {"old/sub/stays.ll", "--baseline", "old.json"}).exit_code, 0);
  EXPECT_EQ(box.shell("cd old && irscan . --no-index --baseline ../old.json").exit_code, 0);
  EXPECT_THAT(scan(box, {"old", "--baseline", "old.json", "--report=junit"}).out,
              HasSubstr(R"(failures="0" errors="0" skipped="3")"));
}

TEST_F(Baseline, KeepsTwoRootsApart) {
  scan(box, {"old", "new", "--report=json", "-o", "both.json"});
  const RunResult result = scan(box, {"old", "--baseline", "both.json", "--report=json"});
  EXPECT_EQ(json_at(result, "baseline"), R"({"changed":[],"fixed":[],"new":[]})");
}

TEST_F(Baseline, TellsAFileFromItsNamesakeAboveIt) {
  box.write("old/sub/mended.ll", valid);
  scan(box, {"old", "--report=json", "-o", "old.json"});
  box.write("old/sub/mended.ll", self_use);
  EXPECT_EQ(scan(box, {"old/sub", "--baseline", "old.json"}).exit_code, 1);
}

TEST_F(Baseline, NeverExcusesAFileByItsNamesake) {
  box.shell("cd old; irscan . --no-index --report=json -o ../dot.json");
  box.shell("cp old/mended.ll old/sub; cp -r old moved");
  for (const char* baseline : {"old.json", "dot.json"}) {
    const auto count_new = [&](const char* folder, const char* path) {
      const RunResult result = box.shell(
          fmt::format("top=$PWD; cd {}; irscan {} --no-index --report=json --baseline $top/{}",
                      folder, path, baseline));
      return json_each(result, "baseline/new", "path").size();
    };
    for (const char* path :
         {"old", "old/sub", "old/sub/mended.ll", "$top/old/sub/mended.ll", "moved/sub"})
      EXPECT_EQ(count_new(".", path), 1U) << baseline << ' ' << path;
    EXPECT_EQ(count_new("old/sub", "mended.ll"), 1U) << baseline;
    EXPECT_EQ(count_new("old/sub", "stays.ll"), 0U) << baseline;
    EXPECT_EQ(count_new("moved/sub", ".."), 1U) << baseline;
  }
}

TEST_F(Baseline, FollowsEachOfSeveralRoots) {
  box.write("u/a/x.ll", self_use);
  box.write("u/b/x.ll", valid);
  scan(box, {"u/a", "u/b", "--report=json", "-o", "u.json"});
  EXPECT_EQ(
      json_at(box.shell("cd u/a; irscan . ../b --no-index --report=json --baseline ../../u.json"),
              "baseline"),
      R"({"changed":[],"fixed":[],"new":[]})");
  box.write("v/a/y.ll", valid);
  box.write("v/b/x.ll", self_use);
  EXPECT_EQ(scan(box, {"v/a", "v/b", "--baseline", "u.json"}).exit_code, 1);
}

TEST_F(Baseline, MayBeOfSomeFilesOrOfStandardInput) {
  box.irscan({"old/sub/stays.ll", "-", "--no-index", "--report=json", "-o", "few.json"}, self_use);
  for (const char* path : {"old/sub", "new/sub/stays.ll", "-"})
    EXPECT_EQ(box.irscan({path, "--no-index", "--baseline", "few.json"}, self_use).exit_code, 0)
        << path;
  EXPECT_EQ(scan(box, {"old/mended.ll", "--baseline", "few.json"}).exit_code, 1);
}

TEST_F(Baseline, MayComeThroughAPipeOrWithAByteOrderMark) {
  EXPECT_EQ(box.shell("irscan old --baseline <(cat old.json)").exit_code, 0);
  box.write("marked.json", "\xEF\xBB\xBF" + box.read("old.json"));
  EXPECT_EQ(scan(box, {"old", "--baseline", "marked.json"}).exit_code, 0);
}

TEST_F(Baseline, IsRefusedWithItsNameIfItIsNoReport) {
  box.write("cut.json", box.read("old.json").substr(0, 200));
  box.write("other.json", "{\"a\": 1}");
  box.write("empty.json", "");
  for (const std::string name : {"cut.json", "other.json", "empty.json", "absent.json"}) {
    const RunResult result = scan(box, {"new", "--baseline", name});
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.err, HasSubstr("cannot use " + name + " as a baseline"));
    EXPECT_THAT(result.out, IsEmpty());
  }
}

TEST(ScanCommand, SaysWhyANamedFileHasNoModule) {
  const Sandbox box;
  box.write("t/out.txt", "%a = add i32 %a, 1\n");
  EXPECT_THAT(scan(box, {"t/out.txt"}).err, HasSubstr("irscan - < FILE"));
  EXPECT_THAT(scan(box, {"t"}).err, IsEmpty());
  EXPECT_THAT(box.shell("irscan --no-index <(echo)").err, ::testing::Not(HasSubstr("no module")));
}

TEST(ScanCommand, KnowsMachineIrOnStandardInput) {
  const RunResult result =
      Sandbox().irscan({"-", "--report=json"}, "# a comment\n--- |\n  @a = global ptr @b\n...\n");
  EXPECT_EQ(json_at(result, "modules/0/diagnostics/0/rule"), "parser/use-of-undefined-value");
  EXPECT_EQ(json_at(result, "modules/0/diagnostics/0/line"), "3");
}

TEST(ScanCommand, TakesSuffixesInAnyCase) {
  const Sandbox box;
  box.write("t/A.LL", self_use);
  EXPECT_EQ(scan(box, {"t"}).exit_code, 1);
  box.write("t/b.Mir", "--- |\n  declare void @f()\n...\n");
  box.write("t/C.BC", "cut");
  EXPECT_THAT(json_each(scan(box, {"t", "--report=json"}), "modules", "verdict"),
              ElementsAre("invalid", "parse-error", "valid"));
}

TEST(ScanCommand, RefusesAnEmptyPathForAFlag) {
  expect_usage_errors(Sandbox(), {{{".", "--baseline", ""}, "--baseline takes a path"},
                                  {{".", "--index", ""}, "--index takes a path"},
                                  {{".", "-o", ""}, "--output takes a path"}});
}

TEST(Commands, MayFollowTheFlagsThatAllShare) {
  const Sandbox box;
  box.write("t/a.ll", self_use);
  EXPECT_EQ(box.irscan({"--index", "lint", "t"}).exit_code, 1);
  EXPECT_EQ(box.irscan({"-j1", "--index", "lint", "search", "add"}).out,
            "t/a.ll:2:  %x = add i8 %x, 1\n");
  EXPECT_THAT(box.irscan({"--no-index", "help", "search"}).out, HasSubstr("Usage: irscan search"));
  EXPECT_THAT(box.irscan({"-j", "1", "--version"}).out, HasSubstr("(LLVM "));
}

TEST(ScanCommand, RefusesABaselineWithoutVerdicts) {
  expect_usage_errors(Sandbox(),
                      {{{".", "--no-verify", "--baseline", "a.json"}, "--no-verify gives none"}});
}

TEST(Checkout, OfAnotherLlvmIsNoticed) {
  const Sandbox box;
  box.write("p/llvm/test/a.ll", valid);
  EXPECT_THAT(scan(box, {"p/llvm/test"}).err, IsEmpty());
  box.write("p/cmake/Modules/LLVMVersion.cmake", "  set(LLVM_VERSION_MAJOR 18)\n");
  EXPECT_THAT(scan(box, {"p/llvm/test"}).err, HasSubstr("is in a checkout of LLVM 18"));
  box.write("p/cmake/Modules/LLVMVersion.cmake",
            "set(LLVM_VERSION_MAJOR " + std::to_string(LLVM_VERSION_MAJOR) + ")\n");
  EXPECT_THAT(scan(box, {"p/llvm/test"}).err, IsEmpty());
}

} // namespace
} // namespace irscan::testing
