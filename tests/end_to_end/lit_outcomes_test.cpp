// Each status here is what LLVM 22's lit makes of the same test, unless it is `unknown`.
#include "engine/llvm.h"
#include "helpers/sandbox.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>

namespace irscan::testing {
namespace {

class LitOutcomes : public ::testing::Test {
protected:
  struct Case {
    std::string head; ///< its lines, without the "; " before each
    std::string status;
  };

  /// The gravest status in each file.
  std::map<std::string, std::string> scan(const std::string& command = "irscan --no-index") {
    const Words order = {"", "ok", "expected", "unknown", "unexpected"};
    const llvm::json::Object report = sandbox.shell(command + " --report=json .").json();
    std::map<std::string, std::string> statuses;
    for (const llvm::json::Value& module : *report.getArray("modules")) {
      const std::string status = module.getAsObject()->getString("status")->str();
      std::string& gravest = statuses[module.getAsObject()->getString("path")->str()];
      if (std::ranges::find(order, status) > std::ranges::find(order, gravest))
        gravest = status;
    }
    return statuses;
  }

  /// Puts each head above the module, and scans them all with both engines.
  void expect(const std::string& module, const std::vector<Case>& cases) {
    for (size_t i = 0; i < cases.size(); ++i) {
      std::string text = "; ";
      for (const char c : cases[i].head)
        text += c == '\n' ? "\n; " : std::string(1, c);
      sandbox.write(fmt::format("{}.ll", i), text.append("\n").append(module));
    }
    for (const char* command : {"irscan --no-index", "IRSCAN_ENGINE=any irscan --no-index"}) {
      auto statuses = scan(command);
      for (size_t i = 0; i < cases.size(); ++i)
        EXPECT_EQ(statuses[fmt::format("{}.ll", i)], cases[i].status) << cases[i].head << '\n'
                                                                      << command;
    }
  }

  Sandbox sandbox;
  const std::string sound = "define void @f() {\n  ret void\n}\n";
  const std::string broken = "define void @f() {\n  %a = add i8 %a, 1\n  ret void\n}\n";
  const std::string version =
      "!llvm.module.flags = !{!9}\n!9 = !{i32 2, !\"Debug Info Version\", i32 3}\n";
  const std::string piped = "RUN: not llvm-as %s -o /dev/null 2>&1 | ";
  const std::string checked = piped + "FileCheck %s";
};

TEST_F(LitOutcomes, ChecksAreFileChecksOwn) {
  expect(
      broken,
      {{checked + "\nCHECK: verify as correct!\nCHECK-NEXT: Only PHI\nCHECK-SAME: own", "expected"},
       {checked + "\nCHECK: verify as correct!\nCHECK-NEXT: %a = add", "unexpected"},
       {checked + "\nCHECK-COUNT-2: Only PHI", "unexpected"},
       {checked + "\nCHECK: Only PHI\nCHECK-NOT: add", "unexpected"},
       {checked + "\nCHECK: [[A:%.]] = add i8 [[A]]", "expected"},
       {checked + "\nCHECK: [[A:%.]] = [[A]]", "unexpected"},
       {checked + " -DM=PHI\nCHECK: Only [[M]]", "expected"},
       {checked + " -DM=wrong\nCHECK: Only [[M]]", "unexpected"},
       {checked + " --match-full-lines\nCHECK: Only PHI", "unexpected"},
       {checked + " --implicit-check-not add\nCHECK: Only PHI", "unexpected"},
       {checked + " --comment-prefixes=NOTE\nNOTE: CHECK: zzz\nCHECK: Only", "expected"},
       {checked + " --check-prefixes=A,B\nA: Only PHI", "unexpected"},
       {checked + " --check-prefixes=A,B --allow-unused-prefixes\nA: Only", "expected"},
       {checked, "unexpected"},
       {checked + "\nCHECK: {{(}}", "unexpected"},
       {piped + "not FileCheck %s\nCHECK: Only PHI", "unexpected"},
       {"RUN: not llvm-as %s -o /dev/null | FileCheck %s\nCHECK: Only PHI", "unexpected"}});
}

TEST_F(LitOutcomes, OtherCheckersAndFiltersCount) {
  expect(broken, {{piped + "count 3", "expected"},
                  {piped + "count 0", "unexpected"},
                  {piped + "grep 'P.I' | count 1", "expected"},
                  {piped + "grep -q 'd.minate'", "unexpected"},
                  {piped + "not grep PHI", "unexpected"},
                  {piped + "head -n 2 | FileCheck %s\nCHECK: Only PHI", "expected"},
                  {piped + "head -1 | FileCheck %s\nCHECK: Only PHI", "unexpected"}});
}

TEST_F(LitOutcomes, WhatCannotBeRebuiltIsUnknown) {
  expect(broken,
         {{piped + "sort | FileCheck %s\nCHECK: Only PHI", "unknown"},
          {piped + "diff - %S/wanted.txt", "unknown"},
          {piped + "FileCheck %S/checks.txt", "unknown"},
          {checked + " --new-option=1\nCHECK: Only PHI", "unknown"},
          {"RUN: not my-tool %s 2>&1 | FileCheck %s\nCHECK: Only PHI", "expected"},
          {"RUN: not my-tool %s 2>&1 | FileCheck %s\nCHECK: my-tool: no", "unknown"},
          {"RUN: not opt %s 2>&1 | FileCheck %s\nCHECK: folder/6.ll: error", "unknown"},
          {"RUN: opt -disable-verify -passes=dce,verify %s", "unknown"},
          {"RUN: llvm-extract -func=f %s | opt", "unknown"},
          {"RUN: not llvm-extract -func=f %s", "unknown"},
          {"RUN: llvm-as -disable-verify %s -o %t.bc\nRUN: llvm-lto %t.bc -o %t.o", "unknown"},
          {piped + "env FILECHECK_OPTS=--match-full-lines FileCheck %s\nCHECK: PHI", "unknown"},
          {"RUN: not opt %s\nRUN: sed y/a/b/ %s | opt", "unknown"}});
}

TEST_F(LitOutcomes, ACheckThatForbidsTextNeedsAllOfIt) {
  const std::string crashes = "RUN: not --crash opt %s 2>&1 | ";
  expect(broken + version, {{crashes + "not grep libLLVM", "unknown"},
                            {crashes + "not grep PHI", "unexpected"},
                            {crashes + "grep -i only | count 1", "unknown"},
                            {crashes + "count 2", "unexpected"},
                            {crashes + "FileCheck %s\nCHECK: PHI\nCHECK-NOT: libLLVM", "unknown"}});
  expect(broken,
         {{"RUN: not llvm-split %s 2>&1 | FileCheck %s\nCHECK: PHI\nCHECK-NOT: Broken", "unknown"},
          {"RUN: not llvm-as %s 2> %t\nRUN: test ! -s %t", "unknown"},
          {"RUN: not llvm-as %s 2> %t\nRUN: rm %t", "expected"},
          {piped + "sort | FileCheck %s\nCHECK: Only PHI\nXFAIL: *", "unknown"}});
}

TEST_F(LitOutcomes, AForbiddenWarningFailsWhateverOutputFollows) {
  const std::string units = "!llvm.dbg.cu = !{!0}\n!0 = !{}\n";
  const std::string prints = "RUN: opt -S %s 2>&1 | ";
  const std::string wants = prints + "FileCheck %s\nCHECK: invalid compile unit\n";
  expect(sound + units + version,
         {{wants + "CHECK-NOT: warning\nCHECK: define", "unexpected"},
          {wants + "CHECK-NOT: error\nCHECK: define", "expected"},
          {wants + prints + "not grep warning", "unexpected"},
          {"RUN: llc -disable-verify %s -o %t 2>&1 | count 0", "unexpected"},
          {"RUN: opt -S -disable-verify %s 2>&1 | FileCheck %s --implicit-check-not=warning\n"
           "CHECK: define",
           "unexpected"}});
  expect(sound + units,
         {{prints + "FileCheck %s\nCHECK-NOT: ignoring debug info\nCHECK: define", "unexpected"},
          {prints + "FileCheck %s\nCHECK: define\nCHECK-NOT: ignoring debug info", "ok"}});
}

TEST_F(LitOutcomes, AValidModuleIsInDoubtIfItsTestPlacesAnErrorInIt) {
  const std::string fails = "RUN: not llc %s 2>&1 | FileCheck %s\nCHECK: ";
  expect(sound, {{fails + ":[[@LINE+1]]:8: error: expected type", "unknown"},
                 {fails + "error: <unknown>:0:0: in function f", "ok"}});
}

TEST_F(LitOutcomes, AnErrorIsNotACrash) {
  const std::string pass = "opt -disable-output -disable-verify -passes=";
  expect(broken, {{"RUN: not --crash llvm-as %s", "unexpected"},
                  {"RUN: not --crash lli %s", "unknown"},
                  {"RUN: not " + pass + "verify %s", "unexpected"},
                  {"RUN: not --crash " + pass + "no-op-module,verify %s", "expected"},
                  {"RUN: " + pass + "'function(verify)' %s", "unexpected"},
                  {"RUN: not --crash " + pass +
                       "'function(verify)' %s 2>&1 | FileCheck %s\nCHECK: Broken function",
                   "expected"},
                  {"RUN: not " + pass + "no-op-module %s", "unexpected"},
                  {"RUN: opt -S -disable-verify %s | llvm-as", "unexpected"}});
  expect(sound + "@g = common global i32 1\n",
         {{"RUN: " + pass + "'function(verify)' %s", "expected"}});
}

TEST_F(LitOutcomes, TheReaderAbortsOnAModuleWithADebugInfoVersion) {
  const std::string crashes = "RUN: not --crash opt %s 2>&1 | FileCheck %s\n";
  expect(broken + version,
         {{"RUN: not llvm-as %s", "unexpected"},
          {"RUN: ! llvm-as %s", "expected"},
          {crashes + "CHECK: Only PHI\nCHECK: LLVM ERROR: Broken module", "expected"},
          {crashes + "CHECK: input module is broken", "unexpected"},
          {crashes + "CHECK: llvm::UpgradeDebugInfo", "unknown"},
          {"RUN: opt -disable-verify %s", "unexpected"},
          {"RUN: llvm-extract -func=f %s", "unexpected"},
          {"RUN: llvm-as -disable-verify %s", "expected"},
          {"RUN: not opt -disable-auto-upgrade-debug-info %s", "expected"}});
}

TEST_F(LitOutcomes, TheShellAndLitsKeywordsDecideWhatMustSucceed) {
  expect(broken, {{"RUN: env -u A not llvm-as %s", "expected"},
                  {"RUN: llvm-as %s ; true", "expected"},
                  {"RUN: true ; llvm-as %s", "unexpected"},
                  {"RUN: llvm-as %s || exit 2", "unexpected"},
                  {"RUN: llvm-as %s || echo failed && false", "unexpected"},
                  {"RUN: llvm-as %s -o %t.bc ; llvm-dis %t.bc", "unknown"},
                  {"RUN: opt -S %s -o %t ; FileCheck %s < %t\nCHECK: define", "unknown"},
                  {"RUN: llvm-as %s\nUNSUPPORTED: *", "unexpected"},
                  {"RUN: llvm-as %s && true || true", "expected"},
                  {checked + " || true\nCHECK: zzz", "expected"},
                  {"RUN: llvm-as %s\nUNSUPPORTED: true", "expected"},
                  {"RUN: llvm-as %s\nUNSUPPORTED: a, (b || !false)", "expected"},
                  {"RUN: llvm-as %s\nUNSUPPORTED: true && system-windows", "unexpected"},
                  {"RUN: llvm-as %s\nREQUIRES: false", "expected"},
                  {"RUN: %if true %{ not %} llvm-as %s", "expected"},
                  {checked + "\nCHECK: zzz\nXFAIL: *", "expected"},
                  {checked + "\nCHECK: Only PHI\nXFAIL: *", "unexpected"},
                  {checked + "\nRUN: my-tool\nCHECK: Only PHI\nXFAIL: *", "expected"}});
}

TEST_F(LitOutcomes, AValidModuleGivesItsCheckersNothing) {
  const std::string quiet = "RUN: llvm-as -disable-output %s 2>&1 | ";
  expect(sound, {{quiet + "FileCheck %s\nCHECK: Only PHI", "unexpected"},
                 {quiet + "FileCheck %s --allow-empty\nCHECK-NOT: warning", "ok"},
                 {quiet + "count 0", "ok"},
                 {"RUN: opt -S %s -o %t | FileCheck %s\nCHECK: define", "unexpected"},
                 {"RUN: not opt -passes='function(verify)' %s", "unexpected"}});
}

TEST_F(LitOutcomes, OptSaysNothingOfAnUnlistedCompileUnit) {
  const std::string checks =
      " -disable-output %s 2>&1 | FileCheck %s\nCHECK: invalid file\nCHECK-NOT: not listed";
  expect(R"(define void @f() !dbg !2 { ret void }
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = distinct !DISubprogram(name: "f", file: !{}, unit: !0, spFlags: DISPFlagDefinition)
)" + version,
         {{"RUN: opt" + checks, "expected"}, {"RUN: llvm-as" + checks, "unexpected"}});
}

TEST_F(LitOutcomes, FlagsReachTheVerifier) {
  const std::string scope = "  call void @llvm.experimental.noalias.scope.decl(metadata !2)\n";
  expect("define void @f() {\n" + scope + scope +
             "  ret void\n}\n!0 = distinct !{!0}\n!1 = distinct !{!1, !0}\n!2 = !{!1}\n",
         {{"RUN: llvm-as %s\nRUN: llvm-as -verify-noalias-scope-decl-dom %s", "unexpected"},
          {"RUN: llvm-as %s\nRUN: not llvm-as -verify-noalias-scope-decl-dom %s", "expected"},
          {"RUN: llvm-as %s", "ok"}});
  expect("target triple = \"x86_64-pc-windows-msvc\"\n$v = comdat any\n@v = private global i32 0, "
         "comdat($v)\n",
         {{"RUN: llc -march=x86-64 < %s", "unexpected"}, {"RUN: llc -mtriple=x86_64 < %s", "ok"}});
  SKIP_WITHOUT_LAYOUT_OF(MSP430);
  expect("define ptr @f(ptr %p) {\n  %r = call ptr @llvm.ptrmask.p0.i32(ptr %p, i32 1)\n  ret ptr "
         "%r\n}\n",
         {{"RUN: opt -mtriple=i386 %s\nRUN: opt -mtriple=msp430 %s", "unexpected"},
          {"RUN: llc -march=x86 %s", "ok"},
          {"RUN: llc -march=x86 %s\nRUN: llc -march=x86-64 %s", "unexpected"}});
}

TEST_F(LitOutcomes, ATestMayExpectMoreDiagnosticsThanAReportKeeps) {
  std::string module = "define void @f() {\n";
  for (size_t i = 0; i <= max_complaints; ++i)
    module += fmt::format("  %a{0} = add i8 %a{0}, 1\n", i);
  expect(module + "  ret void\n}\n",
         {{checked + "\nCHECK-COUNT-1001: Only PHI\nCHECK-NEXT: %a1000 = add", "expected"},
          {checked + "\nCHECK-COUNT-1002: Only PHI", "unexpected"}});
}

TEST_F(LitOutcomes, VariantsPastTheBudgetAreUnknown) {
  std::string runs;
  for (int bits = 1; bits <= 1000; ++bits)
    runs += fmt::format("; RUN: sed 's/i[9]999/i{}/' %s | opt\n", bits);
  sandbox.write("t.ll", runs + "; RUN: sed 's/i[9]999/junk/' %s | opt\ndeclare i9999 @f()\n;" +
                            std::string(200'000, '.') + '\n');
  EXPECT_EQ(scan()["t.ll"], "unknown");
}

TEST_F(LitOutcomes, EveryPieceOfATextFromSeveralFilesIsInDoubt) {
  sandbox.write("first.ll", broken);
  sandbox.write("last.ll", broken);
  sandbox.write("t.ll",
                "; RUN: cat %S/first.ll %s > %t\n; RUN: cat %t %S/last.ll | opt\n" + broken);
  const std::map<std::string, std::string> right = {
      {"first.ll", "unknown"}, {"last.ll", "unknown"}, {"t.ll", "unknown"}};
  EXPECT_EQ(scan(), right);
}

TEST_F(LitOutcomes, AnOldLlvmsChoiceOfPointersIsFollowed) {
  if (std::ranges::count(installed_llvms(), 14u) == 0)
    GTEST_SKIP() << "it needs LLVM 14";
  sandbox.write("with.ll", "; RUN: llvm-as -opaque-pointers %s\ndeclare ptr @f()\n");
  sandbox.write("without.ll", "; RUN: llvm-as %s\ndeclare ptr @f()\n");
  auto statuses = scan("irscan --no-index --llvm 14");
  EXPECT_EQ(statuses["with.ll"], "ok");
  EXPECT_EQ(statuses["without.ll"], "unexpected");
}

TEST_F(LitOutcomes, AnotherFilesChecksHoldOnARescanAndAMerge) {
  const std::string run =
      "RUN: not opt %S/Inputs/{0}.ll 2>&1 | FileCheck %s\nCHECK: {0}.ll:2:3: error\n"
      "CHECK-NEXT: frobnicate ; why\nCHECK-NEXT: {1}\n";
  for (const char* name : {"a", "b"}) {
    sandbox.write(fmt::format("Inputs/{}.ll", name), "define void @f() {\n  frobnicate ; why\n}\n");
    sandbox.write(fmt::format("{}.test", name),
                  fmt::format(fmt::runtime(run), name, *name == 'a' ? "^" : "no"));
  }
  const std::map<std::string, std::string> right = {{"Inputs/a.ll", "expected"},
                                                    {"Inputs/b.ll", "unexpected"}};
  EXPECT_EQ(scan("irscan"), right);
  EXPECT_EQ(scan("irscan"), right);
  sandbox.shell("for n in 0 1 2; do irscan . --shard $n/3 --index .s$n; done");
  EXPECT_EQ(scan("f() { irscan merge .s0 .s1 .s2 --index .all $1; }; f"), right);
}

} // namespace
} // namespace irscan::testing
