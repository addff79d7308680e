#include "helpers/modules.h"
#include "helpers/reports.h"

#include <gmock/gmock.h>

#include <unistd.h>

namespace irscan::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Scan : public ::testing::Test, public Sandbox {
protected:
  RunResult scan(Words arguments) const {
    arguments.insert(arguments.end(), {"--report=json", "--no-index"});
    return irscan(arguments);
  }
  Words paths(const Words& arguments) const {
    return json_each(scan(arguments), "modules", "path");
  }
  void write_modules(const Words& files) const {
    for (const std::string& file : files)
      write(file, valid_module());
  }
};

TEST_F(Scan, NoFileEndsIt) {
  for (const char* name : {"block-comment.ll", "crash-stack-smash.ll", "hang-scope-cycle.ll",
                           "huge-summary-id.ll", "page-brace.ll"})
    copy_case(name);
  write_modules({"a.ll", "d.ll", "z.ll"});
  const RunResult result = scan({".", "--timeout", "3", "-j1"});
  const char* of_comment = llvm_major_version() >= 21 ? "invalid" : "parse-error";
  const char* of_cycle = llvm_has_assertions ? "fatal" : "timeout";
  const char* of_summary = prefers_tuned_engine() ? "too-large" : "valid"; // the other skips it
  EXPECT_THAT(
      json_each(result, "modules", "verdict"),
      ElementsAre("valid", of_comment, "fatal", "valid", of_cycle, of_summary, "valid", "valid"));
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_EQ(result.err, "");
}

TEST_F(Scan, ACrashInTheParserHasAParsersRule) {
  copy_case("crash-stack-smash.ll");
  write_modules({"a.ll"}); // its job leaves the worker in the verifier's stage
  EXPECT_THAT(json_at(scan({".", "-j1"}), "modules/1/diagnostics/0/rule"),
              ::testing::StartsWith("parser/llvm-crashed"));
}

TEST_F(Scan, NoWorkerOutlivesIt) {
  copy_case("hang-scope-cycle.ll");
  for (const std::string signal : {"KILL", "TERM"}) {
    const RunResult result = shell(R"(
      irscan . & scan=$!
      until worker=$(cat /proc/$scan/task/*/children) && grep -qs worker /proc/${worker% }/comm
      do sleep 0.02; done
      kill -)" + signal + R"( $scan; wait $scan
      for try in {1..500}; do
        grep -qs 'State:.[RSD]' /proc/${worker% }/status || exit 0
        sleep 0.02
      done
      kill -KILL $worker; exit 1)");
    EXPECT_EQ(result.exit_code, 0) << signal;
  }
}

TEST_F(Scan, NoWorkerThatReplacedAnotherOutlivesIt) {
  copy_case("crash-stack-smash.ll");
  copy_case("hang-scope-cycle.ll");
  const RunResult result = shell(R"(
    printf ';%9999s' >> crash-stack-smash.ll # the largest file goes first
    irscan . -j1 & scan=$!
    # The template, and the copy that hangs.
    until workers=($(cat /proc/$scan/task/*/children)) && ((${#workers[@]} == 2))
    do sleep 0.02; done
    kill -KILL $scan; wait $scan
    for try in {1..500}; do
      grep -qs 'State:.[RSD]' /proc/{${workers[0]},${workers[1]}}/status || exit 0
      sleep 0.02
    done
    kill -KILL ${workers[@]}; exit 1)");
  EXPECT_EQ(result.exit_code, 0);
}

TEST_F(Scan, GivesTheSameReportWhateverTheThreadsOrTheProcess) {
  for (int file = 0; file < 60; ++file)
    write("d" + std::to_string(file % 7) + "/" + std::to_string(file) + ".ll",
          file % 3 == 0 ? invalid_module() : valid_module());
  const std::string modules = json_at(scan({".", "-j1"}), "modules");
  EXPECT_EQ(json_at(scan({".", "-j5"}), "modules"), modules);
  EXPECT_EQ(json_at(scan({".", "--in-process"}), "modules"), modules);
  EXPECT_EQ(json_at(scan({"."}), "summary/verdicts/invalid"), "20");
  EXPECT_EQ(json_at(scan({".", "--no-verify"}), "modules"), "[]");
}

TEST_F(Scan, ListsWhatItSkipsWithTheReason) {
  write_modules({"t/a.ll"});
  write("t/image.png", std::string("\x89PNG\0\0", 6));
  shell("cd t; mkfifo pipe.ll; ln -s . loop; ln -s self.ll self.ll; ln -s nowhere broken.ll;"
        "ln -s a.ll link.ll");
  const RunResult result = scan({"t"});
  EXPECT_THAT(json_each(result, "skipped", "path"),
              ElementsAre("t/broken.ll", "t/image.png", "t/loop", "t/pipe.ll", "t/self.ll"));
  EXPECT_THAT(json_each(result, "skipped", "reason"),
              ElementsAre("broken link", "binary", "link loop", "pipe", "link loop"));
  EXPECT_THAT(json_each(result, "modules", "path"), ElementsAre("t/a.ll", "t/link.ll"));
  EXPECT_EQ(result.exit_code, 0);
}

TEST_F(Scan, EntersEachFolderOnceUnderThePathWithTheFewestLinks) {
  for (const char name : std::string_view("abcdefghi"))
    write(std::string("ring/") + name + "/m.ll", valid_module());
  shell("cd ring; for a in ?; do for b in ?; do [ $a = $b ] || ln -s ../$b $a/$b; done; done");
  const RunResult whole = scan({"ring"});
  EXPECT_EQ(json_at(whole, "summary/files"), "9");
  EXPECT_EQ(json_at(whole, "modules/8/path"), "ring/i/m.ll");
  EXPECT_EQ(json_each(whole, "skipped", "reason"), Words(72, "repeated folder"));
  EXPECT_EQ(whole.exit_code, 0);
  shell("for folder in ring/?; do touch $folder/notes; done");
  EXPECT_EQ(json_at(scan({"ring", "--include", "*.ll"}), "summary/files"), "9");
  shell("rm ring/?/notes");
  const RunResult part = scan({"ring/i"});
  EXPECT_EQ(json_at(part, "summary/files"), "9");
  EXPECT_EQ(json_at(part, "modules/7/path"), "ring/i/h/m.ll");
}

TEST_F(Scan, OfTwoLinksToOneFolderFollowsTheFirstButReadsAnyPath) {
  write_modules({"away/top.ll", "away/sub/low.ll", "t/z/own.ll"});
  shell("cd t; ln -s ../away/sub a; ln -s ../away b; ln -s ../away c; ln -s z d");
  const RunResult result = scan({"t"});
  EXPECT_THAT(json_each(result, "modules", "path"),
              ElementsAre("t/a/low.ll", "t/b/top.ll", "t/z/own.ll"));
  EXPECT_THAT(json_each(result, "skipped", "path"), ElementsAre("t/b/sub", "t/c", "t/d"));
  EXPECT_THAT(json_each(scan({"t/d", "t/z"}), "modules", "path"),
              ElementsAre("t/d/own.ll", "t/z/own.ll"));
  EXPECT_EQ(json_at(scan({".", "t", "--exclude", "away"}), "skipped"), json_at(result, "skipped"));
  EXPECT_THAT(json_each(scan({"t", "--exclude", "{b,z}"}), "modules", "path"),
              ElementsAre("t/a/low.ll", "t/c/top.ll", "t/d/own.ll"));
}

TEST_F(Scan, ALinkGivesTheFilesThatWereLeftOutOfItsFolder) {
  write_modules({"t/v2/a.ll", "t/v2/b.ll", "t/v2/sub/c.ll"});
  shell("ln -s v2 t/current");
  const auto paths = [&](const Words& words) { return json_each(scan(words), "modules", "path"); };
  EXPECT_THAT(paths({"t", "--include", "current/sub/*.ll"}), ElementsAre("t/current/sub/c.ll"));
  EXPECT_THAT(paths({"t", "--exclude", "v2/a.ll"}),
              ElementsAre("t/current/a.ll", "t/v2/b.ll", "t/v2/sub/c.ll"));
  write("t/.gitignore", "/v2/b*\n/v2/sub\n");
  EXPECT_THAT(paths({"t"}), ElementsAre("t/current/b.ll", "t/current/sub/c.ll", "t/v2/a.ll"));
}

TEST_F(Scan, TheLastIgnoreRuleWinsWhetherOrNotItHasAWildcard) {
  write_modules({"t/a1.ll", "t/a2.ll", "t/b1.ll", "t/c.ll", "t/s/c.ll", "t/s/d.ll", "t/e.ll"});
  write("t/.gitignore", "!a1.ll\na*\n!a2.ll\nb1.ll\n!b*\n/c.ll\n**/d.ll\ne.ll/\n");
  EXPECT_THAT(json_each(scan({"t"}), "modules", "path"),
              ElementsAre("t/a2.ll", "t/b1.ll", "t/e.ll", "t/s/c.ll"));
}

TEST_F(Scan, APipeNamedOutrightIsAnErrorAndNoRoot) {
  write_modules({"t/a.ll"});
  const RunResult result = shell("irscan t <(cat t/a.ll) /dev/stdin --report=json < t/a.ll");
  EXPECT_THAT(json_each(result, "skipped", "reason"),
              ElementsAre("unreadable: it is a pipe; give - to read standard input"));
  EXPECT_EQ(result.exit_code, 2);
  const RunResult later = irscan({"search", "-l", "define"});
  EXPECT_EQ(later.out, "t/a.ll\n");
  EXPECT_EQ(later.exit_code, 0);
}

TEST_F(Scan, AnUnreadableFileMeansExitTwoAfterTheWholeReport) {
  write("bad.ll", invalid_module());
  write_modules({"secret.ll"});
  const std::string as_user =
      geteuid() == 0 ? "setpriv --bounding-set=-dac_override,-dac_read_search " : "";
  const RunResult result =
      shell("chmod 0 secret.ll; " + as_user + "irscan . absent.ll --report=json");
  EXPECT_THAT(
      json_each(result, "skipped", "reason"),
      ElementsAre("unreadable: no such file or directory", "unreadable: permission denied"));
  EXPECT_EQ(json_at(result, "modules/0/verdict"), "invalid");
  EXPECT_EQ(result.exit_code, 2);
}

TEST_F(Scan, LeavesOutWhatGitDoes) {
  write_modules({"a.ll", "gen1.ll", "gen_keep.ll", "build/b.ll", "s/build/c.ll", "s/top.ll",
                 "top.ll", "s/x/y/deep.ll", "s/x/deep.ll", "s/local.ll", "local.ll", "#.ll",
                 "s/gen2.ll"});
  write(".gitignore", "# note\r\ngen*.ll\r\n!gen_keep.ll\nbuild/\n/top.ll  \ns/**/deep.ll\n\\#.ll");
  write("s/.gitignore", "local.ll\n!gen2.ll\n");
  const RunResult git =
      shell("git init -q . && git -c core.excludesFile= ls-files -o --exclude-standard '*.ll'");
  write_modules({".git/hidden.ll"});
  std::string found;
  for (const std::string& path : paths({"."}))
    found += path + '\n';
  EXPECT_EQ(found, "a.ll\ngen_keep.ll\nlocal.ll\ns/gen2.ll\ns/top.ll\n");
  EXPECT_EQ(found, git.out);
  EXPECT_THAT(paths({"s"}), ElementsAre("s/gen2.ll", "s/top.ll"));
  EXPECT_THAT(paths({"build", "top.ll"}), ElementsAre("build/b.ll", "top.ll"));
  EXPECT_EQ(paths({".", "--no-ignore"}).size(), 13U);
}

TEST_F(Scan, GlobsMatchBelowTheRootAndExclusionWins) {
  write_modules({"t/a.ll", "t/V/b.ll", "t/V/Inputs/c.ll", "t/W/d.ll"});
  EXPECT_THAT(paths({"--include", "V/*", "t"}), ElementsAre("t/V/Inputs/c.ll", "t/V/b.ll"));
  EXPECT_THAT(paths({"t", "--include", "V", "--exclude", "Inputs"}), ElementsAre("t/V/b.ll"));
  EXPECT_THAT(paths({"t", "--include", "**/a.ll", "--include", "*/{d,e}.ll"}),
              ElementsAre("t/W/d.ll", "t/a.ll"));
  EXPECT_THAT(paths({"t", "--include", "t/*"}), ElementsAre());
  EXPECT_THAT(scan({"t", "--exclude", "[a"}).err, HasSubstr("bad glob '[a'"));
}

TEST_F(Scan, PrintsEachPathOnceInOrderAsSeenFromHere) {
  write_modules({"t/a-b.ll", "t/a/x.ll", "t/a.ll", "u/y.ll"});
  EXPECT_THAT(paths({"u", "./t/", "t/a", "t/a.ll"}),
              ElementsAre("t/a-b.ll", "t/a.ll", "t/a/x.ll", "u/y.ll"));
  EXPECT_THAT(paths({path("u")}), ElementsAre(path("u/y.ll")));
  EXPECT_THAT(json_each(shell("cd t/a; irscan .. --report=json --no-index"), "modules", "path"),
              ElementsAre("../a-b.ll", "../a.ll", "x.ll"));
}

TEST_F(Scan, ReadsStandardInputAndMakesNoIndexForIt) {
  const RunResult result = irscan({"-", "--report=json"}, invalid_module());
  EXPECT_EQ(json_at(result, "modules/0/path"), "-");
  EXPECT_EQ(json_at(result, "modules/0/verdict"), "invalid");
  EXPECT_THAT(irscan({}).out, HasSubstr("Usage:"));
  EXPECT_EQ(shell("ls -A").out, "");
}

TEST_F(Scan, BadFlagsAreNamed) {
  for (const Words& flags : std::vector<Words>{{"--timeout", "0"},
                                               {"--max-size", "3X"},
                                               {"--shard", "4/4"},
                                               {"--report", "xml"},
                                               {"--colour"}}) {
    const RunResult result = irscan(flags);
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.err, HasSubstr(flags[0]));
  }
}

} // namespace
} // namespace irscan::testing
