#include "rules/lit/lit_test.h"
#include "rules/lit/sed.h"

#include "helpers/sandbox.h"

#include <gmock/gmock.h>

namespace irscan {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

/// Each module as "PART|VARIANT".
std::vector<std::string> modules_of(std::string_view text, std::string_view name = "t.ll") {
  std::vector<std::string> names;
  for (const ModuleSource& source : LitTest(name, text, name.ends_with(".ll")).take_modules())
    names.push_back(source.part + '|' + source.variant);
  return names;
}

std::optional<ModuleSource> run_filter(const std::string& command, std::string_view input) {
  const std::string line = "RUN: " + command;
  const TestScript script(line);
  int64_t budget = 1 << 20;
  return SedProgram(script.commands.at(0)).run({.in_file = input}, budget);
}

TEST(Sed, AgreesWithTheRealPrograms) {
  const std::string input = "iXLen a iXLen\n;A: x(1) [b]\n\nstop. a+b\n#_#_#x\n";
  const testing::Sandbox sandbox;
  sandbox.write("input", input);
  for (const std::string command :
       {"sed s/iXLen/i32/", "sed 's/iXLen/<&>/g;s,i,\\,,'", "sed -e 's/^;A://' -e '/^$/d'",
        "sed -n 's/^;A:\\(.*\\)(\\([0-9]\\))/\\2\\1/p'", "sed -E 's/(a|b)+/\\1\\1/g'",
        "sed 's/a+b/\\n/'", "sed 's/x*/-/g'", "sed '/^stop/q'", "sed '2,/stop/d'", "sed '$!d'",
        "sed '/;A/s/\\[b]/{/'", "sed 's/_#\\([^#]\\)/\\1/'", "sed s/IXLEN/y/Ig", "sed -n 2,3p",
        "grep -v A:", "grep -e stop -e iX", "grep -iF 'X(1'", "grep -Ev '^(;|#)'"}) {
    const std::optional<ModuleSource> output = run_filter(command, input);
    ASSERT_TRUE(output) << command;
    EXPECT_EQ(output->bytes(), sandbox.shell(command + " input").out) << command;
  }
}

TEST(Sed, GivesUpOnWhatItDoesNotKnowAndOnRunawayGrowth) {
  for (const char* command : {"sed y/a/b/", "sed -f script", "sed 's/\\(a\\)\\1//'", "sed s/a/b/2",
                              "sed s/a/b", "grep -o a"})
    EXPECT_FALSE(run_filter(command, "aa\n")) << command;
  std::string doubling = "sed ";
  for (int i = 0; i < 60; ++i)
    doubling += "-e s/a/aa/g ";
  EXPECT_FALSE(run_filter(doubling, "a\n"));
}

TEST(TestModules, TriplesThatCannotMatterMakeOneModule) {
  const std::string runs =
      "; RUN: llc -mtriple=i686-linux %s\n; RUN: llc -mtriple=x86_64-win32 %s\n"
      "; RUN: opt -mtriple aarch64 < %s\n";
  EXPECT_THAT(modules_of(runs), ElementsAre("|"));
  EXPECT_THAT(modules_of(runs + "; RUN: llc -mtriple=amdgcn %s"),
              ElementsAre("|-mtriple=i686-linux", "|-mtriple=amdgcn"));
  EXPECT_THAT(modules_of(runs + "$c = comdat any"),
              ElementsAre("|-mtriple=i686-linux", "|-mtriple=x86_64-win32"));
  EXPECT_EQ(modules_of(runs + "call ptr @llvm.ptrmask()").size(), 2U);
  EXPECT_THAT(modules_of(runs + "!0 = !DICompileUnit()"),
              ElementsAre("|llc -mtriple=i686-linux", "|opt -mtriple=aarch64"));
}

TEST(TestModules, TheSameSubstitutionCountsOnce) {
  EXPECT_THAT(modules_of("; RUN: sed s/[T]Y/i8/ %s | opt\n; RUN: sed -e s/[T]Y/i8/ < %s > %t\n"
                         "; RUN: llc %t\n; RUN: cat %s | sed s/[T]Y/i9/ | opt -\nTY"),
              ElementsAre("|sed s/[T]Y/i8/", "|sed s/[T]Y/i9/"));
}

TEST(TestModules, PartsAreModulesIfReadOrNamedAsIr) {
  EXPECT_THAT(modules_of("RUN: split-file %s %t && cd %t\nRUN: opt -profile data < input\n"
                         "RUN: cat a.ll b.ll | llc\n"
                         "#--- input\n#--- data\n//--- unread.ll\n;--- a.ll\nx\n;--- b.ll\ny\n",
                         "t.test"),
              ElementsAre("input|", "unread.ll|", "a.ll|cat b.ll"));
  EXPECT_THAT(modules_of("// RUN: %clang_cc1 %s | opt", "t.c"), IsEmpty());
}

TEST(TestModules, RecordsPassesAndTriples) {
  FileRecord record;
  LitTest("t.s",
          "RUN: opt -passes='cgscc(function<eager-inv>(loop(licm<a;b>),dce)),print<domtree>'\n"
          "RUN: opt -p gvn -mtriple arm\nRUN: opt -S -O2 -sroa\nRUN: llc -run-pass=a,b -O2\n"
          "RUN: llvm-mc --triple=x86_64 | FileCheck -triple=no\nRUN: llc -mtriple=%triple",
          false)
      .fill(record, {});
  EXPECT_EQ(record.passes, "a b dce default<O2> gvn licm print<domtree> sroa");
  EXPECT_EQ(record.triples, "arm x86_64");
}

} // namespace
} // namespace irscan
