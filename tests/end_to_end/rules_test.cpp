// irscan rules.
#include "helpers/reports.h"
#include "helpers/usage_errors.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* dominance = "verifier/instruction-does-not-dominate-all-uses";

/// A checkout with three checks, of which its tests trigger one.
class Rules : public ::testing::Test {
protected:
  void SetUp() override {
    box.write("llvm/lib/IR/Verifier.cpp", R"(void Verifier::verifyDominatesUse() {
  Check(ok(),
        "Instruction does not dominate all uses!", &I);
}
void Verifier::visitLoadInst() {
  Check(a, "Never seen");
  Check(b, "Never seen");
}
)");
    const char* const early_use = "define void @f() {\n  %a = add i8 %b, 1\n  %b = add i8 1, 1\n"
                                  "  ret void\n}\n";
    box.write("llvm/test/a.ll", early_use);
    box.write("llvm/test/b.ll", early_use);
    box.write("llvm/test/c.ll", "@g = global ptr @missing\n");
    box.irscan({"llvm/test"});
  }

  Sandbox box;
};

TEST_F(Rules, TakesGlobsAndWritesToAFile) {
  box.irscan({"rules", "llvm/test", "--exclude=b.ll", "--report=json", "-o", "rules.json"});
  EXPECT_THAT(json_each({.out = box.read("rules.json")}, "rules", "hits"), ElementsAre("1", "1"));
}

TEST_F(Rules, ReadsEveryFileOfTheVerifier) {
  box.write("llvm/lib/IR/VerifierAMDGPU.cpp", "void f() {\n  VS.CheckFailed(\"Far\", &I);\n}\n");
  box.write("llvm/lib/IR/VerifierSupport.cpp", "");
  EXPECT_EQ(json_at(box.irscan({"rules", "--report=json"}), "sites/total"), "4");
  EXPECT_THAT(box.irscan({"rules", "--uncovered"}).out, HasSubstr("IR/VerifierAMDGPU.cpp:2: f"));
}

TEST_F(Rules, CountsRulesAndFindsTheSourceByItself) {
  const RunResult result = box.irscan({"rules", "--report=json"});
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_THAT(json_each(result, "rules", "id"),
              ElementsAre(dominance, "parser/use-of-undefined-value"));
  EXPECT_THAT(json_each(result, "rules", "hits"), ElementsAre("2", "1"));
  EXPECT_EQ(json_at(result, "rules/0/sites/0/line"), "2");
  EXPECT_EQ(json_at(result, "rules/0/sites/0/function"), "Verifier::verifyDominatesUse");
  EXPECT_EQ(json_at(result, "source"), "llvm/lib/IR/Verifier.cpp");
  EXPECT_EQ(json_at(result, "sites/total"), "3");
  EXPECT_EQ(json_at(result, "sites/covered"), "1");
}

TEST_F(Rules, ShowsOneRule) {
  const std::string out = box.irscan({"rules", dominance}).out;
  EXPECT_THAT(out, HasSubstr("llvm/test/b.ll:2: %a = add i8 %b, 1\n"));
  EXPECT_THAT(out, HasSubstr("     2   Check(ok(),\n"));
  EXPECT_THAT(box.irscan({"rules", "verifier/never-seen"}).out, HasSubstr("Nothing triggers it"));
}

TEST_F(Rules, ListsUncoveredChecksAndMarksSharedMessages) {
  const std::string out = box.irscan({"rules", "--uncovered"}).out;
  EXPECT_THAT(out, HasSubstr("Verifier.cpp:6: Verifier::visitLoadInst: Never seen (message shared "
                             "with line 7)\n"));
  EXPECT_THAT(out, Not(HasSubstr("dominate all")));
  const RunResult json = box.irscan({"rules", "--uncovered", "--report=json"});
  EXPECT_THAT(json_each(json, "rules/0/sites", "line"), ElementsAre("6", "7"));
}

TEST_F(Rules, ReadsChangedFilesAndNamedPaths) {
  box.write("llvm/test/a.ll", "");
  EXPECT_EQ(json_at(box.irscan({"rules", "llvm/test/a.ll", "--report=json"}), "rules"), "[]");
}

TEST_F(Rules, NamesWhatIsWrong) {
  box.write("other.cpp", "int main() {}");
  expect_usage_errors(box, {{{"rules", "dominate"}, dominance},
                            {{"rules", "--source", "missing.cpp"}, "cannot read missing.cpp"},
                            {{"rules", "--source", "other.cpp"}, "other.cpp has no check in it"},
                            {{"rules", "--no-index"}, "no index"},
                            {{"rules", "-", "--uncovered"}, "needs the verifier's source"}});
}

} // namespace
} // namespace irscan::testing
