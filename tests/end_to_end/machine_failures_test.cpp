// The machine fails a worker. That must not be stored, or reported, as a file's own fault.
#include "helpers/modules.h"
#include "helpers/own_llvm.h"
#include "helpers/reports.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class MachineFailure : public WithOwnLlvm {
protected:
  /// The worker that verifies a module gets that signal, for as long as the file `cursed` exists.
  void curse(const std::string& signal, bool only_once) const {
    write("t/a.ll", valid_module());
    write("cursed", "");
    build_llvm("own.so", std::string("int raise(int); if (") +
                             (only_once ? R"(remove("cursed") == 0)" : R"(fopen("cursed", "r"))") +
                             ") raise(" + signal + ")");
  }
  RunResult scan() const { return irscan({"t", "--llvm", "own.so", "--report=json"}); }

  void assemble_large(const std::string& name) const {
    std::string text;
    for (int number = 0; number < 20'000; ++number)
      text += valid_module("f" + std::to_string(number));
    assemble(name, text);
    shell("sleep 0.1"); // or the file is too new for the index to be trusted
  }
};

TEST_F(MachineFailure, ASignalThatComesOnceCostsNothing) {
  for (const int signal : {SIGTERM, SIGKILL, SIGSEGV, SIGSTOP}) {
    curse(std::to_string(signal), true);
    EXPECT_EQ(json_at(scan(), "modules/0/verdict"), "valid") << signal;
  }
}

TEST_F(MachineFailure, ASignalThatKeepsComingIsNotStored) {
  curse(std::to_string(SIGTERM), false);
  const RunResult ended = scan();
  EXPECT_THAT(ended.err, HasSubstr("ended from outside: Terminated"));
  EXPECT_EQ(ended.exit_code, 2);

  curse(std::to_string(SIGKILL), false);
  EXPECT_THAT(scan().err, AllOf(HasSubstr("t/a.ll: LLVM was killed"), HasSubstr("tries it again")));
  shell("rm cursed");
  EXPECT_EQ(irscan({"search", "-l", "verdict:valid", "--llvm", "own.so"}).out, "t/a.ll\n");
}

TEST_F(MachineFailure, BitcodeThatMetALimitIsStillSearched) {
  assemble_large("t/a.bc");
  EXPECT_THAT(irscan({"t", "--max-memory", "1M"}).err,
              HasSubstr("t/a.bc: LLVM needed more memory"));
  EXPECT_EQ(irscan({"search", "-l", "f19999"}).out, "t/a.bc\n");
  EXPECT_EQ(irscan({"search", "-l", "f19999", "--cached"}).out, "t/a.bc\n");
}

TEST_F(MachineFailure, ASearchOrMatchThatMeetsALimitNamesTheFileAndFails) {
  assemble_large("t/a.bc");
  for (const Words& command : {Words{"search", "f19999"}, Words{"match", "ret(0)"}}) {
    const RunResult result = irscan({command[0], command[1], "t", "--max-memory", "1M"});
    EXPECT_THAT(result.err, HasSubstr("t/a.bc: LLVM needed more memory")) << command[0];
    EXPECT_EQ(result.exit_code, 2) << command[0];
  }
}

TEST_F(MachineFailure, WorksWhenStartedThroughTheLoader) {
  write("t/a.ll", valid_module());
  EXPECT_THAT(shell("ASAN_OPTIONS=detect_leaks=0 $(ldd $(type -P irscan) | grep -o '/[^ ]*/ld-[^ "
                    "]*') $(type -P irscan) t")
                  .out,
              HasSubstr("1 valid"));
}

TEST_F(MachineFailure, NamesWhatTheSystemLacks) {
  write("t/a.ll", valid_module());
  for (const auto& [fault, cause] : {std::pair("shmget:error=ENOSYS", "System V"),
                                     std::pair("execve:error=ENOENT", "is /proc mounted?")}) {
    const RunResult result =
        shell(std::string("ASAN_OPTIONS=detect_leaks=0 strace -f -o /dev/null -e inject=") + fault +
              " irscan t");
    EXPECT_THAT(result.err, HasSubstr(cause));
    EXPECT_EQ(result.exit_code, 2);
  }
}

} // namespace
} // namespace irscan::testing
