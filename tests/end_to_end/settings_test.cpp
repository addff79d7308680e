#include "helpers/reports.h"
#include "helpers/usage_errors.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class SettingsFile : public ::testing::Test {
protected:
  void set(std::string_view text) const { box.write(".irscan.toml", text); }

  Words each(const std::string& list, const std::string& field, Words arguments) const {
    arguments.emplace_back("--report=json");
    return json_each(box.irscan(arguments), list, field);
  }

  const std::string broken = "define i8 @f() {\n  %a = add i8 %a, 1\n  ret i8 %a\n}\n";
  Sandbox box;
};

TEST_F(SettingsFile, GlobsStartFromItsFolderAndYieldToFlagsAndPaths) {
  for (const std::string path : {"t/a.ll", "t/vendor/b.ll", "t/c.llir"})
    box.write(path, broken);
  set("exclude = ['t/vendor']\ninclude = ['*.ll']");
  const auto scanned = [&](Words arguments) {
    arguments.emplace_back("--no-index");
    return each("modules", "path", arguments);
  };
  EXPECT_THAT(scanned({"t"}), ElementsAre("t/a.ll"));
  EXPECT_THAT(scanned({"t/vendor"}), ElementsAre("t/vendor/b.ll"));
  EXPECT_THAT(scanned({"t", "--exclude=a.ll"}), ElementsAre("t/vendor/b.ll"));
  EXPECT_THAT(scanned({"t", "--include=*.llir"}), ElementsAre("t/c.llir"));
  EXPECT_EQ(scanned({"--no-config", "scan", "t"}).size(), 3U);
  box.write("t/.irscan.toml", "");
  EXPECT_EQ(scanned({"t"}).size(), 3U);
}

TEST_F(SettingsFile, TheIndexNoticesAChange) {
  box.copy_case("own-substitution.ll");
  box.write("a.ir.txt", "; RUN: own-tool %s\n" + broken);
  EXPECT_THAT(each("modules", "status", {"."}), ElementsAre("unexpected"));
  set("ir-suffixes = ['.ir.txt']\n[lit]\nsubstitutions = { '%not' = 'x', '%not_opt' = 'not opt' }");
  EXPECT_EQ(box.irscan({"match", "add(_, 1)", "-l"}).out, "a.ir.txt\nown-substitution.ll\n");
  EXPECT_EQ(box.irscan({"search", "status:expected", "-l"}).out, "own-substitution.ll\n");
  EXPECT_THAT(each("modules", "status", {"."}), ElementsAre("unexpected", "expected"));
  EXPECT_THAT(box.irscan({"--stats"}).err, HasSubstr("read 0 of"));
  EXPECT_THAT(each("modules", "status", {".", "--no-config"}), ElementsAre("unexpected"));
}

TEST_F(SettingsFile, ANamedFolderIsTakenThoughAllInItIsExcluded) {
  box.write("vendor/a.ll", broken);
  set("exclude = ['vendor/**']");
  EXPECT_THAT(each("modules", "path", {"."}), IsEmpty());
  EXPECT_THAT(each("modules", "path", {"vendor"}), ElementsAre("vendor/a.ll"));
}

TEST_F(SettingsFile, WhatMayHideAFailureIsTold) {
  box.write("t/a.ll", broken);
  box.write("t/b.ll", "");
  set("exclude = ['a.ll']");
  EXPECT_THAT(box.shell("cd t; irscan .").out, HasSubstr("../.irscan.toml sets exclude;"));
  EXPECT_THAT(box.irscan({"lint", "t"}).out, HasSubstr("; settings from .irscan.toml"));
  set("include = ['tests']");
  EXPECT_THAT(box.irscan({"search", "add", "t"}).err, HasSubstr("t: no file is taken here"));
}

TEST_F(SettingsFile, ARunnerMayReadChecks) {
  box.copy_case("own-runner.ll");
  EXPECT_THAT(each("findings", "rule", {"lint", "."}), ElementsAre("lint/no-filecheck"));
  set("[lit]\nrunner-reads-checks = true");
  EXPECT_THAT(each("findings", "rule", {"lint", "."}), IsEmpty());
  box.write("a.ll",
            "; CHECK-NOT poison\ndefine void @f() {\n  call void @llvm.foo()\n  ret void\n}\n");
  EXPECT_THAT(each("findings", "rule", {"lint", "."}), ElementsAre("lint/misspelt-directive"));
}

TEST_F(SettingsFile, ChoosesLintRulesByPath) {
  for (const std::string path : {"a.ll", "legacy/deep/b.ll"})
    box.write(path, "; RUN: opt %s\n; RUM: opt %s\n; XUN: opt %s\n");
  set("[lint]\ndisable = ['misspelt-run']\nenable = ['disabled-run']\n"
      "[[lint.paths]]\nmatch = ['legacy/**']\ndisable = ['all']");
  EXPECT_THAT(each("findings", "rule", {"lint", "."}), ElementsAre("lint/disabled-run"));
  EXPECT_THAT(each("findings", "rule", {"lint", "legacy/deep/b.ll"}), IsEmpty());
  EXPECT_THAT(each("findings", "rule", {"lint", "legacy", "--enable=misspelt-run"}),
              ElementsAre("lint/misspelt-run"));
}

TEST_F(SettingsFile, NamesAnLlvmUnlessAFlagOrTheEnvironmentDoes) {
  box.write("a/t.ll", "");
  box.write("b/t.ll", "");
  box.write("a/.irscan.toml", "llvm = 999");
  expect_usage_errors(box, {{{"a"}, "a/.irscan.toml: "},
                            {{"a"}, "not installed"},
                            {{"a", "b"}, "asks for LLVM 999, but another PATH"}});
  EXPECT_EQ(box.irscan({"a", "--llvm=builtin"}).exit_code, 0);
  EXPECT_EQ(box.shell("IRSCAN_LLVM=builtin irscan a").exit_code, 0);
  expect_usage_errors(box, {{{"search", "x"}, "not installed"}}); // by the index's roots
  box.write("a/.irscan.toml", "llvm = " + std::to_string(llvm_major_version()));
  EXPECT_EQ(box.irscan({"a", "b"}).exit_code, 0);
}

TEST_F(SettingsFile, AFaultIsNamedWithItsLine) {
  std::string deep;
  while (deep.size() < 60'000)
    deep += "a.";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"\nexlude = []", ".irscan.toml:2:1: unknown key 'exlude'; did you mean 'exclude'?"},
           {"\xEF\xBB\xBF[lint]\r\nzzz = 1", ":2:1: unknown key 'zzz'"},
           {"[lint]\ndisable = ['stale-chek']", ":2:12: 'stale-chek' is no lint rule; did you"},
           {"llvm = './lib.so'", ":1:8: 'llvm' takes a major version"},
           {"exclude = 'a'", "takes a list of strings"},
           {"exclude = ['[a']", ":1:12: bad glob"},
           {"ir-suffixes = ['txt']", "is no suffix"},
           {"lit = 1", "'lit' takes a table"},
           {"lit.runner-reads-checks = 1", "true or false"},
           {"lit.substitutions = { opt = 'x' }", "starts with %"},
           {"lit.substitutions = { '%s' = 'x' }", "one of lit's own names"},
           {"lit.substitutions = { '%a' = '%b', '%b' = '%a -S' }", "'%a' leads back to itself"},
           {"[[lint.paths]]\ndisable = ['all']", "needs 'match'"},
           {"\n\n[lint", ".irscan.toml:3:"},
           {deep + "a = 1", "unknown key 'a'"},
           {std::string(100'000, '#'), "larger than 64 KB"}}) {
    set(text);
    expect_usage_errors(box, {{{"lint", "."}, message}});
  }
  EXPECT_EQ(box.irscan({"lint", ".", "--no-config"}).exit_code, 0);
}

} // namespace
} // namespace irscan::testing
