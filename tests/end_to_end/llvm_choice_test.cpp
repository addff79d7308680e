// --llvm: finding and loading an LLVM, and keeping its verdicts.
#include "helpers/modules.h"
#include "helpers/own_llvm.h"
#include "helpers/reports.h"
#include "helpers/usage_errors.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace irscan::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class LlvmChoice : public WithOwnLlvm {
protected:
  void SetUp() override {
    WithOwnLlvm::SetUp();
    write("t/bad.ll", invalid_module());
    write("t/good.ll", valid_module("good"));
  }

  Words verdicts_with(const std::string& which) const {
    return json_each(irscan({"t", "--llvm", which, "--report=json"}), "modules", "verdict");
  }
  bool verifies_anything(const std::string& which) const {
    std::filesystem::remove(path("verified"));
    irscan({"t", "--llvm", which});
    return std::filesystem::exists(path("verified"));
  }

  const Words as_usual = {"invalid", "valid"};
  const Words all_invalid = {"invalid", "invalid"};
  const std::string rejects_good = R"(if (has("good")) return reject("No good"))";
};

TEST_F(LlvmChoice, TakesAVersionALibraryOrAPrefix) {
  shell("mkdir -p conda/lib sysroot/lib; ln -s " + library + " conda/lib/libLLVM.so." + newest +
        ".1; ln -s " + library + " sysroot/lib/libLLVM.so.9.1-rust");
  write("sysroot/lib/libLLVM-9-rust.so", "INPUT(libLLVM.so.9.1-rust)\n");
  for (const std::string& which :
       Words{newest, library, "conda", "conda/lib", "sysroot", "sysroot/lib/libLLVM-9-rust.so"}) {
    const RunResult result = irscan({"--llvm", which, "t", "--no-index", "--report=json"});
    EXPECT_EQ(json_each(result, "modules", "verdict"), as_usual) << which;
    EXPECT_THAT(json_at(result, "llvm"), ::testing::StartsWith(newest + "."));
    EXPECT_EQ(json_at(result, "which"), which);
  }
}

TEST_F(LlvmChoice, TheFlagWinsOverTheEnvironment) {
  build_llvm("own.so", rejects_good);
  EXPECT_THAT(shell("IRSCAN_LLVM=own.so irscan t").out,
              AllOf(HasSubstr("No good"), HasSubstr("(--llvm own.so)")));
  EXPECT_THAT(shell("IRSCAN_LLVM=own.so irscan t --llvm builtin").out, Not(HasSubstr("No good")));
  EXPECT_THAT(shell("IRSCAN_LLVM=absent irscan t").err, HasSubstr("IRSCAN_LLVM"));
}

TEST_F(LlvmChoice, SaysWhyItCannotUseOne) {
  write("text.so", std::string(1000, 'x'));
  shell("mkdir empty 7 two; cc -shared -xc /dev/null -o other.so; "
        "cp other.so two/libLLVM.so.1.0; cp other.so two/libLLVM.so.2.0");
  expect_usage_errors(*this,
                      {{{"t", "--llvm", "99"}, library},
                       {{"t", "--llvm", "7"}, "write ./7"},
                       {{"t", "--llvm", "absent"}, "no file, folder or major version"},
                       {{"t", "--llvm", "empty"}, "has no libLLVM.so"},
                       {{"t", "--llvm", "two"}, "several LLVMs"},
                       {{"t", "--llvm", ""}, "not ''"},
                       {{"t", "--llvm", "text.so"}, "invalid ELF header"},
                       {{"search", "f", "t", "--llvm", "other.so"}, "it is no libLLVM"},
                       {{"lint", "t", "--llvm", newest, "--llvm", newest}, "takes one --llvm"}});
}

TEST_F(LlvmChoice, NeitherATreeNorAnIndexMakesItLoadAnything) {
  build_llvm(newest + "/lib/libLLVM.so", rejects_good);
  shell("cp " + newest + "/lib/libLLVM.so libLLVM.so." + newest + ".1");
  EXPECT_EQ(verdicts_with("./" + newest), all_invalid);
  std::filesystem::remove(path("loaded"));
  write("t/new.ll", valid_module());
  for (const std::string& command : Words{"", "search intrinsic:ctpop", "match 'ret(_)'", "lint",
                                          "merge .irscan --no-index", "t --llvm " + newest})
    EXPECT_NE(shell("irscan " + command).exit_code, 2) << command;
  EXPECT_FALSE(std::filesystem::exists(path("loaded")));
}

TEST_F(LlvmChoice, ARebuiltLlvmIsNoticedAndChangingBackCostsNoScan) {
  build_llvm("old.so");
  build_llvm("build/lib/libLLVM.so");
  EXPECT_TRUE(verifies_anything("old.so"));
  EXPECT_EQ(verdicts_with("build"), as_usual);
  EXPECT_FALSE(verifies_anything("build"));

  shell("cp -p build/lib/libLLVM.so before");
  build_llvm("build/lib/libLLVM.so", rejects_good);
  shell("touch -r before build/lib/libLLVM.so");
  EXPECT_EQ(verdicts_with("build"), all_invalid);
  EXPECT_FALSE(verifies_anything("old.so"));
  EXPECT_EQ(verdicts_with("old.so"), as_usual);
  EXPECT_EQ(irscan({"search", "-l", "verdict:valid", "--llvm", "old.so"}).out, "t/good.ll\n");
  EXPECT_EQ(irscan({"search", "-l", "verdict:valid", "--llvm", "build"}).out, "");
}

TEST_F(LlvmChoice, EveryLibraryOfASplitBuildCounts) {
  build_llvm("split/lib/libLLVMCore.so");
  EXPECT_EQ(verdicts_with("split"), as_usual);
  build_llvm("split/lib/libLLVMSupport.so", rejects_good);
  EXPECT_EQ(verdicts_with("split"), all_invalid);
}

TEST_F(LlvmChoice, LinksStaticLibrariesOnceAndAgainWhenTheyChange) {
  write("build/CMakeCache.txt", "");
  build_llvm("build/lib/libLLVM.so", rejects_good);
  shell("touch -d 2001-01-01 build/lib/libLLVM.so; ln -s $(llvm-config --libdir)/libLLVM*.a "
        "build/lib");
  EXPECT_EQ(verdicts_with("build"), as_usual) << "the stale libLLVM.so must not be used";
  EXPECT_THAT(shell("PATH= " + shell("type -P irscan | tr -d '\n'").out + " t --llvm build").out,
              HasSubstr("1 unexpected result"));

  write("verifier.c",
        "#include <string.h>\n"
        "int LLVMVerifyFunction() { return 0; }\n"
        "int LLVMVerifyModule(void* m, int a, char** s) { *s = strdup(\"No\"); return 1; }");
  shell("cc -c -fPIC verifier.c; rm build/lib/libLLVMAnalysis.a; ar rcs "
        "build/lib/libLLVMAnalysis.a verifier.o");
  EXPECT_EQ(verdicts_with("build"), all_invalid);

  write("build/lib/libLLVMAnalysis.a", "no archive");
  expect_usage_errors(*this, {{{"t", "--llvm", "build"}, "cannot link its static libraries"}});
}

TEST_F(LlvmChoice, AFailedAssertionIsFatalWithItsText) {
  build_llvm("own.so", R"(assert(!has("good") && "too good"))");
  const RunResult result = irscan({"t", "--llvm", "own.so", "--report=json"});
  EXPECT_THAT(json_each(result, "modules", "verdict"), ElementsAre("invalid", "fatal"));
  EXPECT_EQ(json_at(result, "modules/1/diagnostics/0/message"),
            R"(Assertion `!has("good") && "too good"' failed)");
  EXPECT_THAT(json_at(result, "modules/1/diagnostics/0/detail"), HasSubstr("own.so.c:"));
}

TEST_F(LlvmChoice, ALoadedLlvmIsHeldToTheLimits) {
  write("t/hoard.ll", valid_module("hoard"));
  build_llvm("own.so", R"(while (has("good")); 
    for (int n = 0; has("hoard") && n < 1000; ++n) memset(malloc(1 << 20), 1, 1 << 20))");
  EXPECT_THAT(json_each(irscan({"t", "--llvm", "own.so", "--timeout", "2", "--max-memory", "50M",
                                "--report=json"}),
                        "modules", "verdict"),
              ElementsAre("invalid", "timeout", "too-large"));
}

TEST_F(LlvmChoice, AScanKeepsItsLlvmThoughItIsRelinkedMeanwhile) {
  build_llvm("next.so", R"(return reject("Next"))");
  build_llvm("own.so", R"(if (has("f")) { rename("next.so", "own.so"); abort(); })");
  EXPECT_THAT(verdicts_with("own.so"), ElementsAre("fatal", "valid"));
  EXPECT_EQ(verdicts_with("own.so"), all_invalid);
}

TEST_F(LlvmChoice, ShardsMergeOnlyIfOneLlvmScannedThem) {
  build_llvm("own.so", rejects_good);
  irscan({"t", "--shard", "0/2", "--index", "0", "--llvm", "builtin", "--llvm", "own.so"});
  irscan({"t", "--shard", "1/2", "--index", "1"});
  expect_usage_errors(*this, {{{"merge", "0", "1", "--no-index"}, "(--llvm own.so)"}});
  irscan({"t", "--shard", "1/2", "--index", "1", "--llvm", "builtin", "--llvm", "own.so"});
  std::filesystem::remove(path("own.so"));
  const RunResult merged = irscan({"merge", "0", "1", "--no-index", "--report=json"});
  EXPECT_EQ(json_each(merged, "modules", "verdict"), as_usual);
  EXPECT_EQ(json_each(merged, "modules", "others/0/verdict"), all_invalid);
}

} // namespace
} // namespace irscan::testing
