// Input past a stated limit is refused, and nesting does no harm, with little memory and CPU time.
#include "helpers/modules.h"
#include "helpers/reports.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class UnderACap : public ::testing::Test, public Sandbox {
protected:
  /// The cap on CPU time is there to end a runaway, not to measure.
  RunResult capped(const std::string& line) const {
#ifdef IRSCAN_SANITIZED
    return shell(line); // a sanitizer reserves terabytes of address space
#else
    return shell("ulimit -v 1000000 -t 20; " + line + " -j2");
#endif
  }
  void expect_refusal(const std::string& line, const std::string& message) const {
    const RunResult result = capped(line);
    EXPECT_THAT(result.err, HasSubstr(message)) << line.substr(0, 60);
    EXPECT_EQ(result.exit_code, 2) << line.substr(0, 60);
  }
  static std::string times(size_t count, std::string_view piece) {
    std::string text;
    while (count-- > 0)
      text += piece;
    return text;
  }
};

TEST_F(UnderACap, AFilePastTheSizeLimitIsRefusedUnread) {
  write("small.ll", valid_module());
  ASSERT_EQ(shell("truncate -s 2G huge.ll huge.txt").exit_code, 0);
  for (const std::string command :
       {"search define huge.ll", "xref f huge.ll", "match --like huge.ll small.ll"})
    expect_refusal("irscan " + command, "huge.ll: larger than the limit of 1073741824 bytes");
  EXPECT_THAT(capped("irscan lint huge.ll").err, HasSubstr("huge.ll: larger than --max-size"));

  const RunResult result = capped("irscan . --report=json");
  EXPECT_THAT(json_each(result, "modules", "verdict"), ElementsAre("too-large", "valid"));
  EXPECT_THAT(json_each(result, "skipped", "reason"), ElementsAre("larger than --max-size"));
  EXPECT_EQ(json_at(capped("irscan small.ll --max-size 10 --report=json"), "modules/0/verdict"),
            "too-large");
}

TEST_F(UnderACap, EndlessInputIsRefused) {
  expect_refusal("yes | irscan - --max-size 1M", "longer than the limit of 1048576 bytes");
}

TEST_F(UnderACap, AQueryOrPatternPastItsLimitsIsRefused) {
  write("a.ll", valid_module());
  for (const auto& [query, message] : std::vector<std::pair<std::string, std::string>>{
           {times(100'000, "a"), "at most 16384 bytes"},
           {times(257, "a "), "at most 256 atoms"},
           {times(8000, "(") + "a", "nest at most 64 deep"},
           {times(4000, "NOT ") + "a", "nest at most 64 deep"},
           {"/((((a{100}){100}){100}){100})/", "bad regular expression"}})
    expect_refusal("irscan search '" + query + "' a.ll", message);
  EXPECT_EQ(capped("irscan search '" + times(256, "ret ") + "' a.ll").exit_code, 0);
  expect_refusal("irscan match '" + times(4000, "add(") + "' a.ll", "nest at most 64 deep");
  expect_refusal("irscan match " + times(100'000, "a") + " a.ll", "384 bytes");
}

TEST_F(UnderACap, ALongChainIsVerifiedAndADeepNestIsFatal) {
  std::string chain = "!n = !{!0}\n";
  for (int node = 0; node < 50'000; ++node)
    chain += "!" + std::to_string(node) + " = !{!" + std::to_string(node + 1) + "}\n";
  write("chain.ll", chain + "!50000 = !{}\n");
  write("nest.ll", "@g = global " + std::string(8'000'000, '{'));
#ifndef IRSCAN_SANITIZED
  // The cap leaves a smaller stack, so an overflow may then be the cap's fault.
  EXPECT_THAT(json_each(capped("irscan . --report=json"), "modules", "verdict"),
              ElementsAre("valid", "too-large"));
#endif
  const RunResult result = irscan({".", "--report=json"});
  EXPECT_THAT(json_each(result, "modules", "verdict"), ElementsAre("valid", "fatal"));
  EXPECT_THAT(json_at(result, "modules/1/diagnostics/0/message"), HasSubstr("stack overflow"));
}

/// These are read outside the workers, where a stack overflow would end the run.
TEST_F(UnderACap, NestingInWhatIrscanItselfReadsDoesNoHarm) {
  constexpr size_t depth = 50'000;
  write("t/type.ll", "define void @f() {\n  %a = alloca " + times(depth, "<1 x "));
  write("t/call.ll", "define void @f() {\n  call void @a" + times(depth, "("));
  write("t/blocks.c", "void a()" + times(depth, "{"));
  write("t/template.cpp", times(depth, "a<"));
  write("t/subshell.ll", "; RUN: " + times(depth, "( ") + "opt %s\n");
  write("t/condition.ll", "; RUN: " + times(depth, "%if a %{") + "opt %s\n");
  write("t/passes.ll", "; RUN: opt %s -passes=" + times(depth, "a(") + "\n");
  write("t/check.ll", "; RUN: not opt %s 2>&1 | FileCheck %s\n; CHECK: {{" + times(depth, "(") +
                          "}}\n" + invalid_module());
  EXPECT_EQ(json_at(capped("irscan t --report=json"), "summary/files"), "8");
  for (const std::string command :
       {"lint t", "search 'defs:a OR operand:a OR type:i8' t", "match 'ret(_)' t", "top op"})
    EXPECT_LE(capped("irscan " + command).exit_code, 1) << command;
}

} // namespace
} // namespace irscan::testing
