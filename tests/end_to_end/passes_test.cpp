// irscan --passes. LLVM has passes that crash and that break a module on purpose.
#include "helpers/modules.h"
#include "helpers/own_llvm.h"
#include "helpers/reports.h"
#include "helpers/usage_errors.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

class Passes : public WithOwnLlvm {
protected:
  void SetUp() override {
    if (std::ranges::count(installed_llvms(), llvm_major_version()) == 0)
      GTEST_SKIP() << "the built-in LLVM's shared library is not installed";
    WithOwnLlvm::SetUp();
    write("t/a.ll", "; two functions\n" + valid_module("first") + valid_module("second"));
    write("t/b.ll", "declare void @only()\n");
  }

  RunResult run(const std::string& pipeline, Words more = {}) const {
    more.insert(more.end(), {"t", "--report=json", "--passes", pipeline});
    return irscan(more);
  }
};

TEST_F(Passes, PassesWhenThePipelineDoes) {
  const RunResult result = irscan({"t", "--passes", "default<O2>"});
  EXPECT_EQ(result.exit_code, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr("default<O2> ran on 2 modules"));
}

TEST_F(Passes, NamesThePassThatBreaksAModuleAndNotALaterOne) {
  const RunResult result = run("function(instcombine,trigger-verifier-error,no-op-function)");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(json_each(result, "modules", "verdict"), ElementsAre("invalid", "valid"));
  EXPECT_EQ(json_at(result, "modules/0/status"), "unexpected");
  EXPECT_EQ(json_at(result, "modules/0/diagnostics/0/pass"), "TriggerVerifierErrorPass");
  EXPECT_EQ(json_at(result, "modules/0/diagnostics/0/function"), "first");
  EXPECT_EQ(json_at(result, "modules/0/diagnostics/0/line"), "2");
  const RunResult repeated = shell(json_at(result, "modules/0/diagnostics/0/command"));
  EXPECT_THAT(repeated.err, HasSubstr(json_at(result, "modules/0/diagnostics/0/message")));
}

TEST_F(Passes, BlamesTheBreakBeforeACrash) {
  const RunResult result = run("function(trigger-verifier-error,trigger-crash-function)");
  EXPECT_EQ(json_at(result, "modules/0/diagnostics/0/pass"), "TriggerVerifierErrorPass");
  EXPECT_THAT(json_at(result, "modules/0/diagnostics/0/command"), HasSubstr("-verify-each"));
}

TEST_F(Passes, NamesThePassThatCrashes) {
  const RunResult result = run("function(sroa,trigger-crash-function)");
  EXPECT_THAT(json_each(result, "modules", "verdict"), ElementsAre("fatal", "valid"));
  EXPECT_EQ(json_at(result, "modules/0/diagnostics/0/pass"), "TriggerCrashFunctionPass");
  EXPECT_THAT(json_at(result, "modules/0/diagnostics/0/rule"), StartsWith("passes/llvm-crashed"));
}

TEST_F(Passes, AVerifierInThePipelineIsNoCrash) {
  EXPECT_EQ(json_at(run("function(trigger-verifier-error,verify)"), "modules/0/verdict"),
            "invalid");
}

TEST_F(Passes, ComparesLlvmsAndNamesThePassThatHangs) {
  build_llvm("slow.so", R"(return verify(); }
    void* LLVMRunPasses(void* module, const char* passes, void* machine, void* options) {
      fputs("Running pass: SlowPass on second (1 instruction)\n", stderr);
      while (has("second")) {}
      return 0; }
    int unused(void* module, int action, char** message) {)");
  const RunResult result = run("gvn", {"--llvm", newest, "--llvm", "./slow.so", "--timeout", "2"});
  EXPECT_EQ(result.exit_code, 1) << result.err;
  EXPECT_EQ(json_at(result, "modules/0/verdict"), "valid");
  EXPECT_EQ(json_at(result, "modules/0/others/0/diagnostics/0/rule"), "passes/timeout");
  EXPECT_EQ(json_at(result, "modules/0/others/0/diagnostics/0/pass"), "SlowPass");
  EXPECT_EQ(json_at(result, "modules/0/others/0/diagnostics/0/function"), "second");
}

TEST_F(Passes, WhatAPassPrintsIsAnAbridgedWarning) {
  std::string body;
  for (int line = 0; line < 500; ++line)
    body += "  store i8 0, ptr null\n";
  write("t/a.ll", "define void @f() {\n" + body + "  ret void\n}\n");
  const RunResult result = run("lint");
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_EQ(json_at(result, "modules/0/diagnostics/0/severity"), "warning");
  EXPECT_THAT(json_at(result, "modules/0/diagnostics/0/message"), HasSubstr("Null pointer"));
  EXPECT_EQ(json_at(result, "modules/0/diagnostics/0/hint"), "the passes printed 994 more lines");
}

TEST_F(Passes, LeavesTheIndexAloneAndTakesBaselines) {
  write("before.json", run("trigger-crash-function").out);
  EXPECT_EQ(irscan({"t"}).exit_code, 0);
  EXPECT_EQ(run("trigger-crash-function", {"--baseline", "before.json"}).exit_code, 0);
  write("t/c.ll", valid_module());
  EXPECT_THAT(json_each(run("trigger-crash-function", {"--baseline", "before.json"}),
                        "baseline/new", "path"),
              ElementsAre("t/c.ll"));
}

TEST_F(Passes, GivesACommandForAModuleThatIsOnlyPartOfAFile) {
  assemble("t/x.bc", valid_module());
  shell("cd t && ar rc x.a x.bc && rm x.bc a.ll");
  const RunResult result = run("trigger-verifier-error");
  const std::string command = json_at(result, "modules/1/diagnostics/0/command");
  EXPECT_THAT(command, StartsWith("irscan reduce t/x.a --part x.bc"));
  EXPECT_THAT(shell(command).err, HasSubstr(json_at(result, "modules/1/diagnostics/0/message")));
}

TEST_F(Passes, ABaselineWithoutPassesExcusesNoneOfTheirFailures) {
  write("t/a.ll", valid_module() + "!llvm.dbg.cu = !{!1}\n!llvm.module.flags = !{!0}\n"
                                   "!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n!1 = !{}\n");
  const RunResult plain = irscan({"t", "--report=json"});
  ASSERT_EQ(json_at(plain, "modules/0/verdict"), "broken-debug-info");
  write("plain.json", plain.out);
  const RunResult result = run("trigger-crash-function", {"--baseline", "plain.json"});
  EXPECT_EQ(result.exit_code, 1);
  write("passes.json", result.out);
  EXPECT_THAT(irscan({"t", "--baseline", "passes.json"}).err, HasSubstr("made with --passes"));
}

TEST_F(Passes, OneModulesAbiDoesNotHideAnothersFailure) {
  SKIP_WITHOUT_LAYOUT_OF(RISCV);
  const auto with_abi = [](const std::string& abi) {
    return "target triple = \"riscv32\"\ndefine void @f() \"target-features\"=\"+f,+d\" {\n ret "
           "void\n}\n"
           "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"target-abi\", !\"" +
           abi + "\"}\n";
  };
  write("t/a.ll", with_abi("ilp32d") + "; the larger file goes first\n");
  write("t/b.ll", with_abi("ilp32e"));
  EXPECT_THAT(json_each(run("instcombine", {"-j1"}), "modules", "verdict"),
              ElementsAre("valid", "fatal"));
}

TEST_F(Passes, ReadsStandardInput) {
  EXPECT_EQ(irscan({"-", "--passes", "trigger-crash-function"}, valid_module()).exit_code, 1);
}

TEST_F(Passes, CountsTheModulesThatATargetsPassCannotRunOn) {
  SKIP_WITHOUT_LAYOUT_OF(AMDGPU);
  expect_usage_errors(*this,
                      {{{"t", "--passes", "amdgpu-promote-alloca"}, "no valid module here"}});
  write("t/gpu.ll", "target triple = \"amdgcn-amd-amdhsa\"\n");
  const RunResult result = run("amdgpu-promote-alloca");
  EXPECT_EQ(json_at(result, "summary/passes/modules"), "1");
  EXPECT_EQ(json_at(result, "summary/passes/without_target"), "2");
}

TEST_F(Passes, RefusesBadPipelines) {
  expect_usage_errors(*this, {{{"t", "--passes", "gvn,nonsense"}, "'nonsense'"},
                              {{"t", "--passes", ""}, "takes a pipeline"},
                              {{"t", "--passes", "gvn", "--no-verify"}, "--no-verify"}});
}

TEST_F(Passes, ReducesTheFailureOfAPipeline) {
  const RunResult result =
      irscan({"reduce", "t/a.ll", "--passes", "function(sroa,trigger-verifier-error)"});
  EXPECT_THAT(result.out, StartsWith("; RUN: opt -passes='function(sroa,trigger-verifier-error)'"));
  EXPECT_THAT(result.out, ::testing::EndsWith("\n\ndefine void @first() {\n  ret void\n}\n"));
  expect_usage_errors(*this, {{{"reduce", "t/a.ll", "--passes", "sroa"}, "does not fail"}});
}

} // namespace
} // namespace irscan::testing
