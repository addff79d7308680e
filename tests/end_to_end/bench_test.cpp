// irscan bench. Nothing here depends on how long anything takes.
#include "helpers/reports.h"
#include "helpers/usage_errors.h"
#include "scanner/bench/builtins.h"
#include "scanner/bench/shapes.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

RunResult bench_once(const Sandbox& box, Words arguments, std::string_view input = {}) {
  arguments.insert(arguments.begin(), {"bench", "--repetitions=1", "--report=json"});
  return box.irscan(arguments, input);
}

TEST(Bench, EachBuiltinIsValidAndItsTwinTripsItsRule) {
  const Sandbox box;
  for (const Builtin& builtin : builtins()) {
    const Words scan = {"-", "--no-index", "--report=json"};
    EXPECT_EQ(json_at(box.irscan(scan, builtin.valid_module()), "modules/0/diagnostics"), "[]")
        << builtin.intrinsic;
    const RunResult twin = box.irscan(scan, builtin.broken_module());
    EXPECT_THAT(json_at(twin, "modules/0/diagnostics/0/rule"), HasSubstr("verifier/"))
        << builtin.intrinsic;
    EXPECT_THAT(json_at(twin, "modules/0/diagnostics/0/message"),
                HasSubstr(std::string(builtin.message)))
        << builtin.intrinsic;
  }
}

TEST(Bench, TheEngineForAnyLlvmTimesEveryShape) {
  const RunResult result =
      Sandbox().shell("IRSCAN_ENGINE=any irscan bench --repetitions=1 --report=json");
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_THAT(result.err, Not(HasSubstr("is not timed")));
  EXPECT_EQ(json_each(result, "growth", "exponent").size(), shapes().size());
}

TEST(Bench, WithoutATreeEveryBuiltinAndShapeIsTimed) {
  SKIP_WITHOUT_TUNED_ENGINE();
  const RunResult result = bench_once(Sandbox(), {});
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_EQ(result.err, "");
  const Words names = json_each(result, "benchmarks", "name");
  EXPECT_EQ(names.size(), builtins().size() + 4 * shapes().size());
  EXPECT_THAT(names, IsSupersetOf({"builtin/localescape", "growth/alias-chain/512"}));
  EXPECT_EQ(json_each(result, "benchmarks", "cpu_time"),
            json_each(result, "benchmarks", "real_time"));
  EXPECT_EQ(json_each(result, "growth", "exponent").size(), shapes().size());
}

constexpr std::string_view awkward_constructs = R"(
  declare void @g()
  @alias = alias void (i1), ptr @f
  define void @f(i1 %c) personality ptr @g {
    entry: br i1 %c, label %try, label %done
    try: invoke void @g() to label %done unwind label %dispatch
    dispatch: %s = catchswitch within none [label %handler] unwind to caller
    handler: %pad = catchpad within %s []
      catchret from %pad to label %done
    done: %p = phi ptr [@alias, %entry], [null, %try], [null, %handler]
      call void @llvm.trap()
      ret void
  })";

TEST(Bench, ConstructsComeFromTheTreesValidModules) {
  SKIP_WITHOUT_TUNED_ENGINE();
  const Sandbox box;
  box.assemble("tree/good.bc", awkward_constructs);
  box.write("tree/invalid.ll", "define void @f() {\n %a = mul i8 %a, 1\n ret void\n}");
  box.copy_case("crash-stack-smash.ll");
  const RunResult result =
      bench_once(box, {"tree", "crash-stack-smash.ll", "--filter=^(op/|intrinsic/|profile)"});
  EXPECT_EQ(result.err, "");
  EXPECT_THAT(json_each(result, "benchmarks", "name"),
              UnorderedElementsAre("op/br", "op/invoke", "op/catchswitch", "op/catchpad",
                                   "op/catchret", "op/phi", "op/ret", "intrinsic/trap"));
  EXPECT_THAT(json_each(result, "benchmarks", "label"),
              Each(::testing::MatchesRegex("good\\.bc [0-9a-f]{8}")));
  EXPECT_EQ(json_at(result, "profile/invalid_modules"), "2");
  EXPECT_THAT(json_each(result, "profile/slowest_modules", "module"), ElementsAre("tree/good.bc"));
  EXPECT_THAT(json_each(result, "profile/slowest_functions", "function"), Contains("f"));
}

TEST(Bench, SamplesNameTheFamilyThatDoesTheWork) {
  SKIP_WITHOUT_TUNED_ENGINE();
  const auto shape = std::ranges::find(shapes(), "invoke-fan-in", &Shape::name);
  const RunResult result =
      bench_once(Sandbox(), {"-", "--filter=^profile$"}, shape->module_of_size(1500));
  EXPECT_EQ(json_at(result, "profile/families/0/name"), "dominance");
}

/// One that the engine can time, and that takes well under a second.
std::string a_benchmark() {
  return prefers_tuned_engine() ? "builtin/gcroot" : "growth/alias-chain/512";
}

/// A baseline in which that benchmark took `nanoseconds`.
std::string baseline_of(double nanoseconds) {
  std::string runs;
  for (int i = 0; i < 20; ++i)
    runs += fmt::format(R"({}{{"name": "{}", "real_time": {}, "time_unit": "ns",
                               "yardstick": 30000}})",
                        i == 0 ? "" : ",", a_benchmark(), nanoseconds);
  return R"({"benchmarks": [)" + runs + "]}";
}

TEST(Bench, OnlyARegressionExitsWithOne) {
  const Sandbox box;
  box.write("fast.json", baseline_of(0.001));
  box.write("slow.json", baseline_of(1e9));
  const RunResult slower =
      box.irscan({"bench", "--filter=" + a_benchmark(), "--baseline=fast.json"});
  EXPECT_EQ(slower.exit_code, 1);
  EXPECT_THAT(slower.out, HasSubstr("1 slower, 0 faster"));
  const RunResult faster =
      box.irscan({"bench", "--filter=" + a_benchmark(), "--baseline=slow.json", "--report=json"});
  EXPECT_EQ(faster.exit_code, 0);
  EXPECT_EQ(json_at(faster, "baseline/faster/0/name"), a_benchmark());
}

TEST(Bench, ReadsItsOwnReportAsABaseline) {
  const Sandbox box;
  box.irscan({"bench", "--filter=" + a_benchmark(), "--report=json", "-o", "old.json"});
  const RunResult result =
      box.irscan({"bench", "--filter=" + a_benchmark(), "--baseline=old.json"});
  EXPECT_THAT(result.out, HasSubstr("1 benchmark compared"));
  EXPECT_THAT(result.out, Not(HasSubstr("Not compared")));
}

TEST(Bench, ComparesNoExampleWhoseModuleHasChanged) {
  SKIP_WITHOUT_TUNED_ENGINE();
  const Sandbox box;
  box.write("t/a.ll", "define i8 @f() {\n  ret i8 0\n}\n");
  box.irscan({"bench", "t", "--filter=^op/ret", "--report=json", "-o", "old.json"});
  box.write("t/a.ll", "define void @f() {\n  ret void\n}\n");
  const RunResult result =
      box.irscan({"bench", "t", "--filter=^op/ret", "--baseline=old.json", "--report=json"});
  EXPECT_EQ(json_at(result, "baseline/not_compared"), R"(["op/ret"])");
}

TEST(Bench, ItsLibraryDoesNotSpeakInOtherCommands) {
  EXPECT_EQ(Sandbox().shell("V=1.2.3 irscan --version").err, "");
}

TEST(Bench, NamesWhatIsWrong) {
  const Sandbox box;
  box.write("scan.json", R"({"modules": []})");
  box.write("old.json", baseline_of(100));
  expect_usage_errors(
      box, {{{"bench", "--filter=("}, "--filter"},
            {{"bench", "--filter=nothing-like-it"}, "no benchmark matches"},
            {{"bench", "--baseline=scan.json"}, "cannot use scan.json as a baseline"},
            {{"bench", "--baseline=old.json", "--filter=cast-chain"}, "no benchmark to compare"},
            {{"bench", "missing"}, "missing"}});
}

} // namespace
} // namespace irscan::testing
