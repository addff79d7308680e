// IR is not passed over for its name, its frame or a rule of git's, and the summary counts the
// rest.
#include "helpers/modules.h"
#include "helpers/reports.h"
#include "index/lex/timestamps.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class PassedOver : public ::testing::Test {
protected:
  void run(const std::string& line) const {
    const RunResult result =
        box.shell("export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1; " + line);
    ASSERT_EQ(result.exit_code, 0) << line << "\n" << result.err;
  }

  RunResult scan(Words arguments) const {
    arguments.emplace_back("--report=json");
    return box.irscan(arguments);
  }
  Words verified(const Words& arguments) const {
    return json_each(scan(arguments), "modules", "path");
  }

  /// What a command prints, which must be the same with and without the index.
  std::string finds(Words command) const {
    command.emplace_back("t");
    box.shell("sleep 0.05; irscan t"); // the index does not vouch for files that are just written
    const RunResult indexed = box.irscan(command);
    command.emplace_back("--no-index");
    EXPECT_EQ(box.irscan(command).out, indexed.out) << command[1];
    return indexed.out;
  }

  Sandbox box;
};

TEST_F(PassedOver, IrIsVerifiedUnderOtherSuffixes) {
  for (const char* name : {"t/a.llir", "t/b.ir", "t/c.txt"})
    box.write(name, "; a comment\n\n" + invalid_module());
  box.write("t/mlir.ir", "module {\n  func.func @f() { return }\n}\n");
  EXPECT_THAT(verified({"t"}), ElementsAre("t/a.llir", "t/b.ir"));
  EXPECT_THAT(json_each(scan({"t"}), "not_verified", "path"), ElementsAre("t/c.txt"));
  EXPECT_EQ(finds({"search", "op:add lang:ll", "-l"}), "t/a.llir\nt/b.ir\nt/c.txt\n");
  EXPECT_EQ(finds({"match", "add(_, 1)", "-l"}), "t/a.llir\nt/b.ir\n");
  EXPECT_EQ(box.irscan({"xref", "%a", "t/b.ir"}).exit_code, 0);

  // The index has a record of the file from its folder's scan, and then one from its own.
  EXPECT_EQ(box.irscan({"match", "add(_, 1)", "t/c.txt"}).exit_code, 0);
  EXPECT_THAT(verified({"t/c.txt"}), ElementsAre("t/c.txt"));
  EXPECT_THAT(verified({"t"}), ElementsAre("t/a.llir", "t/b.ir"));
  EXPECT_THAT(verified({"t", "t/c.txt"}), ElementsAre("t/a.llir", "t/b.ir", "t/c.txt"));
}

TEST_F(PassedOver, WhatQuotesIrIsNotVerifiedEvenIfNamed) {
  box.write("a.md", invalid_module());
  box.write("a.py", "IR = '''\n" + invalid_module() + "'''\n");
  box.write("a.rs", "const IR: &str = r#\"\n; ModuleID = 'a'\n" + invalid_module() + "\"#;\n");
  box.write("README", "Faults\n======\n\n" + invalid_module());
  box.write("Makefile", "define run\n\t@echo (a)\nendef\n");
  const RunResult report = scan({"a.md", "a.py", "a.rs", "README", "Makefile"});
  EXPECT_EQ(json_at(report, "summary/modules"), "0");
  EXPECT_THAT(json_each(report, "not_verified", "path"), ElementsAre("README", "a.rs"));
}

TEST_F(PassedOver, TitlesAroundModulesAreLeftOut) {
  const std::string dump = "-----LLVM DUMP f-----\n" + valid_module() + "=====\n" +
                           "-----ASSEMBLY f-----\n\t.text\n=====\nOPTIMIZED DUMP f\n" +
                           invalid_module() + "=====\n";
  box.write("dump.txt", dump);
  for (const RunResult& report : {scan({"dump.txt"}), box.irscan({"-", "--report=json"}, dump)}) {
    EXPECT_THAT(json_each(report, "modules", "verdict"), ElementsAre("valid", "invalid"));
    EXPECT_EQ(json_at(report, "modules/1/diagnostics/0/line"), "11");
  }
  const auto bundled = [](const std::string& target, const std::string& module) {
    return fmt::format("\n; __CLANG_OFFLOAD_BUNDLE____START__ {0}\n{1}"
                       "\n; __CLANG_OFFLOAD_BUNDLE____END__ {0}\n",
                       target, module);
  };
  box.write("both.ll", bundled("gpu", invalid_module()) + bundled("host", valid_module()));
  EXPECT_THAT(json_each(scan({"both.ll"}), "modules", "part"), ElementsAre("gpu", "host"));
  EXPECT_THAT(json_each(scan({"both.ll"}), "modules", "verdict"), ElementsAre("invalid", "valid"));
}

TEST_F(PassedOver, ALogIsReadThroughItsTimestamps) {
  const std::string log = "RUN: at line 1\n; *** IR Dump After A on [module] ***\n"
                          "; ModuleID = 'm'\n%T = type { i8 }\n\n"
                          "; *** IR Dump After B on f ***\ndefine i32 @f() {\n  %t = alloca %T\n"
                          "  %a = add i32 %a, 1\n  ret i32 0\n}\n##[error]Process failed\n";
  for (const std::string stamp :
       {"2026-01-02T03:04:05.6789012Z ", "build\tRun tests\t2026-01-02T03:04:05.6789012Z ",
        "2026-01-02T03:04:05.678901Z 01E ", "[2026-01-02T03:04:05.678Z] ", "[03:04:05] ",
        "03:04:05  ", "\33_bk;t=1767323045678\a", "2026-01-02T03:04:05.6Z #12 3.456 "}) {
    SCOPED_TRACE(stamp);
    std::string stamped;
    for (size_t at = 0; at < log.size(); at = log.find('\n', at) + 1)
      stamped += stamp + log.substr(at, log.find('\n', at) + 1 - at);
    EXPECT_EQ(without_timestamps(stamped), log);
    box.write("t/job.txt", stamped);
    const RunResult report = scan({"t"});
    EXPECT_THAT(json_each(report, "modules", "verdict"), ElementsAre("valid", "invalid"));
    EXPECT_EQ(json_at(report, "logs/0/first_broken"), "B on f");
    EXPECT_EQ(json_at(report, "modules/1/diagnostics/0/line"), "9");
    EXPECT_EQ(json_at(report, "modules/1/diagnostics/0/column"), std::to_string(stamp.size() + 3));
    EXPECT_THAT(finds({"search", "op:add operand1:1"}), HasSubstr("t/job.txt:9:"));
    EXPECT_THAT(finds({"match", "add(_, 1)"}), HasSubstr("t/job.txt:9:"));
    EXPECT_THAT(box.irscan({"xref", "%t", "t/job.txt"}).out, HasSubstr("alloca"));
  }
}

TEST_F(PassedOver, AModuleWithANulIsFoundByItsVerdict) {
  box.write("t/nul.ll", std::string("; \0\n", 4) + invalid_module());
  box.write("t/wide.ll", std::string("\xFF\xFE"
                                     "d\0e\0",
                                     6));
  EXPECT_EQ(finds({"search", "verdict:invalid", "-l"}), "t/nul.ll\n");
  EXPECT_EQ(finds({"search", "rule:verifier/ op:add", "-l"}), "t/nul.ll\n");
  EXPECT_EQ(finds({"search", "rule:parser/", "-l"}), "t/wide.ll\n");
  EXPECT_EQ(finds({"search", "verdict:too-large", "-l", "--max-size", "20"}), "t/nul.ll\n");
}

TEST_F(PassedOver, OddBytesHideNoModuleOrLog) {
  const std::string nul("; \0\n", 4);
  const std::string banner = "; *** IR Dump After A on f ***\n";
  box.write("t/nul.ir", nul + invalid_module());
  box.write("t/nul.log", nul + banner + invalid_module());
  box.write("ir", "; a comment\n" + invalid_module());
  box.write("log", banner + invalid_module());
  run(R"(tr '\n' '\r' < ir > t/cr.ir && iconv -t UTF-16 ir > t/wide.ir &&)"
      R"(iconv -t UTF-16 log > t/wide.log && sed 's/^/[03:04:05] /; 1G' log > t/stamped.log)");
  const RunResult report = scan({"t"});
  EXPECT_THAT(json_each(report, "modules", "path"),
              ElementsAre("t/cr.ir", "t/nul.ir", "t/nul.log", "t/stamped.log", "t/wide.ir"));
  EXPECT_EQ(json_at(report, "summary/verdicts/invalid"), "4");
  EXPECT_THAT(json_each(report, "not_verified", "path"), ElementsAre("t/wide.log"));
  EXPECT_THAT(box.irscan({"t/wide.log"}).out, HasSubstr("is UTF-16"));
}

TEST_F(PassedOver, ALogThatCannotBeReadIsCounted) {
  box.write("log", "; *** IR Dump After A on f ***\n" + invalid_module());
  box.write("t/lit.txt", "# RUN: at line 1\n" + box.read("log"));
  box.write("t/a.ll", valid_module());
  run("sed 's/^/12: /' log > t/ctest.txt && zip -q t/logs.zip t/ctest.txt");
  EXPECT_THAT(json_each(scan({"t"}), "not_verified", "path"),
              ElementsAre("t/ctest.txt", "t/lit.txt", "t/logs.zip"));
  EXPECT_THAT(box.irscan({"t"}).out, HasSubstr("Nothing unexpected in what could be read."));
  for (const char* path : {"t/ctest.txt", "t/lit.txt", "t/logs.zip"})
    EXPECT_EQ(scan({path}).exit_code, 2) << path;
}

TEST_F(PassedOver, AScanNamesTheGlobsThatItTakesFromTheIndex) {
  box.write("t/a.ll", valid_module());
  box.write("t/b.ll", invalid_module());
  EXPECT_THAT(box.irscan({"t", "--include", "a.ll"}).err, IsEmpty());
  EXPECT_THAT(box.irscan({}).err, HasSubstr("t was scanned with --include a.ll"));
}

TEST_F(PassedOver, AMergeNamesWhatGitIgnores) {
  run("git init -q t && touch t/{a,b,c,d}.ll && echo '[abc].ll' > t/.gitignore &&"
      "irscan t --shard 0/2 --index s0 && irscan t --shard 1/2 --index s1");
  EXPECT_THAT(json_each(scan({"merge", "s0", "s1", "--no-index"}), "not_verified", "path"),
              ElementsAre("t/a.ll", "t/b.ll", "t/c.ll"));
}

TEST_F(PassedOver, TheSummaryCountsWhatWasNotVerified) {
  box.write("t/a.mir", "---\nname: f\nbody: |\n  bb.0:\n...\n");
  box.write("t/b.dxil", std::string("DXBC\0\0\0\0DXILBC\xC0\xDE", 16));
  box.write("t/c.ll", valid_module());
  run("tar cf t/d.tar t/a.mir");
  const RunResult result = box.irscan({"t"});
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_THAT(result.out, HasSubstr("machine code is not verified, in 2 files (t/a.mir, t/d.tar)"));
  EXPECT_THAT(result.out, HasSubstr("a DXContainer is not verified, in 1 file (t/b.dxil)"));
  EXPECT_THAT(json_each(scan({"t"}), "not_verified", "kind"),
              ElementsAre("machine-code", "dx-container", "machine-code"));
}

TEST_F(PassedOver, BracesMatchAtAnyDepth) {
  for (const char* name : {"t/a.ll", "t/sub/a.ll", "t/sub/c.ll", "t/sub/in/b.ll", "t/sub/{.ll"})
    box.write(name, "");
  EXPECT_THAT(verified({"t", "--include", "{a,b}.ll"}),
              ElementsAre("t/a.ll", "t/sub/a.ll", "t/sub/in/b.ll"));
  EXPECT_THAT(verified({"t", "--exclude", "{in,out}", "--exclude", "**/{a,[{]}.{ll,bc}"}),
              ElementsAre("t/sub/c.ll"));
}

TEST_F(PassedOver, WhatGitTracksIsNotIgnored) {
  const std::pair<std::string, std::string> kinds_of_index[] = {
      {"", "true"},
      {"", "git update-index --index-version 4"},
      {"", "git update-index --split-index"},
      {"", "git update-index --skip-worktree a.ll"},
      {"--object-format=sha256", "true"}};
  for (const auto& [init_flags, change] : kinds_of_index) {
    SCOPED_TRACE(init_flags + change);
    run(fmt::format(
        "rm -rf t && mkdir -p t/build/deep t/out && cd t && git init -q {} &&"
        "touch a.ll b.ll build/deep/{{c,d}}.ll build/e.llir out/f.ll &&"
        "printf '*.ll\\nbuild/\\nout/\\n' > .gitignore && echo '!*' > build/.gitignore &&"
        "git add -f a.ll && {} && git add -f build/deep/c.ll",
        init_flags, change));
    EXPECT_THAT(verified({"t"}), ElementsAre("t/a.ll", "t/build/deep/c.ll"));
  }
  box.write("t/build/.gitignore", "*.ll\n");
  EXPECT_THAT(verified({"t/build/deep"}), ElementsAre("t/build/deep/c.ll"));

  box.write("t/.git/index", box.read("t/.git/index").substr(0, 70));
  EXPECT_THAT(box.irscan({"t"}).err, HasSubstr(".git/index cannot be read"));
  EXPECT_EQ(verified({"t"}).size(), 6);
}

TEST_F(PassedOver, AWorktreeHasItsOwnIndexAndTheSharedExcludes) {
  run("git init -q main && cd main && touch a.ll && git add a.ll &&"
      "git -c user.name=a -c user.email=a@b commit -qm a && git worktree add -q ../t &&"
      "echo '*.ll' > .git/info/exclude && cd ../t && touch b.ll c.ll && git add -f b.ll &&"
      "git config core.fsmonitor 'touch ran-a-program'");
  EXPECT_THAT(verified({"t"}), ElementsAre("t/a.ll", "t/b.ll"));
  EXPECT_THAT(box.irscan({"t"}).out, HasSubstr("git ignores is not verified, in 1 file (t/c.ll)"));
  EXPECT_EQ(json_at(scan({"t", "t/c.ll"}), "not_verified"), "missing");
  EXPECT_THAT(box.shell("find . -name ran-a-program").out, IsEmpty());
}

} // namespace
} // namespace irscan::testing
