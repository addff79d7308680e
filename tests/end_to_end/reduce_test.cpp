// irscan reduce.
#include "helpers/modules.h"
#include "helpers/reports.h"
#include "helpers/run_line.h"
#include "helpers/usage_errors.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>
#include <random>
#include <thread>

namespace irscan::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Reduce : public ::testing::Test, public Sandbox {
protected:
  /// A loop with numbered values, in which `fault` follows the phi.
  static std::string function(const std::string& name, const std::string& fault = {}) {
    return fmt::format(R"(define internal i32 @{}(i32 %0, ptr noundef %1) #0 {{
  %3 = load i32, ptr %1, align 4
  br label %4
4:
  %5 = phi i32 [ %3, %2 ], [ %7, %6 ]
  {}
  switch i32 %5, label %6 [
    i32 1, label %8
  ]
6:
  %7 = call i32 @helper(i32 %5, ptr @table)
  br label %4
8:
  ret i32 %5
}}
)",
                       name, fault);
  }

  static std::string module_with(const std::string& functions) {
    std::string text = "%pair = type { i32, ptr }\n@table = global %pair { i32 1, ptr @f0 }\n";
    for (int number = 0; number < 20; ++number)
      text += function(fmt::format("f{}", number)) + (number == 10 ? functions : "");
    return text + "declare i32 @helper(i32, ptr)\nattributes #0 = { nounwind }\n";
  }

  std::string reduce(Words arguments) const {
    arguments.insert(arguments.begin(), {"reduce", "-o", "out.ll"});
    const RunResult result = irscan(arguments);
    EXPECT_EQ(result.exit_code, 0) << result.err;
    expect_run_line_to_pass(*this, "out.ll");
    return read("out.ll");
  }

  const std::string own_operand = "%again = add nsw i32 %again, %5";
  const std::string odd_size = "store atomic i24 0, ptr %1 monotonic, align 4";
};

TEST_F(Reduce, KeepsOnlyTheFaultAndItsNames) {
  write("a.ll", module_with(function("broken", own_operand)));
  EXPECT_EQ(reduce({"a.ll"}), R"(; RUN: not llvm-as -disable-output %s 2>&1 | FileCheck %s
; CHECK: Only PHI nodes may reference their own value!

define void @broken() {
  %again = add i32 %again, 0
  ret void
}
)");
}

TEST_F(Reduce, KeepsTheWordsOfARuleThatHasSeveral) {
  // Without its result, the function would have a misplaced `noundef` instead.
  write("a.ll", "define noundef i32 @f(i32 nonnull %x) {\n  ret i32 %x\n}\n");
  EXPECT_THAT(reduce({"a.ll"}), AllOf(HasSubstr("(i32 nonnull"), Not(HasSubstr("noundef"))));
}

TEST_F(Reduce, GivesTheSameForBitcodeAnArchiveAndCrLf) {
  const std::string text = module_with(function("broken", odd_size));
  write("a.ll", text);
  const std::string expected = reduce({"a.ll"});
  assemble("a.bc", text);
  assemble("good.bc", valid_module());
  shell("ar rc a.a good.bc a.bc && sed 's/$/\\r/' a.ll | head -c -2 > crlf.ll");
  for (const char* name : {"a.bc", "a.a", "crlf.ll"})
    EXPECT_EQ(reduce({name}), expected) << name;
  EXPECT_EQ(irscan({"reduce", "-"}, text).out, expected);
}

TEST_F(Reduce, TakesTheErrorOfARuleOrALine) {
  const std::string text = module_with(function("one", own_operand) + function("two", odd_size) +
                                       function("three", own_operand));
  write("a.ll", text);
  EXPECT_THAT(reduce({"a.ll"}), HasSubstr("@one"));
  EXPECT_THAT(
      reduce({"a.ll", "--rule", "atomic-memory-access-operand-must-have-a-power-of-two-size"}),
      AllOf(HasSubstr("@two"), Not(HasSubstr("%again"))));
  const auto line = 1 + std::ranges::count(text.substr(0, text.rfind("%again")), '\n');
  EXPECT_THAT(reduce({fmt::format("a.ll:{}:3", line)}), HasSubstr("@three"));
}

TEST_F(Reduce, TakesADumpOfALog) {
  write("log.txt", "; *** IR Dump After APass on f ***\n" + valid_module() +
                       "; *** IR Dump After BPass on f ***\n" + invalid_module("f") +
                       "; *** IR Dump After BPass on g ***\n" + invalid_module("g"));
  EXPECT_THAT(reduce({"log.txt"}), HasSubstr("@f()"));
  EXPECT_THAT(reduce({"log.txt:12"}), HasSubstr("@g()"));
}

TEST_F(Reduce, KeepsAPhiThatLacksAnEntry) {
  std::string broken = function("broken");
  broken.replace(broken.find(", [ %7, %6 ]"), strlen(", [ %7, %6 ]"), "");
  write("a.ll", module_with(broken));
  const std::string reduced = reduce({"a.ll"});
  EXPECT_THAT(reduced, HasSubstr("one entry for each predecessor"));
  EXPECT_LE(std::ranges::count(reduced, '\n'), 14) << reduced;
}

TEST_F(Reduce, FollowsAFaultDeepIntoDebugInfo) {
  std::string text = R"(@g = global i8 0, !dbg !0
!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!4}
!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "g", scope: !2, file: !3, type: !10, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C99, file: !3, globals: !{!0})
!3 = !DIFile(filename: "a.c", directory: "")
!4 = !{i32 2, !"Debug Info Version", i32 3}
)";
  for (int node = 10; node < 100; ++node)
    text +=
        fmt::format("!{0} = !DIDerivedType(tag: DW_TAG_typedef, name: \"t{0}\", baseType: !{1})\n",
                    node, node < 99 ? node + 1 : 3);
  write("a.ll", text);
  const std::string reduced = reduce({"a.ll"});
  EXPECT_THAT(reduced, HasSubstr("; RUN: llvm-as")); // LLVM still only drops the debug info
  EXPECT_THAT(reduced, HasSubstr("invalid base type"));
  EXPECT_LE(std::ranges::count(reduced, '\n'), 16) << reduced;
}

TEST_F(Reduce, DropsASummary) {
  write("a.ll", module_with(function("broken", own_operand)) +
                    "^0 = module: (path: \"\", hash: (0, 0, 0, 0, 0))\n^1 = gv: (name: \"f3\")\n^2 "
                    "= blockcount: 0\n");
  EXPECT_THAT(reduce({"a.ll"}), Not(HasSubstr("^")));
}

TEST_F(Reduce, KeepsAParseError) {
  write("a.ll", module_with(function("broken", "%sum = add i32 %nowhere, 1")));
  EXPECT_THAT(reduce({"a.ll"}), AllOf(HasSubstr("'%nowhere'"), Not(HasSubstr("@f0"))));
}

TEST_F(Reduce, EndsOnAnInvokeThatIsCutOff) {
  write("a.ll", "declare i32 @v()\ndefine i32 @f() {\n  %r = invoke i32 @v()\n");
  EXPECT_THAT(reduce({"a.ll"}), Not(HasSubstr("unreachable")));
}

TEST_F(Reduce, DropsCommentsWithinAStatement) {
  write("a.ll", "define void @f() {\n  %a = add i8 %a,\n; CHECK: nonsense\n 1\n  ret void\n}\n");
  EXPECT_THAT(reduce({"a.ll"}), Not(HasSubstr("nonsense")));
}

// The judge is the RUN line, which `reduce` runs with LLVM's own tools.
TEST_F(Reduce, KeepsTheFailureOfRandomlyDamagedModules) {
  std::mt19937 random(1);
  const std::string whole = module_with("");
  int failing = 0;
  for (int round = 0; round < 12; ++round) {
    std::string text = whole;
    text.erase(random() % text.size(), 1 + random() % 30);
    write("a.ll", text);
    if (irscan({"a.ll"}).exit_code == 1 && ++failing)
      reduce({"a.ll"});
  }
  EXPECT_GT(failing, 6);
}

TEST_F(Reduce, GivesTheBestSoFarWhenInterrupted) {
  SKIP_WITHOUT_A_HANG();
  copy_case("hang-scope-cycle.ll");
  Process running = start_irscan({"reduce", "hang-scope-cycle.ll", "--timeout", "1"});
  for (int waits = 0; waits < 6000 && running.printed().find("reducing") == std::string::npos;
       ++waits)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  kill(running.id(), SIGINT);
  const RunResult result = running.wait();
  EXPECT_EQ(result.exit_code, 130);
  EXPECT_THAT(result.out, AllOf(HasSubstr("; RUN: "), HasSubstr("!DILexicalBlock")));
}

TEST_F(Reduce, IsSuggestedForALargeModule) {
  write("a.ll", invalid_module());
  EXPECT_THAT(irscan({"a.ll"}).out, Not(HasSubstr("irscan reduce")));
  write("a b.ll", invalid_module() + std::string(200'000, '\n'));
  EXPECT_THAT(irscan({"a b.ll"}).out, HasSubstr("reduce: irscan reduce 'a b.ll'\n"));
  EXPECT_THAT(irscan({"a b.ll", "--ignore-run-lines"}).out,
              HasSubstr("'a b.ll' --ignore-run-lines\n"));
}

TEST_F(Reduce, SaysWhyThereIsNothingToReduce) {
  write("good.ll", valid_module());
  write("bad.ll", invalid_module());
  write("notes.txt", "hello\n");
  write("bom.ll", "\xEF\xBB\xBF" + module_with(""));
  write("cut.bc", "BC\xC0\xDE");
  expect_usage_errors(*this, {{{"reduce", "good.ll"}, "good.ll: it does not fail"},
                              {{"reduce", "bad.ll", "--rule", "x"}, "only-phi-nodes"},
                              {{"reduce", "bad.ll", "-o", "bad.ll"}, "the file to reduce"},
                              {{"reduce", "notes.txt"}, "holds no module"},
                              {{"reduce", "bom.ll"}, "byte-order mark"},
                              {{"reduce", "cut.bc"}, "no text to reduce"},
                              {{"reduce", "gone.ll"}, "gone.ll"},
                              {{"reduce", "."}, "folder"},
                              {{"reduce"}, "FILE"}});
}

} // namespace
} // namespace irscan::testing
