// irscan rules --write-tests, and irscan bench --rule.
#include "engine/llvm.h"
#include "helpers/reports.h"
#include "helpers/run_line.h"
#include "helpers/usage_errors.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// A checkout with no failing test, and with one check that no module can trigger.
class WriteTests : public ::testing::Test, public Sandbox {
protected:
  void SetUp() override {
    write("llvm/lib/IR/Verifier.cpp", R"(void Verifier::verifyFunctionAttrs() {
  Check(a, "Attributes 'noinline and alwaysinline' are incompatible!");
}
void Verifier::visitLoadInst() {
  Check(b, "Never seen");
}
void Verifier::visitDIDerivedType() {
  CheckDI(c, "invalid base type");
}
void Verifier::visitIntrinsicCall() {
  switch (ID) {
  case Intrinsic::prefetch:
    Check(d, "locality argument to llvm.prefetch must be 0-3");
  }
}
)");
    write("llvm/test/a.ll", R"(declare void @llvm.prefetch.p0(ptr, i32, i32, i32)
define i8 @f(ptr %p) noinline {
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 3, i32 1)
  %v = load i8, ptr %p
  ret i8 %v
}
declare void @g() alwaysinline
!types = !{!0}
!0 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !1)
!1 = !DIBasicType(name: "int")
)");
  }

  RunResult write_tests(const std::string& folder, Words more = {}) const {
    more.insert(more.begin(), {"rules", "llvm/test", "--uncovered", "--write-tests", folder,
                               "--tries", "12000", "--report=json"});
    return irscan(more);
  }
};

TEST_F(WriteTests, WritesTestsThatPassAndCoverTheirChecks) {
  const RunResult result = write_tests("llvm/test/new");
  EXPECT_EQ(result.exit_code, 0) << result.err;
  EXPECT_THAT(json_each(result, "tests", "sites/0/line"), ElementsAre("2", "8", "13"));
  EXPECT_THAT(json_each(result, "rules", "id"), ElementsAre("verifier/never-seen"));
  for (const std::string& test : json_each(result, "tests", "path")) {
    expect_run_line_to_pass(*this, test);
    EXPECT_LE(std::ranges::count(read(test), '\n'), 10) << read(test);
  }
  EXPECT_EQ(json_at(irscan({"rules", "llvm/test", "--report=json"}), "sites/covered"), "3");
  EXPECT_EQ(irscan({"llvm/test", "--exclude=crashes"}).exit_code, 0);
  EXPECT_THAT(json_each(write_tests("more"), "tests", "path"), IsEmpty());
}

TEST_F(WriteTests, OneSeedGivesTheSameTestsAndOverwritesNothing) {
  write_tests("one", {"-j1"});
  write_tests("two");
  EXPECT_EQ(shell("diff -r one two").exit_code, 0);
  write("two/invalid-base-type.ll", "mine");
  write_tests("two");
  EXPECT_EQ(read("two/invalid-base-type.ll"), "mine");
  EXPECT_EQ(shell("diff -rq one two | grep Only").out, "Only in two: invalid-base-type-2.ll\n");
}

TEST_F(WriteTests, DropsWhatCrashesLlvmAsUnlessAllDoes) {
  const auto with_tool = [&](const std::string& crashes_if) {
    write("bin/llvm-as-" + std::to_string(builtin_llvm().major_version()),
          "#!/bin/sh\n" + crashes_if + " && kill -KILL $$\nexit 1\n");
    return shell("chmod +x bin/*; PATH=$PWD/bin:$PATH irscan rules llvm/test --write-tests new "
                 "--tries 12000 --report=json");
  };
  const RunResult some = with_tool("grep -q prefetch $2");
  EXPECT_THAT(json_each(some, "tests", "sites/0/line"), ElementsAre("2", "8"));
  EXPECT_THAT(some.err, HasSubstr("dropped a test of verifier/locality-argument"));
  const RunResult all = with_tool("true");
  EXPECT_THAT(json_each(all, "tests", "sites/0/line"), ElementsAre("2", "8", "13"));
  EXPECT_THAT(all.err, HasSubstr("on an empty module"));
}

TEST(OwnTools, AreThoseOfThatVeryLlvm) {
  const Sandbox box;
  for (const char* file : {"usr/bin/opt", "usr/lib/libLLVM.so", "usr/lib/llvm-19/lib/libLLVM.so"})
    box.write(file, "");
  box.shell("chmod +x usr/bin/opt");
  const auto opt_of = [&](const char* which) {
    return own_tool({{.which = box.path(which), .version = "22.1.8", .place = "lib"}}, "opt");
  };
  for (const char* which : {"usr", "usr/lib", "usr/lib/libLLVM.so"})
    EXPECT_EQ(opt_of(which), box.path("usr/bin/opt")) << which;
  EXPECT_EQ(opt_of("usr/lib/llvm-19"), "");
}

TEST_F(WriteTests, RefusesWhatCannotWork) {
  write("empty/a.txt", "");
  expect_usage_errors(
      *this, {{{"rules", "llvm/test", "--seed", "2"}, "goes with --write-tests"},
              {{"rules", "llvm/test", "--write-tests", "empty/a.txt/x"}, "cannot make the folder"},
              {{"rules", "llvm/test", "--write-tests", "x", "--in-process"}, "does not go with"},
              {{"rules", "empty", "--source", "llvm", "--write-tests", "x"}, "no valid module"}});
}

TEST_F(WriteTests, BenchTimesWhatARuleGuards) {
  SKIP_WITHOUT_TUNED_ENGINE();
  const auto bench = [&](const char* rule) {
    return irscan({"bench", "llvm/test", "--rule", rule, "--repetitions", "1"});
  };
  EXPECT_THAT(bench("never-seen").out, HasSubstr("op/load"));
  EXPECT_THAT(bench("locality-argument-to-llvm-prefetch-must-be-0-3").out,
              HasSubstr("intrinsic/prefetch"));
  write("llvm/lib/IR/VerifierMore.cpp",
        "void Verifier::visitReturnInst() { Check(a, \"Bad end\"); }\n"
        "void Verifier::visitAliaseeSubExpr() { Check(a, \"Bad alias\"); }\n");
  EXPECT_THAT(bench("bad-end").err, HasSubstr("guards op/ret\n"));
  EXPECT_THAT(bench("bad-alias").err, HasSubstr("guards nothing"));
  EXPECT_THAT(bench("invalid-base-type").err, HasSubstr("its family, 'debug info'"));
  expect_usage_errors(*this, {{{"bench", "llvm/test", "--rule", "never"}, "verifier/never-seen"},
                              {{"bench", "--rule", "a", "--filter", "b"}, "does not go with"}});
}

} // namespace
} // namespace irscan::testing
