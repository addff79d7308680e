// The lines that the comments in rules/lint/ give as examples, each with what is made of it.
#include "rules/lint/dead_checks.h"
#include "rules/lint/run_lines.h"
#include "support/text.h"

#include <gtest/gtest.h>

namespace irscan {
namespace {

constexpr std::string_view check_and_arm =
    "; RUN: llc %s | FileCheck %s --check-prefixes=CHECK,ARM\n";

/// The rules that `lines` break, without "lint/", in a test that enables CHECK and ARM.
std::string rules_broken_by(std::string_view lines, bool is_ir = true) {
  const std::string text = std::string(check_and_arm) + std::string(lines);
  const TestScript script(text);
  const std::vector<std::string> prefixes = check_prefixes(script);
  const Comments comments = read_comments(text, script, prefixes, is_ir);
  std::vector<Finding> findings;
  find_dead_run_lines(comments, findings);
  find_dead_checks(comments, script, prefixes, findings);
  std::string rules;
  for (const Finding& finding : findings)
    append_item(rules, " ", text_of(finding.rule).id.substr(5));
  return rules;
}

void expect_rules(std::string_view rules, std::initializer_list<std::string_view> examples) {
  for (const std::string_view lines : examples)
    EXPECT_EQ(rules_broken_by(lines), rules) << lines;
}

TEST(DeadChecks, FindsFaultsAfterAnEnabledDirective) {
  expect_rules("misspelt-directive",
               {"; CHECK{literal}: ret", "; CHECK NEXT: ret", "; CHECK.NEXT: ret", "; CHECK : ret",
                "; CHECK-NEXT ret void", "; CHECK-EMPTY", "; ARM: push\n; ARM mov r0, r1"});
  expect_rules("",
               {"; CHECK", "; CHECK that it folds", "; CHECK. Then ret", "; CHECK - all targets",
                "; ARM mov r0, r1", "; ARM: push\n; ARM, THUMB", "; ARM: push\n; ARM (v7, v8)"});
  EXPECT_EQ(rules_broken_by("ARM: push\nARM r0, r1", false), "");
}

TEST(DeadChecks, TellsTyposFromOtherPrefixes) {
  expect_rules("misspelt-directive",
               {"; CHECk-NEXT: ret", "; CHECK-NXT: ret", "; CHECK_NEXT: ret", "; CHECKNEXT: ret",
                "; CHECK-HOT: ret", "; CHECk-: ret", "; CHEKC:", "; arm-NEXT:", "; Check: ret"});
  expect_rules("unused-prefix",
               {"; ARMHOT: ret", "; CHECK-HOT: a1\n; CHECK-HOT-NEXT: ret", "; ARC: ret",
                "; CHECK2: ret", "; CHECKS: 1\n; CHECKS: 2\n; CHECKS: 3\n; CHECKS: 4"});
  expect_rules("", {"## Check: x", "; Check:", "; Check: it must fold"});
  EXPECT_EQ(rules_broken_by("check: nop", false), "");
}

TEST(DeadChecks, TellsUnusedPrefixesFromOrdinaryComments) {
  expect_rules("unused-prefix", {"; CHECK-MIPS: jr", "; MIPS-NEXT: jr", "; MIPS: jr $ra"});
  expect_rules("", {"; MIPS:", "ret void ; EAX: result", "## MIPS: big endian", "; EDX:EAX",
                    "; A: 1", "; 10: 1", "; Result: 1", "; NOTE: generated", "; PR1234: crash",
                    "; MIPS: big endian.", "; MIPS: this one fails", "; S1: A[i] += 2;",
                    "; RUM: llc", "; BUILD: clang %s -S", "; DATA: 1\n; RUN: make-profile %s",
                    "; STDIN: x\n; RUN: sed -n 's/^STDIN: //p' %s"});
  EXPECT_EQ(rules_broken_by("LOOP: jr $ra", false), "");
}

TEST(DeadChecks, KnowsChecksThatWereSwitchedOff) {
  expect_rules("disabled-check",
               {"; XCHECK: ret", "; CHECKx: ret", "; NO-CHECK: ret", "; FIXME-CHECK-NEXT: ret"});
  expect_rules("disabled-run disabled-check",
               {"; XUN: llc %s | FileCheck %s --check-prefix=MIPS\n; MIPS: jr"});
}

TEST(DeadRunLines, TellsTyposFromCommandsThatWereSwitchedOff) {
  expect_rules("misspelt-run",
               {"; RUM: llc %s", "; RUNN: llc %s -O2", "; RUN llc %s", "; END.\n; RUN: llc %s"});
  expect_rules("disabled-run", {"; XUN: llc %s", "; R_UN: llc %s", "; UN: llc %s", "; RUN2: llc %s",
                                "; RUN-TODO: llc %s -O2", "; FIXME: crashes\n\n\n; RUM: llc %s"});
  expect_rules("disabled-run disabled-run", {"; XUN: llc %s\n; RUM: llc %s"});
  expect_rules("", {"; Run: twice", "; Run opt on %s", "; RUN this with %s"});
  expect_rules("unused-prefix", {"; FUNC: call @f(ptr %s)"});
}

} // namespace
} // namespace irscan
