// The disk fills up, and files shrink or vanish, while irscan runs.
#include "helpers/modules.h"
#include "helpers/reports.h"

#include <gmock/gmock.h>

#include <fstream>
#include <sys/wait.h>
#include <unistd.h>

namespace irscan::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Mishap : public ::testing::Test, public Sandbox {
protected:
  /// A test that is large enough to be mapped.
  static std::string padded(const std::string& module, size_t size) {
    std::string text = "; RUN: opt %s | FileCheck %s\n" + module;
    while (text.size() < size)
      text += "; CHECK: %a = add i32 %b, 1\n";
    return text;
  }

  /// Waits until the process has mapped the file, or has ended.
  void await_mapping(const Process& process, std::string_view name) const {
    siginfo_t ended{};
    while (waitid(P_PID, process.id(), &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           ended.si_pid == 0) {
      std::ifstream maps("/proc/" + std::to_string(process.id()) + "/maps");
      for (std::string line; std::getline(maps, line);)
        if (line.ends_with(path(name)))
          return;
    }
  }
};

TEST_F(Mishap, AFullDiskCostsANoticeAndTheOldIndexAnswers) {
  write("disk/mounted-here", "");
  if (const RunResult mount = shell("unshare -rm mount -t tmpfs none disk"); mount.exit_code != 0)
    GTEST_SKIP() << "this user may not mount a small disk: " << mount.err;
  write("t/a.ll", valid_module());
  write("b.ll", invalid_module());
  // One more page is freed each time, so that each write in turn is the one that fails.
  write("script", R"sh(
    mount -t tmpfs -o size=2m none disk && irscan t --index disk/index >/dev/null || exit
    mv b.ll t
    cat /dev/zero >disk/filler 2>/dev/null
    irscan t --no-index -o disk/report 2>&1
    echo "exit $?"
    while [ -s disk/filler ]; do
      verdicts=$(irscan t --index disk/index --report=json 2>notice | jq -r '.modules[].verdict')
      found=$(irscan search -l --cached --index disk/index define 2>&1)
      echo $verdicts, $found, $(cat notice)
      [ -s notice ] || break
      truncate -s -4096 disk/filler
    done | uniq)sh");
  EXPECT_EQ(shell("unshare -rm bash script").out,
            "irscan: cannot write disk/report: no space left on device\nexit 2\n"
            "valid invalid, t/a.ll, irscan: cannot write the index in disk/index: "
            "no space left on device\n"
            "valid invalid, t/a.ll t/b.ll,\n");
}

TEST_F(Mishap, EveryCommandReportsAFileCutShortUnderItsMapping) {
  const std::string text = padded(valid_module(), 8 << 20);
  for (const Words& command : std::vector<Words>{{"search", "in:check op:sub", "big.ll"},
                                                 {"xref", "f", "big.ll"},
                                                 {"match", "ret(_)", "big.ll"},
                                                 {"lint", "big.ll"},
                                                 {"big.ll", "--index", "index"}}) {
    // The cut may come after the last read, and then nothing is wrong.
    RunResult result;
    for (int attempt = 0; attempt < 50 && result.exit_code < 2; ++attempt) {
      write("big.ll", text);
      shell("rm -rf index");
      Process process = start_irscan(command);
      await_mapping(process, "big.ll");
      ASSERT_EQ(truncate(path("big.ll").c_str(), 0), 0);
      result = process.wait();
    }
    EXPECT_EQ(result.exit_code, 2) << command[0];
    EXPECT_THAT(result.err, ::testing::ContainsRegex("big.ll: .*cut short")) << command[0];
  }
  write("big.ll", invalid_module());
  EXPECT_EQ(json_at(irscan({"--index", "index", "--report=json"}), "modules/0/verdict"), "invalid");
}

TEST_F(Mishap, AFileThatVanishesKeepsItsVerdictIfMappedAndIsReportedIfNot) {
  SKIP_WITHOUT_A_HANG();
  copy_case("hang-scope-cycle.ll");
  write("t/mapped.ll", padded(read("hang-scope-cycle.ll"), 1 << 20));
  write("t/waiting.ll", valid_module());
  Process scan = start_irscan({"t", "-j1", "--timeout", "2", "--report=json"});
  await_mapping(scan, "t/mapped.ll");
  unlink(path("t/mapped.ll").c_str());
  unlink(path("t/waiting.ll").c_str());
  const RunResult result = scan.wait();
  EXPECT_THAT(json_each(result, "modules", "verdict"), ElementsAre("timeout"));
  EXPECT_THAT(json_each(result, "skipped", "path"), ElementsAre("t/waiting.ll"));
  EXPECT_THAT(json_at(result, "skipped/0/reason"), HasSubstr("no such file"));
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_EQ(json_at(irscan({"--report=json"}), "summary/files"), "0");
}

} // namespace
} // namespace irscan::testing
