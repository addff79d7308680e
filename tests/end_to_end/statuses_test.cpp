#include "helpers/sandbox.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* valid_function = "define void @f() {\n  ret void\n}\n";
constexpr const char* invalid = "define void @f() {\n  %a = add i8 %a, 1\n  ret void\n}\n";
constexpr const char* unparsable = "define void @f() {\n  frobnicate\n}\n";
constexpr const char* unlisted_unit = R"(
define void @f() !dbg !2 { ret void }
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = distinct !DISubprogram(name: "f", unit: !0, spFlags: DISPFlagDefinition)
!3 = !{i32 2, !"Debug Info Version", i32 3}
)";

class Statuses : public ::testing::Test {
protected:
  /// Each module as "PATH[(PART)] STATUS[ LINE]", with the line of its first diagnostic.
  Words scan(Words arguments = {"--no-index"}) {
    arguments.insert(arguments.begin(), {"scan", "--report=json", "."});
    const llvm::json::Object report = sandbox.irscan(arguments).json();
    Words described;
    for (const llvm::json::Value& value : *report.getArray("modules")) {
      const llvm::json::Object& module = *value.getAsObject();
      std::string text = module.getString("path")->str();
      if (const auto part = module.getString("part"))
        text += "(" + part->str() + ")";
      text += " " + module.getString("status")->str();
      if (const llvm::json::Array& found = *module.getArray("diagnostics"); !found.empty())
        if (const auto line = found.front().getAsObject()->getInteger("line"))
          text += " " + std::to_string(*line);
      described.push_back(text);
      reason = module.getString("reason").value_or("").str();
    }
    return described;
  }

  std::string status_of(const std::string& head, const char* module) {
    sandbox.write("t.ll", head + '\n' + module);
    const Words modules = scan();
    EXPECT_EQ(modules.size(), 1U) << head;
    return modules.at(0).substr(5, modules[0].find(' ', 5) - 5);
  }

  Sandbox sandbox;
  std::string reason; ///< of the last module
};

TEST_F(Statuses, NotExcusesOnlyTheToolThatReadsTheModule) {
  EXPECT_EQ(status_of("; RUN: not llvm-as %s", invalid), "expected");
  EXPECT_EQ(reason, "line 1 runs 'not llvm-as' on it");
  EXPECT_EQ(status_of("; RUN: opt %s | not llc", invalid), "unexpected");
  EXPECT_EQ(status_of("; RUN: not opt %s\n; RUN: llc < %s", invalid), "unexpected");
  EXPECT_EQ(status_of("; RUN: llvm-as -disable-verify %s -o %t\n; RUN: not opt %t", invalid),
            "expected");
  EXPECT_EQ(status_of("; RUN: llvm-as -disable-verify < %s | opt", invalid), "unexpected");
  EXPECT_EQ(status_of("; no RUN lines", invalid), "unexpected");
}

TEST_F(Statuses, ChecksMustMatchWhatLlvmSaid) {
  const std::string run = "; RUN: not opt %s 2>&1 | FileCheck %s --check-prefix=E\n";
  EXPECT_EQ(status_of(run + "; E: Only PHI  {{.*}} value\n; E-NEXT: [[A:%.]] = add\n; CHECK: no\n"
                            "; E: error: input module is broken",
                      invalid),
            "expected");
  EXPECT_EQ(status_of(run + "; E: Only PHI\n; E: does not dominate", invalid), "unexpected");
  EXPECT_THAT(reason, HasSubstr("line 3 checks for another message"));
  EXPECT_EQ(status_of(run + "; E: t.ll:[[#@LINE+2]]:3: error: expected instr", unparsable),
            "expected");
  EXPECT_EQ(status_of(run + "; E: t.ll:[[@LINE+1]]:3: error: expected instr", unparsable),
            "unexpected");
  EXPECT_EQ(status_of("; RUN: not --crash llc %s 2> %t\n; RUN: FileCheck %s --input-file %t\n"
                      "; CHECK: LLVM ERROR: Cannot select",
                      invalid),
            "unexpected");
  EXPECT_EQ(status_of("; RUN: not llvm-as --verify-more %s 2>&1 | FileCheck %s\n"
                      "; CHECK: Only PHI\n; CHECK: what that option finds",
                      invalid),
            "unknown");
  EXPECT_EQ(status_of("; RUN: not llvm-as %s 2>&1 | grep 'Only PHI'", invalid), "expected");
  EXPECT_EQ(status_of("; RUN: not llvm-as %s 2>&1 | grep dominate", invalid), "unexpected");
}

TEST_F(Statuses, AValidModuleIsUnexpectedIfItsTestWantsItRejected) {
  EXPECT_EQ(status_of("; RUN: not llvm-as %s -o /dev/null", valid_function), "unexpected");
  EXPECT_EQ(status_of("; RUN: not opt -passes=verify -S %s", valid_function), "unexpected");
  EXPECT_EQ(
      status_of("; RUN: not llc %s 2>&1 | FileCheck %s\n; CHECK: Cannot select", valid_function),
      "ok");
  EXPECT_EQ(status_of("; RUN: not opt -mtriple=x86_64 %s -o %t/a.bc", valid_function),
            "unexpected");
  EXPECT_EQ(status_of("; RUN: not opt -mtriple=no-such-target %s", valid_function), "ok");
  EXPECT_EQ(status_of("; RUN: not llvm-as %s -o %t.absent/a.bc", valid_function), "ok");
  EXPECT_EQ(status_of("; RUN: not opt -passes=no-such-pass %s", valid_function), "ok");
  EXPECT_EQ(status_of("; RUN: not llc -mtriple=aarch64-pc-unknown-xcoff %s", valid_function), "ok");
  EXPECT_EQ(status_of("; RUN: not llc -mtriple=powerpc64le-ibm-aix-xcoff %s", valid_function),
            "ok");
  EXPECT_EQ(status_of("; RUN: llvm-as -disable-output %s 2>&1 | FileCheck %s\n"
                      "; CHECK: warning: ignoring invalid debug info",
                      valid_function),
            "unexpected");
}

TEST_F(Statuses, SomeTestsNeverVerifyTheirModule) {
  EXPECT_EQ(status_of("; RUN: llvm-dis < %s.bc | FileCheck %s", unparsable), "expected");
  EXPECT_EQ(status_of("; RUN: opt -disable-verify %s", invalid), "expected");
  EXPECT_EQ(status_of("; RUN: opt -disable-verify %s", unparsable), "unexpected");
  EXPECT_EQ(status_of("; RUN: opt %s\n; XFAIL: *", invalid), "expected");
  EXPECT_EQ(status_of("; RUN: opt %s\n; XFAIL: target=arm{{.*}}", invalid), "unexpected");
  EXPECT_EQ(status_of("; RUN: awk -f %S/fix.awk %s | opt", unparsable), "unknown");
  EXPECT_EQ(status_of("; RUN: awk -f %S/fix.awk %s | opt", valid_function), "unknown");
}

TEST_F(Statuses, ACommandThatIrscanCannotSeeIntoExcusesNothing) {
  for (const std::string command :
       {"%check_with_plugin", "%{compile}", "bash -c 'opt %s'", "tool --input=%s", "opt @%t.rsp",
        "diff <(opt %s) %t", "echo $(opt %s)", "echo %s | xargs opt", "opt %S/%{s:basename}"}) {
    EXPECT_EQ(status_of("; RUN: " + command, invalid), "unknown") << command;
    EXPECT_EQ(status_of("; RUN: " + command, valid_function), "ok") << command;
  }
  EXPECT_EQ(status_of("; RUN: llvm-dis %s.bc -o - | FileCheck %s -DFILE=%s", invalid), "expected");
}

TEST_F(Statuses, ShellWordsAroundTheToolAreUnderstood) {
  for (const std::string command :
       {"%not opt %s", "timeout 5 not opt %s", "if [ %version -lt 16 ]; then not %opt < %s; fi",
        "opt %s || true", "not opt %s 2>&1 | filecheck %s\n; CHECK: Only PHI",
        "opt %s\n; XFAIL: arm, *"})
    EXPECT_EQ(status_of("; RUN: " + command, invalid), "expected") << command;
  for (const std::string command :
       {"opt %s || exit 1", "not opt %s 2>&1 | tee %t | FileCheck %s\n; CHECK: dominate"})
    EXPECT_EQ(status_of("; RUN: " + command, invalid), "unexpected") << command;
  EXPECT_EQ(status_of("; RUN: not opt %loadPlugin %s", valid_function), "ok");
}

TEST_F(Statuses, ManualsAndProgramsThatQuoteATestAreNoModules) {
  const std::string split = "RUN: split-file %s %t\nRUN: opt %t/a.ll\n//--- a.ll\n";
  sandbox.write("guide.rst", "Write:\n  ; RUN: opt %s\nor:\n" + split + "and so on");
  sandbox.write("update.py", "print('; RUN: opt -S < %s | FileCheck %s')\n");
  sandbox.write("test.c", split + valid_function);
  EXPECT_THAT(scan(), ElementsAre("test.c(a.ll) ok"));
}

TEST_F(Statuses, AFileAfterAFlagIsTheModuleIfNoOtherCouldBe) {
  const std::string split = "RUN: split-file %s %t\nRUN: ";
  const std::string part = std::string("\n#--- text\n") + invalid;
  sandbox.write("a.test", split + "opt -S %t/text -o %t/out" + part);
  sandbox.write("b.test", split + "opt -profile %t/text -S %t/made.bc" + part);
  sandbox.write("c.test", split + "make-ir | opt -profile %t/text" + part);
  EXPECT_THAT(scan(), ElementsAre("a.test(text) unexpected 5"));
}

TEST_F(Statuses, SplitInputFileMakesAModuleOfEachChunk) {
  const std::string marker = "; // -----\n";
  sandbox.write("t.ll", "; RUN: mlir-translate -import-llvm -split-input-file %s\n" +
                            (valid_function + marker) + valid_function + marker + invalid);
  EXPECT_THAT(scan(),
              ElementsAre("t.ll(chunk 1) ok", "t.ll(chunk 2) ok", "t.ll(chunk 3) unexpected 11"));
}

TEST_F(Statuses, BrokenDebugInfoMustBeChecked) {
  EXPECT_EQ(status_of("; RUN: llvm-as %s -o %t", unlisted_unit), "unexpected");
  EXPECT_EQ(status_of("; RUN: llvm-as %s -o %t\n; RUN: llvm-as %s -o %t 2>&1 | FileCheck %s\n"
                      "; CHECK: DICompileUnit not listed\n; CHECK: warning: ignoring invalid",
                      unlisted_unit),
            "expected");
  EXPECT_EQ(status_of("; RUN: opt -S %s", unlisted_unit), "ok");
}

TEST_F(Statuses, TheCommandLineGivesTheTripleAndLayout) {
  const char* on_stack_5 = "define void @f() {\n  %a = alloca i8\n  ret void\n}\n";
  EXPECT_EQ(status_of("; RUN: llc -mtriple=x86_64 %s", on_stack_5), "ok");
  const char* in_space_1 = "define void @f(ptr addrspace(1) %p) {\n call void %p()\n ret void\n}\n";
  EXPECT_EQ(status_of("; RUN: llvm-as %s", in_space_1), "unexpected");
  EXPECT_EQ(status_of("; RUN: llvm-as -data-layout=P1 %s", in_space_1), "ok");
  SKIP_WITHOUT_LAYOUT_OF(AVR);
  EXPECT_EQ(status_of("; RUN: llc -mtriple=avr %s", in_space_1), "ok");
  SKIP_BEFORE_LLVM(21, "the check of an alloca's address space");
  EXPECT_EQ(status_of("; RUN: llc -mtriple=amdgcn %s", on_stack_5), "unexpected");
}

TEST_F(Statuses, PartsAndVariantsKeepTheLinesOfTheFile) {
  sandbox.write("a.test", std::string("RUN: split-file %s %t\nRUN: opt %t/good.ll %t/../x\n"
                                      "RUN: not opt < %t/bad.ll 2>&1 | FileCheck %s\n"
                                      "CHECK: <stdin>:2:3: error\n#--- good.ll\n") +
                              valid_function + "#--- bad.ll\n" + unparsable);
  sandbox.write("b.ll", "; RUN: grep -v RUN %s | sed s/TY/i8/g | opt\n"
                        "; RUN: grep -v RUN %s | sed s/TY/ptr/g | opt\n"
                        "define TY @f() {\n  ret TY 1\n}\n");
  sandbox.write("c.mir", "# RUN: llc %s\n--- |\n  define void @f() {\n    %a = add i8 %a, 1\n"
                         "    ret void\n  }\n# comment\n...\n---\nname: f\n");
  sandbox.write("d.mir", "--- |\n  declare void @f()\n...\n");
  sandbox.write("e.mir", "---\nname: f\nbody: |\n  bb.0:\n");
  EXPECT_THAT(scan(), ElementsAre("a.test(good.ll) ok", "a.test(bad.ll) expected 11", "b.ll ok",
                                  "b.ll unexpected 4", "c.mir unexpected 4", "d.mir ok"));
  EXPECT_THAT(reason, HasSubstr("machine code is not verified"));
  EXPECT_THAT(scan({"--no-index", "--ignore-run-lines"}),
              ElementsAre("b.ll unexpected 3", "c.mir unexpected 4", "d.mir ok"));
}

TEST_F(Statuses, OtherTestsDecideAnInputAtEveryScan) {
  sandbox.write("Inputs/a.ll", invalid);
  sandbox.write("Inputs/b.ll", unlisted_unit);
  sandbox.write("Inputs/c.ll", unparsable);
  const std::string runs = "RUN: not opt %p/Inputs/a.ll 2>&1 | FileCheck %s\n"
                           "RUN: opt %S/Inputs/b.ll\nRUN: diff %t %S/Inputs/c.ll\n";
  sandbox.write("t.test", runs + "CHECK: Only PHI");
  EXPECT_THAT(scan({}),
              ElementsAre("Inputs/a.ll expected 2", "Inputs/b.ll ok", "Inputs/c.ll expected 2"));
  sandbox.write("t.test", runs + "CHECK: something else");
  EXPECT_EQ(scan({}).at(0), "Inputs/a.ll unexpected 2");
  sandbox.write("t.test", "");
  for (const std::string& module : scan({}))
    EXPECT_THAT(module, HasSubstr("unexpected"));
}

} // namespace
} // namespace irscan::testing
