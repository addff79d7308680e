#include "index/lex/lit/checks.h"
#include "index/lex/lit/script.h"
#include "support/text.h"

#include <gmock/gmock.h>

#include <random>

namespace irscan {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

/// Each command as "LINE: tool [argument] [argument]".
std::vector<std::string> commands_of(std::string_view text) {
  const TestScript script(text);
  std::vector<std::string> described;
  for (const ShellCommand& command : script.commands) {
    std::string words = std::to_string(command.line) + ": " + std::string(command.tool);
    for (const std::string_view argument : command.arguments)
      words += " [" + std::string(argument) + "]";
    described.push_back(words);
  }
  return described;
}

TEST(LitScript, JoinsContinuationLinesWhateverTheLineEnds) {
  EXPECT_THAT(
      commands_of("\n; RUN: opt \\\r\n; RUN: -S %s \\  \r\n; RUN: | FileCheck %s\n# RUN: llc"),
      ElementsAre("2: opt [-S] [%s]", "2: FileCheck [%s]", "5: llc"));
}

TEST(LitScript, TakesAKeywordAnywhereAndStopsAtEnd) {
  EXPECT_THAT(
      commands_of("; NORUN: a\n; XFAIL: RUN: b\n; END. not yet\n; RUN: c\n; END.\n; RUN: d"),
      ElementsAre("1: a", "4: c"));
}

TEST(LitScript, RemovesQuotesAsTheShellDoes) {
  EXPECT_THAT(commands_of(R"(RUN: sed 's/a|b/\1/' "x \"y\" \n" a\ b -p='c;d'e '' 'open)"),
              ElementsAre(R"(1: sed [s/a|b/\1/] [x "y" \n] [a b] [-p=c;de] [] [open])"));
}

TEST(LitScript, ReadsRedirectionsAndWrappers) {
  const TestScript script("RUN: env A=1 not --crash /bin/llc<%s 2>&1 >/dev/null|cat>>%t 2> %t.e\n"
                          "RUN: a | b || true; c >%t 2>&1");
  ASSERT_EQ(script.commands.size(), 6U);
  const auto& commands = script.commands;
  EXPECT_EQ(commands[0].tool, "llc");
  EXPECT_EQ(commands[0].input, "%s");
  EXPECT_TRUE(commands[0].must_fail && commands[0].must_crash && commands[0].merges_errors);
  EXPECT_TRUE(commands[1].is_piped && commands[1].appends && !commands[1].may_fail);
  EXPECT_EQ(commands[1].error_output, "%t.e");
  EXPECT_TRUE(commands[2].may_fail && commands[3].may_fail && !commands[5].may_fail);
  EXPECT_EQ(commands[5].error_output, "%t");
}

TEST(LitScript, ExpandsDefinitionsWhereTheyAreUsed) {
  EXPECT_THAT(commands_of("DEFINE: %{x} =\nDEFINE: %{run} = opt \\\nDEFINE: %{x} %p/a.ll 5%%\n"
                          "RUN: %{run}\nREDEFINE: %{x} = -O2\nRUN: %{run}"),
              ElementsAre("4: opt [%S/a.ll] [5%]", "6: opt [-O2] [%S/a.ll] [5%]"));
}

TEST(LitScript, ReadsEveryBranchOfAnIf) {
  EXPECT_THAT(commands_of("RUN: %if x %{ a %if y %{ 1 %} %} %else %{ b %}"),
              ElementsAre("1: a [1]", "1: b", "1: a"));
}

TEST(LitScript, RefusesDefinitionsThatExplode) {
  std::string text = "DEFINE: %{a0} = x\n";
  for (int i = 1; i < 30; ++i) {
    const std::string last = "%{a" + std::to_string(i - 1) + "}";
    text += "DEFINE: %{a" + std::to_string(i) + "} = ";
    text.append(last).append(last).append(last).append("\n");
  }
  EXPECT_EQ(TestScript(text + "RUN: %{a29}").oversized_line, 31U);
  EXPECT_EQ(TestScript("DEFINE: %{a} = %{a}\nRUN: %{a}").oversized_line, 2U);
}

TEST(LitScript, FindsKeywordsAtEveryOffset) {
  for (size_t padding = 0; padding < 70; ++padding)
    for (const char* keyword : {"RUN:", "XFAIL:", "REQUIRES:", "UNSUPPORTED:", "REDEFINE:"}) {
      const std::string text = std::string(padding, ':') + keyword + std::string(40, ' ');
      const std::vector<LitLine> lines = find_lit_lines(text);
      ASSERT_EQ(lines.size(), 1U) << text;
      EXPECT_EQ(lines[0].offset, padding);
    }
}

TEST(LitText, SearchesAsTheStandardLibraryDoes) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must recur
  const auto letters = [&](size_t count) {
    std::string text(count, 'a');
    for (char& c : text)
      c = "aaab\n"[random() % 5];
    return text;
  };
  for (int round = 0; round < 2000; ++round) {
    const std::string text = letters(random() % 300);
    const std::string needle = letters(random() % 9);
    const size_t from = random() % 100;
    ASSERT_EQ(find_text(text, needle, from), text.find(needle, from));
  }
}

TEST(LitChecks, GathersPrefixes) {
  EXPECT_THAT(check_prefixes(TestScript("RUN: a | FileCheck --check-prefixes=B,A -check-prefix C\n"
                                        "RUN: FileCheck %s")),
              ElementsAre("A", "B", "C", "CHECK"));
  EXPECT_THAT(check_prefixes(TestScript("RUN: opt %s")), IsEmpty());
}

TEST(LitChecks, RecognisesDirectives) {
  const std::vector<std::string> prefixes = {"A-NOT", "CHECK"};
  const auto directive = find_check_directive("x: y ; CHECK-COUNT-3{LITERAL}: a: b \r", prefixes);
  ASSERT_TRUE(directive);
  EXPECT_EQ(directive->kind, CheckKind::count);
  EXPECT_TRUE(directive->is_literal);
  EXPECT_EQ(directive->pattern, "a: b");
  EXPECT_EQ(find_check_directive("; A-NOT: x", prefixes)->kind, CheckKind::plain);
  for (const char* line : {"; XCHECK: a", "; CHECK-NXT: a", "; COM: CHECK: a", "; CHECK a"})
    EXPECT_FALSE(find_check_directive(line, prefixes)) << line;
}

} // namespace
} // namespace irscan
