// Several --llvm at once, in a scan and in a benchmark.
#include "helpers/modules.h"
#include "helpers/own_llvm.h"
#include "helpers/reports.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class SeveralLlvms : public WithOwnLlvm {
protected:
  void SetUp() override {
    WithOwnLlvm::SetUp();
    if (IsSkipped())
      return;
    build_llvm("new", R"(if (has("old")) return reject("Too old"))");
    write("t/a.ll", valid_module("old"));
    write("t/b.ll", valid_module("old"));
    write("t/c.ll", valid_module());
  }

  RunResult compare(const Words& more = {}) const {
    Words words = {"t", "--llvm", "builtin", "--llvm", "new"};
    words.insert(words.end(), more.begin(), more.end());
    return irscan(words);
  }
};

TEST_F(SeveralLlvms, TheTextGroupsDisagreementsByCause) {
  write("t/d.ll", invalid_module());
  const RunResult result = compare();
  EXPECT_THAT(
      result.out,
      AllOf(HasSubstr("== valid with builtin; verifier/too-old with new: 2 modules\nt/a.ll"),
            HasSubstr("== verifier/only-phi-nodes-may-reference-their-own-value: 1 module"),
            HasSubstr("They disagree on 2 modules.\n3 unexpected results.")));
}

TEST_F(SeveralLlvms, EveryFormatFailsIfOnlyTheSecondDoes) {
  const RunResult json = compare({"--report=json"});
  EXPECT_EQ(json.exit_code, 1);
  EXPECT_THAT(json_each(json, "modules", "status"), ElementsAre("ok", "ok", "ok"));
  EXPECT_THAT(json_each(json, "modules", "others/0/status"),
              ElementsAre("unexpected", "unexpected", "ok"));
  EXPECT_EQ(json_at(json, "modules/0/others/0/diagnostics/0/message"), "Too old");
  EXPECT_THAT(json_at(json, "modules/0/others/0/llvm"), ::testing::StartsWith(newest));
  EXPECT_EQ(json_at(json, "summary/others/0/statuses/unexpected"), "2");
  EXPECT_THAT(json_each(compare({"--report=sarif"}), "runs/0/results", "ruleId"),
              ElementsAre("verifier/too-old", "verifier/too-old"));
  EXPECT_THAT(compare({"--report=junit"}).out, HasSubstr("failures=\"2\""));
}

TEST_F(SeveralLlvms, EachIsHeldToItsOwnPartOfABaseline) {
  irscan({"t", "--report=json", "-o", "one.json"});
  compare({"--report=json", "-o", "both.json"});
  EXPECT_EQ(compare({"--baseline", "one.json"}).exit_code, 1);
  EXPECT_EQ(compare({"--baseline", "both.json"}).exit_code, 0);
  EXPECT_EQ(
      irscan({"t", "--llvm", "new", "--llvm", "builtin", "--baseline", "both.json"}).exit_code, 0);
  write("t/c.ll", valid_module("old"));
  const RunResult result = compare({"--baseline", "both.json"});
  EXPECT_THAT(result.out, AllOf(HasSubstr("t/c.ll"), Not(HasSubstr("t/a.ll")), HasSubstr("1 new")));
  EXPECT_EQ(result.exit_code, 1);
}

TEST_F(SeveralLlvms, AFailureWithOneDoesNotExcuseANewOneWithAnother) {
  irscan({"t", "--llvm", "new", "--llvm", "builtin", "--report=json", "-o", "both.json"});
  write("t/a.ll", invalid_module("old"));
  EXPECT_EQ(irscan({"t", "--baseline", "both.json"}).exit_code, 1);
}

TEST_F(SeveralLlvms, AFileThatOnlyTheFirstHasSeenMayBeUnreadable) {
  shell("sleep 0.1; irscan t");
  const RunResult result = shell("ASAN_OPTIONS=detect_leaks=0 strace -f -o /dev/null -P "
                                 "$PWD/t/c.ll -e inject=openat:error=EIO "
                                 "irscan t --llvm builtin --llvm new");
  EXPECT_THAT(result.err, HasSubstr("t/c.ll: unreadable"));
  EXPECT_EQ(result.exit_code, 2);
}

TEST_F(SeveralLlvms, BenchFailsIfTheSecondCrashes) {
  build_llvm("broken", R"(if (has("f0")) abort())");
  const RunResult result = irscan({"bench", "--llvm", newest, "--llvm", "broken", "--filter",
                                   "growth/(functions|alias-chain)/128", "--repetitions", "1"});
  EXPECT_THAT(result.err, HasSubstr("with --llvm broken, LLVM crashed"));
  EXPECT_THAT(result.out, HasSubstr("1 benchmark timed in turns"));
  EXPECT_EQ(result.exit_code, 2);
}

TEST_F(SeveralLlvms, EachHasItsOwnStatusesAcrossFiles) {
  write("t/user.test", "RUN: not opt %S/a.ll\n");
  EXPECT_THAT(json_each(compare({"--report=json"}), "modules", "others/0/status"),
              ElementsAre("expected", "unexpected", "ok"));
}

TEST_F(SeveralLlvms, BenchTimesBothInTurns) {
  const RunResult result = irscan({"bench", "--llvm", newest, "--llvm", "new", "--filter",
                                   "growth/functions/128", "--repetitions", "2", "--report=json"});
  EXPECT_EQ(json_at(result, "others/0/which"), "new");
  EXPECT_EQ(json_at(result, "others/0/compared"), "1");
  EXPECT_GT(std::stod(json_at(result, "benchmarks/0/other_time")), 0);
}

} // namespace
} // namespace irscan::testing
