// Reports that released versions wrote must stay usable as baselines. The files of tests/stored/
// are never written again: a new schema gets a folder of its own.
#include "helpers/reports.h"
#include "helpers/usage_errors.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class StoredReports : public ::testing::Test {
protected:
  StoredReports() { box.shell("cp -R '" + source_path("tests/stored/schema-1") + "'/. ."); }

  RunResult against(const std::string& baseline, Words arguments) const {
    arguments.insert(arguments.end(), {"--no-index", "--report=json", "--baseline", baseline});
    return box.irscan(arguments);
  }

  Sandbox box;
};

TEST_F(StoredReports, AScanKnowsItsModulesPartsAndVariants) {
  SKIP_BEFORE_LLVM(21, "the check that a stored module fails");
  const RunResult same = against("scan.json", {"tree"});
  EXPECT_EQ(json_at(same, "summary/statuses/unexpected"), "5");
  EXPECT_EQ(json_at(same, "baseline"), R"({"changed":[],"fixed":[],"new":[]})");
  EXPECT_EQ(same.exit_code, 0);

  box.shell("mv tree moved && : > moved/plain.ll");
  const RunResult moved = against("scan.json", {"moved"});
  EXPECT_THAT(json_each(moved, "baseline/fixed", "path"), ElementsAre("moved/plain.ll"));
  EXPECT_EQ(moved.exit_code, 0);
}

// A finding is known by its message, so this fails if one is reworded.
TEST_F(StoredReports, ALintKnowsAFindingOfEveryRule) {
  SKIP_BEFORE_LLVM(21, "captures(none), which a stored finding rests on");
  const RunResult same = against("lint.json", {"lint", "tree", "--enable=all"});
  EXPECT_THAT(json_each(same, "findings", "rule"), ::testing::Not(IsEmpty()));
  EXPECT_EQ(json_at(same, "baseline"), R"({"changed":[],"fixed":[],"new":[]})");
}

TEST_F(StoredReports, ABenchIsCompared) {
  SKIP_WITHOUT_TUNED_ENGINE();
  const RunResult result = against("bench.json", {"bench", "--filter=gcroot", "--repetitions=9"});
  EXPECT_EQ(json_at(result, "baseline/compared"), "1");
}

TEST_F(StoredReports, OneOfANewerSchemaIsRefused) {
  box.shell(R"(sed -i 's/"schema": 1/"schema": 2/' *.json)");
  const std::string cause = ".json as a baseline: irscan 0.1.0 wrote it with schema 2";
  expect_usage_errors(box, {{{"tree", "--baseline=scan.json"}, "scan" + cause},
                            {{"lint", "tree", "--baseline=lint.json"}, "lint" + cause},
                            {{"bench", "--baseline=bench.json"}, "bench" + cause}});
}

TEST_F(StoredReports, MembersOfALaterReleaseArePassedOver) {
  box.shell(R"(sed -i 's/{"path"/{"later": [1], "path"/; s/"schema"/"more": {}, &/' scan.json)");
  EXPECT_THAT(box.read("scan.json"), HasSubstr("later"));
  EXPECT_EQ(against("scan.json", {"tree"}).exit_code, 0);
}

} // namespace
} // namespace irscan::testing
