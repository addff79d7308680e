#include "helpers/reports.h"
#include "rules/lint/finding.h"

#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

namespace irscan::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr const char* checked_opt = "; RUN: opt -S -passes=dce %s | FileCheck %s\n";

class Lint : public ::testing::Test {
protected:
  /// Each finding as "LINE RULE", without "lint/".
  Words lint(Words arguments = {}) {
    arguments.insert(arguments.begin(), {"lint", "--report=json", "."});
    const RunResult run = sandbox.irscan(arguments);
    const llvm::json::Object report = run.json();
    Words found;
    fixes.clear();
    for (const llvm::json::Value& value : *report.getArray("findings")) {
      const llvm::json::Object& finding = *value.getAsObject();
      found.push_back(std::to_string(*finding.getInteger("line")) + " " +
                      finding.getString("rule")->substr(5).str());
      fixes.push_back(finding.getString("fix").value_or("").str());
    }
    EXPECT_EQ(run.exit_code, found.empty() ? 0 : 1);
    return found;
  }

  Words lint_text(const std::string& text, const Words& arguments = {}) {
    sandbox.write("t.ll", text);
    return lint(arguments);
  }

  Sandbox sandbox;
  Words fixes;
};

TEST_F(Lint, DeadChecks) {
  sandbox.copy_case("dead-checks.ll");
  EXPECT_THAT(lint(),
              ElementsAre("4 misspelt-directive", "5 misspelt-directive", "6 misspelt-directive",
                          "7 misspelt-directive", "8 unused-prefix"));
  EXPECT_EQ(fixes.at(2), "write 'CHECK-NEXT:'");
}

TEST_F(Lint, EachKindOfSlipInADirective) {
  for (const auto& [line, meant] : std::vector<std::pair<std::string, std::string>>{
           {"; CHECK NEXT: ret", "CHECK-NEXT"},
           {"; CHECK : ret", "CHECK"},
           {"; CHEKC-NOT: ret", "CHECK-NOT"},
           {"; CHECK-LABLE: @f", "CHECK-LABEL"},
           {"; CHECKNEXT: ret", "CHECK-NEXT"},
           {"; check-same: ret", "CHECK-SAME"},
           {"; CHECK-NEXT; ret\r", "CHECK-NEXT"},
           {"@g = global i8 0 ; CHECK-DGA: @g", "CHECK-DAG"}}) {
    EXPECT_THAT(lint_text(checked_opt + line), ElementsAre("2 misspelt-directive")) << line;
    EXPECT_THAT(fixes, ElementsAre("write '" + meant + ":'")) << line;
  }
}

TEST_F(Lint, ProseAndLabelsAreNoDirectives) {
  EXPECT_THAT(lint_text(std::string(checked_opt) +
                        "; Check that it folds.\n; CHECK that it folds.\n; NOTE: generated\n"
                        "; PR1234: crash\n; ARM: this is the one that fails\n; COM: CHECK-NXT: x\n"
                        "; Run opt on %s and see.\n; CHECK-COUNT-2{LITERAL}: x\n"
                        "define void @f() {\ncheck:\n  ret void\n}\n"),
              IsEmpty());
}

TEST_F(Lint, PrefixesEnabledElsewhereAreLive) {
  sandbox.write("u.test", "RUN: opt %S/t.ll | FileCheck %S/t.ll --check-prefix=OTHER\n");
  EXPECT_THAT(lint_text("; RUN: llvm-reduce --test FileCheck --test-arg --check-prefix=A \\\n"
                        "; RUN:   --test-arg %s --test-arg --input-file %s\n"
                        "; A-NEXT: x\n; OTHER-NEXT: y\n; CHECK: z\n; CHECK-NEXT: z\n"),
              ElementsAre("5 unused-prefix"));
}

TEST_F(Lint, PrefixesThatItCannotSeeAreNotCalledDead) {
  for (const std::string command :
       {"%run_test", "opt %s | OutputCheck %s", "bash -c 'opt %s | FileCheck %s'",
        "opt %s | FileCheck %s %prefixes", "opt %s | FileCheck %s --check-prefix=$ARCH",
        "(opt %s | FileCheck %s --check-prefix=ARM)"})
    EXPECT_THAT(lint_text("; RUN: " + command + "\n; ARM-LABEL: f\n"), IsEmpty()) << command;
  EXPECT_THAT(lint_text("; RUN: %clang %s\n; ARM-LABEL: f\n"), ElementsAre("2 no-filecheck"));
}

TEST_F(Lint, LabelsOfOtherLanguagesAndToolsAreNoChecks) {
  const std::string data = std::string(checked_opt) + "; DATA: 1 main 0\n; CHECK: ret\n";
  EXPECT_THAT(lint_text(data), ElementsAre("2 unused-prefix"));
  sandbox.write("manual.md", data);
  EXPECT_THAT(lint_text(data + "; RUN: make-profile %s %t\n"), IsEmpty());
  EXPECT_THAT(lint_text(std::string(checked_opt) + "; S1: A[i] += 2;\n; CHECK: ret\n"), IsEmpty());
}

TEST_F(Lint, RunLinesThatNeverRun) {
  const std::string text =
      "; RUN: opt %s\n; RUM: llc %s\n; RUN llc %s\n; XUN: llc %s\n; CHECK: x\n";
  EXPECT_THAT(lint_text(text), ElementsAre("2 misspelt-run", "3 misspelt-run", "5 no-filecheck"));
  EXPECT_THAT(lint({"--disable", "all", "--enable", "lint/disabled-run"}),
              ElementsAre("4 disabled-run"));
  EXPECT_THAT(lint({"--disable", "misspelt-run,no-filecheck"}), IsEmpty());
  EXPECT_EQ(sandbox.irscan({"lint", ".", "--enable", "lint/nothing"}).exit_code, 2);
}

TEST_F(Lint, StaleNegativeChecks) {
  SKIP_BEFORE_LLVM(21, "captures(none)");
  sandbox.copy_case("stale-check-not.ll");
  EXPECT_THAT(lint(), ElementsAre("3 stale-check-not", "4 stale-check-not"));
  EXPECT_THAT(fixes, ElementsAre(HasSubstr("captures(none)"), HasSubstr("#dbg_value")));
}

TEST_F(Lint, OnlySpellingsThatAreNeverPrintedAreStale) {
  EXPECT_THAT(lint_text(std::string(checked_opt) +
                        "; CHECK-NOT: load i32, i32* %p\n; CHECK-NOT: argmemonly\n"
                        "; CHECK-NOT: call void @llvm.memcpy.p0i8\n"
                        "; CHECK-NOT: readonly nounwind %nocapture {{i32*}} define\n"
                        "; CHECK-NOT: call void @llvm.mem\n; CHECK-NOT: @llvm.used\n"),
              ElementsAre("2 stale-check-not", "3 stale-check-not", "4 stale-check-not"));
}

TEST_F(Lint, IntrinsicNames) {
  sandbox.copy_case("intrinsic-names.ll");
  EXPECT_THAT(lint(), ElementsAre("6 unknown-intrinsic", "7 wrong-intrinsic-suffix",
                                  "8 upgraded-intrinsic"));
  EXPECT_THAT(fixes.at(0), HasSubstr("'llvm.ctpop'"));
  EXPECT_THAT(fixes.at(1), HasSubstr("'llvm.umax.i32'"));
}

TEST_F(Lint, UndeclaredIntrinsicsAndOldSuffixes) {
  EXPECT_THAT(lint_text("define void @f(ptr %p) {\n  call i8 @llvm.ctpop.i32(i8 1)\n"
                        "  call i16 @llvm.ctpop(i16 1)\n"
                        "  call void @llvm.memset.p0i8.i64(ptr %p, i8 0, i64 1, i1 false)\n"
                        "  ret void\n}\n",
                        {"--enable", "all"}),
              ElementsAre("2 wrong-intrinsic-suffix", "4 outdated-intrinsic"));
}

TEST_F(Lint, DroppedDebugInfo) {
  sandbox.copy_case("debug-info-dropped.ll");
  EXPECT_THAT(lint(), ElementsAre("4 debug-info-dropped"));
}

TEST_F(Lint, FailuresThatNothingChecks) {
  sandbox.copy_case("unchecked-failure.ll");
  EXPECT_THAT(lint(), ElementsAre("1 unchecked-failure"));
  EXPECT_THAT(fixes.at(0), HasSubstr("expected instruction opcode"));
}

TEST_F(Lint, XfailMustReachItsSubject) {
  const std::string head = "; RUN: llc %s | not grep x\n; XFAIL: *\n";
  EXPECT_THAT(lint_text(head + "declare void @f("), ElementsAre("2 xfail-dies-early"));
  EXPECT_THAT(lint_text(head + "declare void @f()"), IsEmpty());
}

TEST_F(Lint, IdenticalTestsButNotThoseWithOtherInputs) {
  for (const std::string folder : {"a", "b"}) {
    sandbox.write(folder + "/same.ll", "; RUN: opt %s\n");
    sandbox.write(folder + "/other.ll", "; RUN: opt %S/input.ll\n");
    sandbox.write(folder + "/input.ll", "");
  }
  EXPECT_THAT(lint(), ElementsAre("1 identical-test"));
}

TEST_F(Lint, ABaselineOutlastsMovedLinesAndTrees) {
  sandbox.write("old/t.ll", std::string(checked_opt) + "; CHECK-NXT: a\n; CHECK-DGA: b\n");
  sandbox.irscan({"lint", "old", "--report=json", "-o", "old.json"});
  sandbox.write("new/t.ll", std::string(checked_opt) + "\n\n; CHECK-NXT: a\n");
  EXPECT_EQ(sandbox.irscan({"lint", "new", "--baseline", "old.json"}).exit_code, 0);
  sandbox.write("new/u.ll", std::string(checked_opt) + "; CHECK-NXT: a\n");
  const RunResult run = sandbox.irscan({"lint", "new", "--baseline", "old.json", "--report=json"});
  const llvm::json::Object report = run.json();
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_EQ(report.getObject("baseline")->getArray("new")->size(), 1U);
  EXPECT_EQ(report.getObject("baseline")->getArray("fixed")->size(), 1U);
}

TEST_F(Lint, WhatWasNotLintedIsNotFixed) {
  sandbox.write("t/a.ll", std::string(checked_opt) + "; CHECK-NXT: a\n");
  sandbox.write("t/b.ll", std::string(checked_opt) + "; CHECK-NXT: b\n");
  sandbox.irscan({"lint", "t", "--report=json", "-o", "old.json"});
  EXPECT_THAT(sandbox.irscan({"lint", "t/a.ll", "--baseline", "old.json"}).out,
              HasSubstr("1 in the baseline too, 0 fixed"));
  sandbox.write("t/sub/a.ll", sandbox.read("t/a.ll"));
  EXPECT_EQ(sandbox.irscan({"lint", "t/sub/a.ll", "--baseline", "old.json"}).exit_code, 1);
}

TEST_F(Lint, NamesAModuleThatItCannotReadAsText) {
  sandbox.write("t.ll", std::string("\xFF\xFE;\0 \0", 6));
  const RunResult run = sandbox.irscan({"lint", ".", "--report=json"});
  EXPECT_EQ(run.err, "irscan: t.ll: binary\n");
  EXPECT_EQ(run.json().getArray("skipped")->size(), 1U);
}

TEST_F(Lint, NamesAModuleThatIsPastALimit) {
#ifdef IRSCAN_SANITIZED
  GTEST_SKIP() << "the arena, which enforces it, is left out";
#endif
  sandbox.write("t.ll", "declare void @llvm.no.such()\n");
  EXPECT_THAT(sandbox.irscan({"lint", ".", "--max-memory", "1"}).err,
              HasSubstr("t.ll: its IR was not linted: LLVM needed more memory"));
}

TEST_F(Lint, TakesSuffixesInAnyCase) {
  sandbox.write("T.LL", "; Run: opt -S %s\n");
  EXPECT_THAT(sandbox.irscan({"lint", "."}).out, HasSubstr("T.LL:1:3: warning: "));
}

TEST_F(Lint, EveryFormatHasTheFindings) {
  sandbox.copy_case("dead-checks.ll");
  EXPECT_THAT(sandbox.irscan({"lint", "."}).out, HasSubstr("dead-checks.ll:6:3: warning: "));
  EXPECT_THAT(sandbox.irscan({"lint", ".", "--report=junit"}).out,
              HasSubstr("type=\"lint/misspelt-directive\""));
  const llvm::json::Object sarif = sandbox.irscan({"lint", ".", "--report=sarif"}).json();
  EXPECT_EQ(sarif.getArray("runs")->front().getAsObject()->getArray("results")->size(), 5U);
}

TEST_F(Lint, AdviceKeepsSuffixesInOrderAndCounts) {
  for (const char* name : {"prefix-slip-fix.ll", "same-count-fix.ll", "swift-suffix-order.swift"})
    sandbox.copy_case(name);
  lint();
  const std::string out = "write 'CHECK-OUT:'";
  EXPECT_THAT(fixes, ElementsAre(out, out, out, out, HasSubstr("'-COUNT-4' cannot follow"),
                                 "write 'CHECK-64-SAME:'", "write 'CHECK-32-SAME:'",
                                 "write 'CHECK-64-NEXT:'", "write 'CHECK-NOT:'"));
}

TEST_F(Lint, ProsePreprocessedChecksAndOtherLanguagesAreNoFaults) {
  sandbox.copy_case("preprocessed-checks.ll");
  sandbox.copy_case("prose-prefix.d");
  sandbox.write("a.c", "// RUN: %clang -E %s\n");
  sandbox.write("a.s", "// RUN: %clang -E %s\n");
  sandbox.write("macros.cc", "// CHECK: x\nvoid f() {\n  CHECK(g());\n}\n");
  EXPECT_THAT(lint(), IsEmpty());
}

TEST_F(Lint, TestsWithoutRunLines) {
  sandbox.copy_case("compiletest-colon.rs");
  EXPECT_THAT(lint(), ElementsAre("5 misspelt-directive", "6 misspelt-directive"));
}

TEST_F(Lint, AnEnabledPrefixNeedsACheck) {
  sandbox.copy_case("prefix-without-checks.ll");
  EXPECT_THAT(lint(), ElementsAre("1 prefix-without-checks"));
  for (const std::string command :
       {"FileCheck %s --check-prefixes=A,B --allow-unused-prefixes", "%FileCheck %s",
        "FileCheck %s --implicit-check-not=x", "FileCheck %S/b.txt --input-file %s"})
    EXPECT_THAT(lint_text("; RUN: opt %s | " + command + "\n"),
                ElementsAre("1 prefix-without-checks")) // only the first file's
        << command;
}

TEST_F(Lint, ChecksThatCannotMatch) {
  SKIP_BEFORE_LLVM(22, "lifetime.start without its size");
  const std::string declared =
      "declare <2 x i8> @llvm.masked.load.v2i8.p0(ptr, i32, <2 x i1>, <2 x i8>)\n";
  for (const char* check :
       {"call void @llvm.lifetime.start.p0(i64 4, ptr %p)",
        "@llvm.lifetime.start{{.*}}(i64 {{[0-9]+}}, {{.*}})",
        "call <2 x i8> @llvm.masked.load.v2i8.p0(ptr [[P:%.*]], i32 1,",
        "call i8 @llvm.umax.i16(i8 [[A:%.*]], i8 1)", "call i8 @llvm.ctpop.i8(i8 %a, i8 %b)",
        "call <4 x i32> @llvm.x86.sse41.pmaxsd(", "call void @llvm.dbg.value",
        "define void @f(ptr nocapture %p)", "attributes #0 = { readnone }", "load i32, i32* %p"})
    EXPECT_THAT(lint_text(std::string(checked_opt) + "; CHECK: " + check + '\n' + declared),
                ElementsAre("2 stale-check"))
        << check;
  EXPECT_THAT(lint_text(std::string(checked_opt) + R"(
; CHECK: call void @llvm.lifetime.start.p0(ptr %p)
; CHECK: call void @llvm.lifetime.start.p0(ptr {{.*}}, !dbg
; CHECK: call void @llvm.lifetime.start.p0(ptr getelementptr {{.*}}, i64 1))
; CHECK: call void @llvm.lifetime.start.p5(ptr {{.*}})
; CHECK: call i8 @llvm.ctlz.i8(i8 [[X:%.*]])
; CHECK: call i16 @llvm.ctpop.i16(i1{{.*}})
; CHECK: call <2 x i8> @llvm.ctpop.v2i8(<2 x i8> <i8 1, i8 2>)
; CHECK: call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 0, i8 1)
; CHECK: call void @llvm.mem
; CHECK: call void @llvm.made.by.a.pass(i8 0)
; CHECK: define void @nocapture(ptr readnone %nocapture) section "int i32* nocapture"
; CHECK: NoAlias: i32* %a, i32* %b
)" + declared),
              IsEmpty());
  EXPECT_THAT(lint_text("; RUN: not opt %s 2>&1 | FileCheck %s\n"
                        "; CHECK: call void @llvm.lifetime.start.p0(i64 4, ptr %p)\n"),
              IsEmpty());
}

TEST_F(Lint, StaleChecksInAnyLanguageAndTheirGenerator) {
  SKIP_BEFORE_LLVM(22, "lifetime.start without its size");
  const std::string check = "// CHECK: call void @llvm.lifetime.end.p0(i64 4, ptr %p)\n";
  sandbox.write("a b.c", "// NOTE: Assertions have been autogenerated by "
                         "utils/update_cc_test_checks.py UTC_ARGS: --version 5\n"
                         "// RUN: %clang -S -emit-llvm %s -o - | FileCheck %s\n" +
                             check + check);
  sandbox.write("c.rs", check);
  sandbox.copy_case("stale-check.ll");
  EXPECT_THAT(lint(), ElementsAre("3 stale-check", "1 stale-check", "3 stale-check"));
  EXPECT_EQ(fixes.at(0), "utils/update_cc_test_checks.py 'a b.c'");
}

TEST_F(Lint, EveryTypedPointerIsStaleButNotInAString) {
  EXPECT_EQ(
      lint_text(std::string(checked_opt) + R"(; CHECK: define void @f(%struct.S* %p)
; CHECK: load <4 x i32>, <4 x i32>* %p
; CHECK: store i8 0, i8 addrspace(1)* %p
; CHECK: alloca [[TYPE]]*
; CHECK: call void @llvm.memcpy.p0i8.p0i8.i32(ptr %a, ptr %b, i32 7
; CHECK: @s = constant [10 x i8] c"a i32* %p\00"
; CHECK: load i8, ptr %{{[0-9]*}} --> (4 * %n), a*b
)"),
      Words({"2 stale-check", "3 stale-check", "4 stale-check", "5 stale-check", "6 stale-check"}));
  EXPECT_THAT(fixes.at(4), HasSubstr("write 'p0'"));
}

TEST_F(Lint, ChecksForAnotherReleaseAreNotStale) {
  const std::string test = std::string(checked_opt) + "; CHECK: load i8, i8* %p\n";
  for (const char* gate : {"; REQUIRES: llvm-14", "; UNSUPPORTED: a, opaque-pointers",
                           "; RUN: %if LLVM_14 %{ opt %s %}", "; RUN: opt-14 %s"})
    EXPECT_THAT(lint_text(test + gate), IsEmpty()) << gate;
  for (const char* gate :
       {"; REQUIRES: opaque-pointers, llvm-dylib", "; RUN: %if x86 %{ opt %s %}"})
    EXPECT_THAT(lint_text(test + gate), ElementsAre("2 stale-check")) << gate;
}

TEST_F(Lint, NoScriptIsAdvisedForChecksWrittenByHand) {
  const std::string script = "utils/update_test_checks.py";
  const std::string check = "; CHECK: load i8, i8* %p\n";
  lint_text("; Once generated by " + script + '\n' + checked_opt + check);
  EXPECT_THAT(fixes, ElementsAre("LLVM prints 'ptr'"));
  lint_text("; NOTE: Assertions have been autogenerated by " + script + '\n' + checked_opt +
            "; UTC_ARGS: --disable\n" + check + "; UTC_ARGS: --enable\n" + check + check);
  EXPECT_THAT(fixes, ElementsAre("LLVM prints 'ptr'", script + " t.ll"));
}

TEST_F(Lint, ABaselineBlamesTheLineThatWasAdded) {
  sandbox.write("t/a.ll", std::string(checked_opt) + "; CHECK-NXT: old\n");
  sandbox.irscan({"lint", "t", "--report=json", "-o", "b.json"});
  sandbox.write("t/a.ll", std::string(checked_opt) + "; CHECK-NXT: new\n; CHECK-NXT: old\n");
  const std::string out = sandbox.irscan({"lint", "t", "--baseline=b.json"}).out;
  EXPECT_THAT(out, HasSubstr("CHECK-NXT: new"));
  EXPECT_THAT(out, HasSubstr("1 new finding"));
  sandbox.write("t/a.ll", std::string(checked_opt) + "; CHECK-NXT: edited\n");
  EXPECT_EQ(sandbox.irscan({"lint", "t", "--baseline=b.json"}).exit_code, 0);
}

TEST_F(Lint, WhatTheFirstReleaseCalledOtherwiseIsNotNew) {
  sandbox.write("t/a.ll", std::string(checked_opt) + "; CHECK-NXT: a\n");
  sandbox.shell("irscan lint t --report=json | sed s/misspelt-directive/unused-prefix/ > now.json;"
                "grep -v known_rules now.json > first.json");
  EXPECT_EQ(sandbox.irscan({"lint", "t", "--baseline=first.json"}).exit_code, 0);
}

TEST_F(Lint, AnIgnoreCommentIsReadOrReported) {
  const auto with = [&](const std::string& comment) {
    return lint_text(checked_opt + ("; irscan-ignore" + comment) + "\n; CHECK-NXT: a\n");
  };
  for (const char* good : {": misspelt-directive, because it is so", ": [lint/misspelt-directive]",
                           ": stale-check misspelt-directive"})
    EXPECT_THAT(with(good), IsEmpty()) << good;
  for (const char* bad : {" misspelt-directive", "-next-line: misspelt-directive", ":",
                          ": stale-check, misspelt-directiv"})
    EXPECT_THAT(with(bad), ElementsAre("2 misspelt-ignore", "3 misspelt-directive")) << bad;
}

TEST_F(Lint, MacrosLinksAndLitKeywords) {
  sandbox.write("a.c", "// RUN: %cc %s | FileCheck %s\n// CHECK: a\nCHECK (a, 1);\n// CHECK(a);\n"
                       "// REQUIRE: x86\n");
  sandbox.shell("ln -s a.c b.c");
  EXPECT_THAT(lint(), ElementsAre("5 unused-prefix", "5 unused-prefix"));
  EXPECT_THAT(fixes.at(0), HasSubstr("write 'REQUIRES:'"));
}

TEST_F(Lint, GeneratedTestsCanBeSearchedFor) {
  const std::string note = "; NOTE: Assertions have been autogenerated by utils/";
  sandbox.write("a.ll", note + "update_test_checks.py\r\n" + checked_opt);
  sandbox.write("b.ll", note + "update_llc_test_checks.py\n" + checked_opt);
  sandbox.write("c.ll", std::string("; Do not run update_test_checks.py\n") + checked_opt);
  const auto found = [&](const std::string& query) {
    return sandbox.irscan({"search", "-l", query, "."}).out;
  };
  EXPECT_EQ(found("generated:*"), "a.ll\nb.ll\n");
  EXPECT_EQ(found("generated:update_test_checks.py"), "a.ll\n");
  EXPECT_EQ(found("generated:llc"), "b.ll\n");
  EXPECT_EQ(found("dce -generated:*"), "c.ll\n");
}

TEST_F(Lint, CommentsSilenceFindings) {
  EXPECT_THAT(lint_text(std::string(checked_opt) +
                        "; irscan-ignore: unused-prefix, lint/misspelt-directive as it is meant\r\n"
                        "; CHECK-NXT: a\n; CHECK-NXT: b\n; CHECK-NXT: c irscan-ignore: all\n\n"
                        "; RUM: llc %s\n; irscan-ignore-file: misspelt-run\n"
                        "; irscan-ignore: unused-prefx\n"),
              ElementsAre("4 misspelt-directive", "9 misspelt-ignore"));
  EXPECT_EQ(fixes.at(1), "did you mean 'unused-prefix'?");
  EXPECT_THAT(sandbox.irscan({"lint", "."}).out, HasSubstr("; 3 ignored by comments"));
}

TEST_F(Lint, ARuleNewerThanTheBaselineDoesNotFailIt) {
  sandbox.write("t/a.ll", "");
  sandbox.irscan({"lint", "t", "--report=json", "-o", "today.json"});
  sandbox.shell("grep -v known_rules today.json > first.json;"
                "sed s/prefix-without-checks/other/ today.json > earlier.json");
  sandbox.write("t/a.ll", checked_opt);
  EXPECT_EQ(sandbox.irscan({"lint", "t", "--baseline=today.json"}).exit_code, 1);
  for (const std::string baseline : {"first.json", "earlier.json"}) {
    const RunResult run = sandbox.irscan({"lint", "t", "--baseline", baseline});
    EXPECT_EQ(run.exit_code, 0);
    EXPECT_THAT(run.out, HasSubstr("t/a.ll:1:3: warning: "));
    EXPECT_THAT(run.out, HasSubstr("; 1 by rules newer than the baseline"));
  }
}

TEST(LintRules, EachHasItsParagraphInTheManual) {
  std::ostringstream page;
  page << std::ifstream(source_path("docs/lint.md")).rdbuf();
  for (size_t rule = 0; rule < lint_rule_count; ++rule)
    EXPECT_THAT(page.str(), HasSubstr("### " + std::string(text_of(LintRule(rule)).id)));
}

} // namespace
} // namespace irscan::testing
