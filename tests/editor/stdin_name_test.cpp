// --stdin-name: a piped buffer is scanned and linted as if it were saved.
#include "helpers/sandbox.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::HasSubstr;

TEST(StdinName, JudgesThePipedTextAsThatFile) {
  const Sandbox box;
  box.write("t/a.ll", "; valid\n");
  ASSERT_EQ(box.irscan({"t"}).exit_code, 0);
  const std::string manifest = box.read(".irscan/manifest");
  for (const Words& command : {Words{"--stdin-name", "t/a.ll"}, {"-", "--stdin-name", "t/a.ll"}}) {
    const RunResult run = box.irscan(command, "\noops");
    EXPECT_EQ(run.exit_code, 1);
    EXPECT_THAT(run.out, HasSubstr("t/a.ll:2:1: error: "));
  }
  EXPECT_EQ(box.read(".irscan/manifest"), manifest);
  EXPECT_THAT(box.irscan({"--stdin-name", "new/b.mir"}, "--- |\n  oops\n...\n").out,
              HasSubstr("new/b.mir:2:3: error: "));
  const RunResult of_c = box.irscan({"--stdin-name", "a.c"}, "int main() {}\n");
  EXPECT_EQ(of_c.exit_code, 0);
  EXPECT_THAT(of_c.err, HasSubstr("no module was found\n"));
}

TEST(StdinName, GivesTheReportsOfTheSavedFile) {
  const Sandbox box;
  const std::string text = "; RUN: opt -S %s | FileCheck %s\n; CHECK: a\n; CHECK-NXT: b\noops\n";
  for (const char* command : {"scan", "lint"}) {
    box.write("t/a.ll", "; old\n");
    const RunResult piped = box.irscan({command, "--report=sarif", "--stdin-name", "t/a.ll"}, text);
    box.write("t/a.ll", text);
    EXPECT_EQ(piped.exit_code, 1);
    EXPECT_EQ(piped.out, box.irscan({command, "--report=sarif", "--no-index", "t/a.ll"}).out);
  }
  box.write("t/.irscan.toml", "[lint]\ndisable = [\"all\"]\n");
  EXPECT_EQ(box.irscan({"lint", "--stdin-name", "t/a.ll"}, text).exit_code, 0);
}

TEST(StdinName, RefusesWhatItCannotMean) {
  const Sandbox box;
  const std::string text = "; RUN: FileCheck %s\n; CHECK: a\n; CHECK-NXT: b\n";
  box.write("t/a.ll", text);
  for (const Words& command : {Words{"t", "--stdin-name", "a.ll"},
                               {"--stdin-name", "t"},
                               {"--stdin-name", "a.ll", "--max-size", "3"},
                               {"--stdin-name", "t/a.ll", "-o", "t/a.ll"},
                               {"lint", "--fix", "--stdin-name", "t/a.ll"}})
    EXPECT_EQ(box.irscan(command, text).exit_code, 2) << command.front();
  EXPECT_EQ(box.read("t/a.ll"), text);
}

} // namespace
} // namespace irscan::testing
