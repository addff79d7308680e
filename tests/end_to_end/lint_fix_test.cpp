#include "helpers/reports.h"
#include "helpers/usage_errors.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;

class LintFix : public ::testing::Test {
protected:
  /// Also checks that the patch does the same, and that a second run changes nothing.
  std::string fixed(const std::string& text, const std::string& flags = "") {
    box.write("t.ll", text);
    box.shell("irscan lint t.ll --diff " + flags + " > patch");
    EXPECT_EQ(box.read("t.ll"), text);
    box.shell("git apply --whitespace=nowarn patch");
    const std::string patched = box.read("t.ll");
    box.write("t.ll", text);
    box.shell("irscan lint t.ll --fix " + flags);
    EXPECT_EQ(box.read("t.ll"), patched);
    EXPECT_THAT(box.shell("irscan lint t.ll --fix " + flags).out, EndsWith("Nothing was fixed\n"));
    return box.read("t.ll");
  }

  const std::string head = "; RUN: opt -S -passes=dce %s | FileCheck %s\n";
  const std::string suffixes = "--enable wrong-intrinsic-suffix";
  Sandbox box;
};

TEST_F(LintFix, MendsEachCertainSlip) {
  EXPECT_EQ(fixed(head + "; CHECK NEXT: x\n; CHECK : x\n; CHEKC-NOT: x\n; CHECK-LABLE: x\n"
                         "; CHECK-NEXT; x\n; CHECK-NOT x\n; CHECK-COUNT4: x\n; CHECK-EMPTY\n"
                         "; CHECK-NXT{LITERAL}: x\n; RUM: llc %s\n; RUN : llc %s\n; RUN llc %s\n"),
            head + "; CHECK-NEXT: x\n; CHECK: x\n; CHECK-NOT: x\n; CHECK-LABEL: x\n"
                   "; CHECK-NEXT: x\n; CHECK-NOT: x\n; CHECK-COUNT-4: x\n; CHECK-EMPTY:\n"
                   "; CHECK-NEXT{LITERAL}: x\n; RUN: llc %s\n; RUN: llc %s\n; RUN: llc %s\n");
}

TEST_F(LintFix, LeavesWhatIsInDoubt) {
  const std::string text = head + "; CHECK-HOT: x\n; CHECK-SME: x\n; CHECK-COUNT: x\n; XHECK: x\n"
                                  "; CHECK-SAME-COUNT-4: x\n; CHECK-NXT:\n; Check: ret\n"
                                  "; CHECK register allocation\n; CHECK-NEXT - x\n";
  EXPECT_EQ(fixed(text), text);
  EXPECT_THAT(box.irscan({"lint", "t.ll"}).out, HasSubstr("9 findings in 1 file ("));
}

TEST_F(LintFix, MakesNoDirectiveOfARemark) {
  const std::string text =
      "; RUN: llc %s | FileCheck %s --check-prefixes=CHECK,CHECK-ARM,BIG-ENDIAN\n"
      "; CHECK-DAG allows reordering\n; CHECK: x\n; CHECK-NOT instead.\n; CHECK-EMPTY x\n"
      "; big-endian: ppc, mips\n; CHECK-NOT-ARM: x\n; FUN: load ptr %s\n; Run: gdb %t\n"
      "; CHECK: x\n; CHECK-SAME needed: long line\n";
  EXPECT_EQ(fixed(text), text);
  EXPECT_THAT(box.irscan({"lint", "t.ll"}).out, HasSubstr("8 findings in 1 file ("));
  EXPECT_EQ(fixed(head + "; CHECK: x\n; CHECK-NEXT ret void\n; Run: llc %s | FileCheck %s\n"),
            head + "; CHECK: x\n; CHECK-NEXT: ret void\n; RUN: llc %s | FileCheck %s\n");
}

TEST_F(LintFix, EditsNeitherCodeNorStringsNorPatches) {
  box.write("a.c", "// RUN: cc %s | FileCheck %s\n// CHECK: x\nCHECK (a, 1);\n"
                   "check_next: puts(\"a; CHEKC: b\");\nRUN (\"%s\");\nputs(\"a; CHEKC: b\");\n");
  box.write("b.ll", head + "@s = constant [9 x i8] c\"; CHEK: a\"\n");
  box.write("c.patch", " " + head + "-; CHECK-NXT: x\n+; CHECK-NEXT: x\n");
  box.write("d.test", "RUN: llc %s | FileCheck %s\nCHECK-NXT: x\n");
  EXPECT_THAT(box.irscan({"lint", ".", "--fix"}).out, EndsWith("rerun this test:\n  d.test\n"));
}

TEST_F(LintFix, RenamesNeitherInStringsNorCallsOfOtherTypes) {
  const auto test = [](const std::string& suffix, const std::string& more = "") {
    return "@s = constant [15 x i8] c\"@llvm.ctpop.i16\"\ndefine void @f() {\n"
           "  call i8 @llvm.ctpop." +
           suffix + "(i8 1)\n" + more + "  ret void\n}\n";
  };
  EXPECT_EQ(fixed(test("i16"), suffixes), test("i8"));
  const std::string mixed = test("i16", "  call i16 @llvm.ctpop.i16(i16 1)\n");
  EXPECT_EQ(fixed(mixed, suffixes), mixed);
}

TEST_F(LintFix, WritesNothingOutsideThePaths) {
  box.write("outside/a.ll", head + "; CHECK-NXT: x\n");
  box.shell("mkdir t; ln -s ../outside t/link");
  const RunResult run = box.irscan({"lint", "t", "--fix"});
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.err, HasSubstr("t/link/a.ll: left as it is"));
  EXPECT_THAT(box.irscan({"lint", "t/link", "--fix"}).out, HasSubstr("Fixed 1 finding"));
}

TEST_F(LintFix, GoesOnWithWhatAFixBringsToLight) {
  EXPECT_EQ(fixed("; RUM: llc %s | FileCheck %s --check-prefix=ARM\n; ARM-NXT: x\n"),
            "; RUN: llc %s | FileCheck %s --check-prefix=ARM\n; ARM-NEXT: x\n");
}

TEST_F(LintFix, KeepsEveryOtherByte) {
  EXPECT_EQ(fixed("\xEF\xBB\xBF; CHEKC: \xE9\r\n; RUN: opt %s | FileCheck %s\r\n; CHECK-NXT: b"),
            "\xEF\xBB\xBF; CHECK: \xE9\r\n; RUN: opt %s | FileCheck %s\r\n; CHECK-NEXT: b");
}

TEST_F(LintFix, RenamesAnIntrinsicOnlyWhenAsked) {
  const auto test = [&](const std::string& suffix, const std::string& declaration) {
    return head + "; CHECK: call i8 @llvm.ctpop." + suffix + "(i8 [[X:%.*]])\n" +
           "; CHECK: call i16 @llvm.ctpop.i16(\ndefine i8 @f(i8 %x) {\n" +
           "  %y = call i8 @llvm.ctpop." + suffix + "(i8 %x)\n  ret i8 %y\n}\n" + declaration;
  };
  const std::string wrong = "declare i8 @llvm.ctpop.i16(i8)";
  const std::string right = "declare i8 @llvm.ctpop.i8(i8)";
  EXPECT_EQ(fixed(test("i16", wrong), "--enable all"), test("i16", wrong));
  EXPECT_EQ(fixed(test("i16", wrong), suffixes), test("i8", right));
  EXPECT_EQ(fixed(test("i16", right + '\n' + wrong), suffixes), test("i8", right + '\n'));
}

TEST_F(LintFix, NeverGivesTwoFunctionsOneName) {
  const auto test = [](const std::string& first, const std::string& second) {
    return "define void @f() {\n  call " + first + " 1)\n  call " + second +
           " 1)\n  ret void\n}\n" + "declare " + first + ")\ndeclare " + second + ")\n";
  };
  const std::string swapped = test("i8 @llvm.ctpop.i16(i8", "i16 @llvm.ctpop.i8(i16");
  EXPECT_EQ(fixed(swapped, suffixes), swapped);
  EXPECT_THAT(fixed(test("i8 @llvm.ctpop.i16(i8", "i8 @llvm.ctpop.i32(i8"), suffixes),
              EndsWith("ctpop.i8(i8 1)\n  ret void\n}\ndeclare i8 @llvm.ctpop.i8(i8)\n\n"));
}

TEST_F(LintFix, KeepsModesAndLinksAndListsTheTests) {
  box.write("t/a \"b\".ll", head + "; CHECK-NXT: x\n");
  box.shell("chmod 751 t/a*; ln -s a\\ \\\"b\\\".ll t/link.ll");
  EXPECT_EQ(box.shell("irscan lint t --diff | git apply --check").exit_code, 0);
  EXPECT_EQ(box.irscan({"lint", "t", "--diff"}).exit_code, 1);
  const RunResult run = box.irscan({"lint", "t", "--fix", "--disable=identical-test"});
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.out, EndsWith("rerun this test:\n  t/a \"b\".ll\n"));
  EXPECT_EQ(box.shell("stat -c '%a %F' t/*").out, "751 regular file\n777 symbolic link\n");
  EXPECT_EQ(box.irscan({"lint", "t", "--diff"}).exit_code, 0);
}

TEST_F(LintFix, LeavesAFileThatChangedSinceItWasRead) {
  // One thread lints the files in order. The last holds it up, on a module that LLVM hangs on.
  SKIP_WITHOUT_A_HANG();
  box.write("a.ll", head + "; CHECK-NXT: x\n");
  box.copy_case("hang-scope-cycle.ll");
  box.write("z.ll", "; RUN: opt %s\n; XFAIL: *\n" + box.read("hang-scope-cycle.ll"));
  const RunResult run =
      box.shell("irscan lint a.ll z.ll --fix -j1 --timeout 1 & "
                "while kill -0 $! 2> /dev/null; do echo >> a.ll; sleep 0.02; done; wait $!");
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.err, HasSubstr("a.ll: not fixed: it has changed since it was read"));
  EXPECT_THAT(box.read("a.ll"), HasSubstr("CHECK-NXT"));
}

TEST_F(LintFix, RefusesWhatItCannotDo) {
  box.write("t.ll", "");
  expect_usage_errors(box, {{{"lint", "t.ll", "--fix", "--diff"}, "neither --fix nor --report"},
                            {{"lint", "t.ll", "--fix", "--baseline=b.json"}, "--baseline"},
                            {{"lint", "-", "--fix"}, "not standard input"}});
}

} // namespace
} // namespace irscan::testing
