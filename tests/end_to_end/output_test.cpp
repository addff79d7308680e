// Where -o may write, what a failure leaves there, and what services need of a report.
#include "helpers/modules.h"
#include "helpers/reports.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

class OutputFile : public ::testing::Test, public Sandbox {
protected:
  OutputFile() { write("t/a.ll", invalid_module()); }

  void expect_refusal(const std::string& line, const std::string& file) const {
    const std::string before = read(file);
    const RunResult result = shell(line);
    EXPECT_EQ(result.exit_code, 2) << line;
    EXPECT_THAT(result.err, HasSubstr("would overwrite")) << line;
    EXPECT_EQ(read(file), before) << line;
  }
};

TEST_F(OutputFile, IsNoneOfTheInputs) {
  shell("ln -s t/a.ll link; irscan t --index shard --shard 0/1");
  for (const char* command : {"scan t", "lint t", "rules t", "bench t", "merge shard --no-index"})
    for (const char* name : {"t/a.ll", "link"})
      expect_refusal(fmt::format("irscan {} -o {}", command, name), "t/a.ll");

  write("t/test.s", "# RUN: true\n");
  write("t/passes.log", "; *** IR Dump After P on f ***\n" + valid_module());
  write("t/a.c", "int a;\n");
  write("t/cut.zip", "PK\3\4");
  assemble("t/a.o", valid_module());
  for (const std::string name : {"t/test.s", "t/passes.log", "t/a.c", "t/a.o", "t/cut.zip"})
    expect_refusal("irscan t -o " + name, name);

  write("notes.txt", "notes\n");
  write("elsewhere/b.ll", valid_module());
  expect_refusal("irscan -o elsewhere/b.ll t", "elsewhere/b.ll");
  expect_refusal("irscan notes.txt -o notes.txt", "notes.txt");
  expect_refusal("irscan - -o t/a.ll <t/a.ll", "t/a.ll");
  expect_refusal("ln -s ../elsewhere t; irscan t -o elsewhere/b.ll", "elsewhere/b.ll");
}

TEST_F(OutputFile, MayBeTheLastReportWithinTheTree) {
  write("t/b.ll", "; RUN: opt %s | FileCheck %s\n; RUN : opt %s\n; CHECK-NXET: a\n");
  for (const char* command : {"scan", "lint"})
    for (const char* format : {"text", "json", "sarif", "junit"}) {
      const std::string line = fmt::format("irscan {} t --report={} -o t/out.txt", command, format);
      shell(line);
      EXPECT_EQ(shell(line).exit_code, 1) << line;
    }
}

TEST_F(OutputFile, IsTheBaselineOnlyAsJson) {
  for (const char* command : {"scan", "lint"}) {
    shell(fmt::format("irscan {} t --report=json -o b.json", command));
    const std::string line = fmt::format("irscan {} t --baseline b.json -o ./b.json", command);
    expect_refusal(line, "b.json");
    expect_refusal(line + " --report=sarif", "b.json");
    EXPECT_EQ(shell(line + " --report=json").exit_code, 0);
    EXPECT_THAT(read("b.json"), HasSubstr("\"baseline\""));
  }
  expect_refusal("irscan bench --baseline b.json -o b.json", "b.json");
}

TEST_F(OutputFile, KeepsItsLinksAndMode) {
  write("real/report", "old");
  const RunResult result = shell(R"(
    chmod 640 real/report; ln -s report real/near; ln -s real/near far; ln -s real/new dangling
    umask 022; irscan t -o far; irscan t -o dangling
    stat -c '%F %a' far real/near real/report dangling real/new; ls -A real | xargs)");
  EXPECT_EQ(result.out, "symbolic link 777\nsymbolic link 777\nregular file 640\n"
                        "symbolic link 777\nregular file 644\nnear new report\n");
  EXPECT_THAT(read("real/report"), HasSubstr("1 unexpected result"));
}

TEST_F(OutputFile, OutlivesAFailure) {
  for (int i = 0; i < 20; ++i)
    write(fmt::format("t/{}.ll", i), invalid_module());
  shell("irscan t --shard 0/1 --index shard");
  write("out/report", "old");
  for (const char* line : {"ulimit -f 1; irscan merge shard --no-index -o out/report",
                           "irscan rules no-such-rule t -o out/report"}) {
    EXPECT_EQ(shell(line).exit_code, 2) << line;
    EXPECT_EQ(shell("ls -A out; cat out/*").out, "report\nold") << line;
  }
  EXPECT_THAT(irscan({"t", "-o", "absent/report"}).err,
              HasSubstr("cannot write absent/report: no such file"));
}

TEST_F(OutputFile, ThatIsAPipeOrAnOpenFileIsWrittenInPlace) {
  EXPECT_THAT(shell("mkfifo pipe; irscan t -o pipe & cat pipe; wait; stat -c %F pipe").out,
              HasSubstr("1 unexpected result.\nfifo\n"));
  shell("{ irscan t -o /dev/stdout; echo after; } >>log");
  EXPECT_THAT(read("log"), HasSubstr("1 unexpected result.\nafter\n"));
}

TEST_F(OutputFile, ThatIsAClosedPipeKeepsTheExitCode) {
  EXPECT_EQ(shell("trap '' PIPE; exec 3> >(true); wait $!; irscan t >&3").exit_code, 1);
  const RunResult bench = shell(R"(
    trap '' PIPE; exec 3> >(true) 4>/dev/null; wait $!
    for to in 4 3; do irscan bench --filter alias-chain/512 --repetitions 1 >&$to; echo $?; done)");
  EXPECT_EQ(bench.out, "0\n2\n");
}

TEST(Sarif, DoublesBraces) {
  const RunResult result = Sandbox().irscan({"-", "--report=sarif"}, "define void @f()\n@g");
  EXPECT_THAT(json_at(result, "runs/0/results/0/message/text"), StartsWith("expected '{{' in"));
}

TEST(Sarif, NamesAFileByItsRealPath) {
  const Sandbox box;
  box.write("repository/real/a.ll", invalid_module());
  box.shell("ln -s real repository/link; ln -s repository alias");
  for (const std::string path : {"link", "$PWD/link/a.ll", "../alias/real"})
    EXPECT_EQ(json_at(box.shell("cd alias; irscan --no-index --report=sarif " + path),
                      "runs/0/results/0/locations/0/physicalLocation/artifactLocation/uri"),
              "real/a.ll");
}

TEST(Sarif, HasTheFingerprintOfGitHubsAction) {
  const Sandbox box;
  const std::string comment = " ; é😀\t" + std::string(100, 'x') + "\r\n";
  box.write("a.ll", "; first\r\n@0 = common global i8 1" + comment + "@1 = common global i8 1");
  // These values are what github/codeql-action computes for lines 2 and 3.
  EXPECT_THAT(json_each(box.irscan({"a.ll", "--no-index", "--report=sarif"}), "runs/0/results",
                        "partialFingerprints/primaryLocationLineHash"),
              ElementsAre("b70a716c81a5b4ee:1", "cef6978c94050e49:1"));
}

TEST(Sarif, DropsRepeatsFirstWhenItIsFull) {
  const Sandbox box;
  std::string repeats;
  for (int i = 0; i < 1000; ++i)
    repeats += fmt::format("@{} = common global i8 1\n", i);
  for (int i = 0; i < 25; ++i)
    box.write(fmt::format("t/{}.ll", i), repeats);
  box.write("t/last.ll", invalid_module());
  const RunResult result =
      box.shell("irscan t --no-index --report=sarif | grep -c '\"ruleId\".*phi'");
  EXPECT_THAT(result.err, HasSubstr("25,000 of 25,001 results"));
  EXPECT_EQ(result.out, "1\n");
}

TEST(Junit, HasACaseEvenWithNothingToCheck) {
  const Sandbox box;
  box.write("t/notes.txt", "");
  for (const char* command : {"scan", "lint"})
    EXPECT_THAT(box.irscan({command, "t", "--no-index", "--report=junit"}).out,
                HasSubstr("<skipped message=\"there was nothing to check\"/>\n</testcase>"));
}

} // namespace
} // namespace irscan::testing
