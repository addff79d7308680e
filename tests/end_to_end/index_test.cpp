#include "helpers/modules.h"
#include "helpers/reports.h"

#include <gmock/gmock.h>

#include <csignal>
#include <random>
#include <unistd.h>

namespace irscan::testing {
namespace {

using ::testing::AnyOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

class IndexOnDisk : public ::testing::Test, public Sandbox {
protected:
  /// How many files a scan reads, rather than recalls.
  std::string files_read(Words arguments) const {
    usleep(30'000); // a file as new as this is read again next time
    arguments.emplace_back("--stats");
    const std::string err = irscan(arguments).err;
    const size_t start = err.find("read ") + 5;
    return err.substr(start, err.find(' ', start) - start);
  }
  std::string indexed_files() const { return irscan({"search", "-l", "--cached", "define"}).out; }
  std::string modules(const std::string& flags = "") const {
    return json_at(shell("irscan --report=json " + flags), "modules");
  }
  /// A tree that takes a moment to scan. Its files' names tell which generation it is.
  std::string write_generation(const std::string& name) const {
    shell("rm -rf t");
    std::string filler;
    for (int function = 0; function < 100; ++function)
      filler += valid_module("f" + std::to_string(function));
    std::string paths;
    for (int file = 100; file < 250; ++file) {
      write("t/" + name + std::to_string(file) + ".ll", filler);
      paths += "t/" + name + std::to_string(file) + ".ll\n";
    }
    return paths;
  }
};

TEST_F(IndexOnDisk, ARescanReadsOnlyWhatChanged) {
  for (const char* file : {"t/a.ll", "t/b.ll", "t/s/c.ll"})
    write(file, valid_module());
  EXPECT_EQ(files_read({"t"}), "3");
  EXPECT_EQ(files_read({}), "0");
  write("t/a.ll", invalid_module());
  write("t/s/new.ll", valid_module());
  shell("rm t/b.ll");
  EXPECT_EQ(files_read({"t"}), "2");
  EXPECT_EQ(modules(), modules("t --no-index"));
  EXPECT_EQ(indexed_files(), "t/a.ll\nt/s/c.ll\nt/s/new.ll\n");
  EXPECT_EQ(files_read({"t", "--ignore-run-lines"}), "3");
  EXPECT_EQ(read(".irscan/.gitignore"), "*\n");
}

TEST_F(IndexOnDisk, AnEditThatKeepsSizeAndDateIsSeen) {
  write("a.ll", valid_module());
  files_read({"."});
  shell("touch -r a.ll .irscan/date; sed s/ret/rot/ a.ll >.irscan/new; cat .irscan/new >a.ll;"
        "touch -r .irscan/date a.ll");
  EXPECT_EQ(json_at(irscan({"--report=json"}), "modules/0/verdict"), "parse-error");
}

TEST_F(IndexOnDisk, ATimeoutIsNeverReusedAndNorIsAMissingVerdict) {
  SKIP_WITHOUT_A_HANG();
  copy_case("hang-scope-cycle.ll");
  write("a.ll", valid_module());
  EXPECT_EQ(files_read({".", "--no-verify"}), "2");
  EXPECT_EQ(files_read({".", "--timeout", "1"}), "2");
  EXPECT_EQ(files_read({".", "--timeout", "1"}), "1");
}

TEST_F(IndexOnDisk, KeepsOtherRootsAndTheirGlobs) {
  for (const char* file : {"t/a.ll", "t/s/b.ll", "u/c.ll", "u/skip.ll"})
    write(file, valid_module());
  irscan({"t"});
  EXPECT_THAT(json_each(irscan({"u", "--exclude", "skip*", "--report=json"}), "modules", "path"),
              ElementsAre("u/c.ll"));
  shell("cd t/s; irscan . --include 'none'");
  EXPECT_EQ(indexed_files(), "t/a.ll\nt/s/b.ll\nu/c.ll\n");
  EXPECT_EQ(json_at(irscan({"--report=json"}), "roots"), R"(["t","u"])");
  EXPECT_EQ(shell("rm -r u; irscan").exit_code, 2);
  EXPECT_EQ(json_at(irscan({"--report=json"}), "roots"), R"(["t"])");
}

TEST_F(IndexOnDisk, AScanOfAFolderTakesThePlaceOfTheRootsWithinIt) {
  for (const char* file : {"t/a.ll", "t/gone.ll", "t/s/b.ll", "t.ll"})
    write(file, valid_module());
  shell("irscan t/*.ll t/s t.ll; rm t/gone.ll");
  EXPECT_EQ(irscan({"t"}).exit_code, 0);
  EXPECT_EQ(json_at(irscan({"--report=json"}), "roots"), R"(["t","t.ll"])");
  EXPECT_EQ(indexed_files(), "t.ll\nt/a.ll\nt/s/b.ll\n");
}

TEST_F(IndexOnDisk, AFileThatIsVerifiedOnlyAsAPathStaysARoot) {
  write("t/a.ll", valid_module());
  write("t/bad.txt", invalid_module());
  ASSERT_EQ(irscan({"t", "t/bad.txt"}).exit_code, 1);
  shell("irscan t; irscan t");
  EXPECT_EQ(irscan({}).exit_code, 1);
}

TEST_F(IndexOnDisk, ARootStaysIfAScanOfTheFolderAboveLeavesItsFilesOut) {
  for (const char* file : {"t/a.ll", "t/skip.ll", "t/out/b.ll", "t/mixed/c.ll", "t/mixed/d.ll"})
    write(file, valid_module());
  write("t/.gitignore", "out\nmixed\n");
  shell("git -C t init; git -C t add -f mixed/c.ll; irscan t/*");
  const std::string all = indexed_files();
  irscan({"t", "--exclude", "skip*"});
  EXPECT_EQ(json_at(irscan({"--report=json"}), "roots"), R"(["t","t/mixed","t/out","t/skip.ll"])");
  irscan({"t"});
  EXPECT_EQ(json_at(irscan({"--report=json"}), "roots"), R"(["t","t/mixed","t/out"])");
  EXPECT_EQ(indexed_files(), all);
}

TEST_F(IndexOnDisk, GlobsOfOneRootAreNotTakenForAnothers) {
  for (const char* file : {"t/a.ll", "t/s/b.ll", "u/c.ll", "u/s/d.ll"})
    write(file, valid_module());
  shell("sleep 0.05; irscan t; irscan u --exclude s");
  EXPECT_EQ(shell("irscan search -l define t --exclude s --cached").out, "t/a.ll\n");
  EXPECT_THAT(shell("irscan lint u/s").err, HasSubstr("u/s: the globs that the index records"));
  EXPECT_EQ(shell("irscan u/s >/dev/null; irscan search -l define u --cached").out, "u/c.ll\n");
}

TEST_F(IndexOnDisk, ManySmallChangesLeaveFewSegments) {
  std::string paths;
  for (int file = 10; file < 40; ++file) {
    const std::string name = "f" + std::to_string(file);
    write(name + ".ll", valid_module(name));
    write("f10.ll", valid_module("f10") + "; " + name + "x\n");
    paths += name + ".ll\n";
    irscan({".", "-j1"});
  }
  EXPECT_LE(std::stoi(shell("ls .irscan/*.segment | wc -l").out), 10);
  EXPECT_EQ(indexed_files(), paths);
  EXPECT_EQ(irscan({"search", "--cached", "f17"}).out, "f17.ll:1:define i32 @f17() {\n");
}

TEST_F(IndexOnDisk, DamageIsNoticedAndEveryRootRebuilt) {
  write("t/a.ll", valid_module());
  write("u/b.ll", invalid_module());
  auto poke = [](const std::string& file, int at) {
    return "printf Z | dd conv=notrunc status=none bs=1 of=" + file + " seek=" + std::to_string(at);
  };
  const std::string segment = "$(ls *.segment | head -1)";
  for (const std::string& damage :
       {poke("manifest", 4100), poke("manifest", 8), poke(segment, 4100), "rm " + segment,
        "truncate -s -9 " + segment, std::string(": > manifest"), std::string("rm manifest")}) {
    SCOPED_TRACE(damage);
    irscan({"t", "u"});
    ASSERT_EQ(shell("cd .irscan; " + damage).exit_code, 0);
    EXPECT_EQ(indexed_files(), "t/a.ll\nu/b.ll\n");
    const RunResult rescan = irscan({"t"});
    EXPECT_THAT(rescan.err, HasSubstr("rebuilding the index in .irscan: "));
    EXPECT_EQ(rescan.exit_code, 0);
    EXPECT_EQ(irscan({}).err, "");
    EXPECT_EQ(indexed_files(), "t/a.ll\nu/b.ll\n");
  }
}

// irscan 0.1.0 wrote it, for `irscan t` and then `irscan u --exclude 'skip*'`.
TEST_F(IndexOnDisk, OneOfFormat1IsRebuiltFromItsRoots) {
  for (const char* file : {"t/a.ll", "u/b.ll", "u/skip.ll"})
    write(file, valid_module());
  ASSERT_EQ(shell("cp -R '" + source_path("tests/stored/index-format-1") +
                  "' .irscan; touch .irscan/lock")
                .exit_code,
            0);
  EXPECT_EQ(indexed_files(), "t/a.ll\nu/b.ll\n");
  const RunResult scan = irscan({"--report=json"});
  EXPECT_THAT(scan.err,
              HasSubstr("rebuilding the index in .irscan: manifest has format version 1"));
  EXPECT_THAT(json_each(scan, "modules", "path"), ElementsAre("t/a.ll", "u/b.ll"));
  const RunResult search = irscan({"search", "--cached", "-l", "define"});
  EXPECT_EQ(search.out, "t/a.ll\nu/b.ll\n");
  EXPECT_EQ(search.err, "");
}

TEST_F(IndexOnDisk, BitcodeWithNoTextInItDoesNotStopACount) {
  write("a.ll", valid_module());
  write("cut.bc", "BC\xc0\xde");
  files_read({"."});
  EXPECT_EQ(irscan({"top", "op"}).out, "        1       1  ret\n");
}

TEST_F(IndexOnDisk, FollowsATreeThatIsCopied) {
  write("old/t/a.ll", valid_module());
  const RunResult result = shell("cd old; irscan t >/dev/null; cp -a . ../new; cd ../new;"
                                 "mv t/a.ll t/b.ll; irscan --report=json");
  EXPECT_THAT(json_each(result, "modules", "path"), ElementsAre("t/b.ll"));
}

TEST_F(IndexOnDisk, OneThatCannotBeWrittenCostsANoticeAndTheOldOneStays) {
  write("t/a.ll", valid_module());
  irscan({"t"});
  write("t/b.ll", invalid_module());
  const std::string before = shell("ls .irscan/*.segment; cksum .irscan/manifest").out;
  for (const std::string kilobytes : {"8", "30"}) { // too little for a segment; for the manifest
    const RunResult result = shell("ulimit -f " + kilobytes + "; irscan t --report=json");
    EXPECT_THAT(result.err, HasSubstr("cannot write the index in .irscan: file too large"));
    EXPECT_THAT(json_each(result, "modules", "verdict"), ElementsAre("valid", "invalid"));
    EXPECT_EQ(result.exit_code, 1);
    EXPECT_EQ(shell("ls .irscan/*.segment; cksum .irscan/manifest").out, before);
  }
  EXPECT_THAT(irscan({"t", "--index", "t"}).err, HasSubstr("it holds other files"));
  EXPECT_THAT(irscan({"t", "-o", "/dev/full"}).err, HasSubstr("no space left on device"));
}

TEST_F(IndexOnDisk, WhatIsRefusedAsAnIndexIsStillScanned) {
  write("t/sub/a.ll", invalid_module());
  for (const char* index : {"t/sub", "t/sub/a.ll", "t/index", "t/index"})
    EXPECT_EQ(json_at(irscan({"t", "--index", index, "--report=json"}), "summary/files"), "1")
        << index;
}

TEST_F(IndexOnDisk, SaysWhenItHoldsOnlyAShard) {
  write("t/a.ll", valid_module());
  EXPECT_EQ(irscan({"t", "--shard", "0/2"}).err, "");
  for (const char* command : {"irscan", "irscan search ret", "irscan lint t"})
    EXPECT_EQ(shell(command).err, "irscan: only shard 0/2 of t is covered, as the index records; a "
                                  "scan of that PATH without --shard takes it all\n");
  EXPECT_EQ(irscan({"t"}).err, "");
  EXPECT_EQ(irscan({"search", "ret"}).err, "");
}

TEST_F(IndexOnDisk, AScanThatIsKilledLeavesTheOldIndexOrTheNew) {
  write_generation("old");
  irscan({"t"});
  const std::string new_files = write_generation("new");
  usleep(30'000);
  shell("cp -a .irscan saved");
  std::mt19937 random(6);
  for (int round = 0; round < 24; ++round) {
    shell("rm -rf .irscan; cp -a saved .irscan");
    Process scan = start_irscan({"t"});
    usleep(random() % (2000 << round % 7));
    kill(scan.id(), round % 2 == 0 ? SIGKILL : SIGINT);
    scan.wait();
    // A mixture would show as some of the files to read, and damage as a notice before that.
    ASSERT_THAT(irscan({"t", "--stats"}).err,
                AnyOf(StartsWith("irscan: read 0 of"), StartsWith("irscan: read 150 of")));
    ASSERT_EQ(indexed_files(), new_files);
  }
}

TEST_F(IndexOnDisk, ScansAndSearchesMayRunAtOnce) {
  const std::string files = write_generation("file");
  irscan({"t"});
  // Each scan has other options, so it replaces every segment.
  const RunResult result = shell(R"(
    for limit in 50 51 52 53; do irscan t --timeout $limit >/dev/null || echo failed & done
    for search in {1..40}; do irscan search -l --cached define 2>&1 | wc -l; done | sort -u
    wait)");
  EXPECT_EQ(result.out, "150\n");
  EXPECT_THAT(result.err, ::testing::Not(HasSubstr("the index")));
  EXPECT_EQ(indexed_files(), files);
}

class Shards : public IndexOnDisk {
protected:
  void scan_shards(const std::string& flags = "") const {
    shell("for i in 0 1 2; do irscan t --shard $i/3 --index s$i " + flags + "; done");
  }
  std::string refusal(const std::string& shards) const {
    const RunResult result = shell("irscan merge --index whole " + shards);
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_NE(shell("ls whole").exit_code, 0);
    return result.err;
  }
};

TEST_F(Shards, MergeIntoASingleScansResultWithoutTheFiles) {
  for (int file = 0; file < 12; ++file) {
    const std::string name = std::to_string(file);
    write("t/Inputs/" + name + ".ll", invalid_module());
    write("t/" + name + ".test", "RUN: not llvm-as %S/Inputs/" + name + ".ll\n");
  }
  write("t/unused.ll", invalid_module());
  write("t/binary", std::string(4, '\0'));
  assemble("t/code.bc", valid_module("in_bitcode"));
  shell("ln -s . t/loop");
  usleep(30'000);
  const RunResult single = irscan({"t", "--no-index", "--report=json"});
  ASSERT_EQ(json_at(single, "summary/statuses/expected"), "12");
  scan_shards();
  const RunResult merged = shell(
      "mv t away; irscan merge s2 s0 s1 --index whole --report=json; e=$?; mv away t; exit $e");
  for (const char* field :
       {"roots", "modules", "skipped", "summary/files", "summary/bytes", "summary/statuses"})
    EXPECT_EQ(json_at(merged, field), json_at(single, field)) << field;
  EXPECT_EQ(merged.exit_code, 1);
  EXPECT_EQ(shell("rm -r s?; irscan search --cached --index whole define").out,
            irscan({"search", "--no-index", "define", "t"}).out);
  EXPECT_EQ(files_read({"--index", "whole"}), "0");
}

TEST_F(Shards, ReportAMissingPathAsASingleScanDoes) {
  write("t/a.ll", valid_module());
  scan_shards("absent");
  const RunResult merged = shell("irscan merge s0 s1 s2 --index whole --report=json");
  const RunResult single = irscan({"t", "absent", "--no-index", "--report=json"});
  for (const char* field : {"modules", "skipped"})
    EXPECT_EQ(json_at(merged, field), json_at(single, field)) << field;
  EXPECT_EQ(merged.exit_code, 2);
}

TEST_F(Shards, AreRefusedByName) {
  write("t/a.ll", valid_module());
  write("u/a.ll", valid_module());
  scan_shards();
  shell("irscan t --shard 1/4 --index of4; irscan u --shard 1/3 --index other; cp -r s1 again;"
        "irscan t --shard 1/3 --index plain --ignore-run-lines; cp -r s1 cut; : >cut/manifest");
  EXPECT_THAT(refusal("s0 s2"), HasSubstr("missing shard 1/3"));
  EXPECT_THAT(refusal("s0 s1 s2 again"), HasSubstr("shard 1/3 is repeated: s1 and again"));
  EXPECT_THAT(refusal("s0 of4 s2"), HasSubstr("shard 1/4 (of4) does not match"));
  EXPECT_THAT(refusal("s0 other s2"), HasSubstr("shard 1/3 (other) does not match"));
  EXPECT_THAT(refusal("s0 plain s2"), HasSubstr("shard 1/3 (plain) does not match"));
  EXPECT_THAT(refusal("s0 cut s2"), HasSubstr("the index in cut cannot be used"));
  EXPECT_THAT(refusal("s0 absent s2"), HasSubstr("absent holds no finished index"));
}

} // namespace
} // namespace irscan::testing
