#include "helpers/sandbox.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr const char* select_pattern = "select(icmp eq(%x, 0), _, %x)";
constexpr const char* select_module = R"(define i32 @f(i32 %n) {
  %zero = icmp eq i32 0, %n
  ; %no = select i1 %zero, i32 1, i32 %n
  %yes = select i1 %zero, i32 1, i32 %n ; here
  %no = select i1 %zero, i32 %n, i32 1
  ret i32 %yes
}
)";
constexpr const char* other_module = "define i8 @g(i8 %n) {\n  %m = mul i8 %n, 3\n  ret i8 %m\n}\n";

class MatchCommand : public ::testing::Test, protected Sandbox {
protected:
  /// Also checks that the index makes no difference.
  RunResult match(Words words) const {
    words.insert(words.begin(), "match");
    words.emplace_back("t");
    RunResult indexed = irscan(words);
    words.emplace_back("--no-index");
    const RunResult direct = irscan(words);
    EXPECT_EQ(indexed.out, direct.out);
    EXPECT_EQ(indexed.exit_code, direct.exit_code);
    EXPECT_THAT(indexed.err, HasSubstr(direct.err));
    return indexed;
  }

  /// Files as new as the index are read whatever it says, so they are given time to age.
  void scan(Words words = {}) const {
    shell("sleep 0.05");
    words.insert(words.begin(), {"scan", "t"});
    irscan(words);
  }
};

TEST_F(MatchCommand, PrintsTheRootAndExitsAsGrepDoes) {
  write("t/a.ll", select_module);
  write("t/b.ll", other_module);
  scan();
  const RunResult found = match({select_pattern});
  EXPECT_EQ(found.out, "t/a.ll:4:  %yes = select i1 %zero, i32 1, i32 %n ; here\n");
  EXPECT_EQ(found.err, "");
  EXPECT_EQ(found.exit_code, 0);
  EXPECT_EQ(match({select_pattern, "--ordered"}).exit_code, 1);
  EXPECT_THAT(match({select_pattern, "--format=vimgrep"}).out, HasSubstr("t/a.ll:4:3:"));
  EXPECT_EQ(match({"select|mul", "-c"}).out, "t/a.ll:2\nt/b.ll:1\n");
  EXPECT_EQ(irscan({"match", "mul", "-"}, other_module).exit_code, 0);
}

TEST_F(MatchCommand, ReadsIncompleteIrOnRequest) {
  write("t/a.ll", "define void @f() {\n  call void @missing(i8 1)\n  ret void\n}\n");
  for (const Words& flags : {Words{}, Words{"--allow-incomplete-ir"}}) {
    scan(flags);
    EXPECT_EQ(match({"@missing(1)"}).exit_code, 1);
    EXPECT_THAT(match({"@missing(1)", "--allow-incomplete-ir"}).out, HasSubstr("t/a.ll:2:"));
  }
}

TEST_F(MatchCommand, ShowsARootAsItWasTyped) {
  write("t/b.ll", other_module);
  const auto files_after = [&](const std::string& root) {
    return shell("mkdir -p far/away; cd far/away; irscan " + root +
                 " >/dev/null; irscan >/dev/null;"
                 "irscan match mul -l; rm .irscan/manifest; irscan search mul -l")
        .out;
  };
  EXPECT_EQ(files_after(path("t")), path("t/b.ll\n") + path("t/b.ll\n"));
  EXPECT_EQ(files_after("../../t"), "../../t/b.ll\n../../t/b.ll\n");
}

TEST_F(MatchCommand, ReadsArchivesAndLogs) {
  assemble("select.o", select_module);
  assemble("other.o", other_module);
  write("t/passes.log", std::string("warning: select\n; *** IR Dump After A on g ***\n") +
                            other_module + "; *** IR Dump After B on f ***\n" + select_module);
  ASSERT_EQ(shell("llvm-ar rc t/lib.a other.o select.o").exit_code, 0);
  scan();
  const std::string in_archive = irscan({"search", "refs:%yes op:select", "t/lib.a"}).out;
  ASSERT_THAT(in_archive, HasSubstr("t/lib.a(select.o):"));
  EXPECT_EQ(match({select_pattern}).out,
            in_archive + "t/passes.log:11:  %yes = select i1 %zero, i32 1, i32 %n ; here\n");
  EXPECT_EQ(match({"mul", "-c"}).out, "t/lib.a(other.o):1\nt/passes.log:1\n");
}

TEST_F(MatchCommand, ExplainsCommonSlips) {
  EXPECT_THAT(irscan({"match", "memcpy.inlin(...)"}).err, HasSubstr("mean 'memcpy.inline'"));
  EXPECT_THAT(irscan({"match", "add(i32 %x, 1)"}).err, HasSubstr("as in '%x : i32'"));
}

TEST_F(MatchCommand, ShowsRelatedLinesAndBindings) {
  write("t/a.ll", select_module);
  for (const char* format : {"--format=json", "--format=tree", "--format=listing"})
    EXPECT_THAT(irscan({"match", select_pattern, "t", format}).out,
                AllOf(HasSubstr("%zero = icmp eq i32 0, %n"), HasSubstr("%x")))
        << format;
  EXPECT_THAT(irscan({"match", select_pattern, "t", "--format=json"}).out,
              HasSubstr(R"("bindings")"));
}

TEST_F(MatchCommand, ReportsFaultsInWhatItIsGiven) {
  write("t/a.ll", select_module);
  const RunResult bad_pattern = match({"add(_ _)"});
  EXPECT_EQ(bad_pattern.exit_code, 2);
  EXPECT_THAT(bad_pattern.err, HasSubstr("  add(_ _)\n        ^"));
  EXPECT_EQ(match({"add", "--where", "(a"}).exit_code, 2);
  EXPECT_EQ(irscan({"match"}).exit_code, 2);
  const RunResult missing = irscan({"match", "select", "t", "absent.ll"});
  EXPECT_EQ(missing.exit_code, 2);
  EXPECT_THAT(missing.err, HasSubstr("absent.ll"));
  EXPECT_THAT(missing.out, HasSubstr("t/a.ll:4:"));
}

TEST_F(MatchCommand, FindsPartsVariantsAndBitcodeOnTheirOwnLines) {
  write("t/parts.ll",
        std::string("; RUN: split-file %s %t\n; RUN: opt %t/a.ll\n; RUN: opt %t/b.ll\n"
                    ";--- a.ll\n") +
            other_module + ";--- b.ll\n" + select_module);
  write("t/sed.ll", "; RUN: sed s/TYPE/i8/g %s | opt\n; RUN: sed s/TYPE/i16/g %s | opt\n"
                    "define void @f() {\n  %a = freeze TYPE 1\n  ret void\n}\n");
  assemble("t/code.bc", select_module);
  scan();
  const std::string line = shell("llvm-dis t/code.bc -o - | grep -n '%yes = '").out;
  EXPECT_EQ(match({select_pattern}).out,
            "t/code.bc:" + line + "t/parts.ll:13:  %yes = select i1 %zero, i32 1, i32 %n ; here\n");
  EXPECT_EQ(match({"freeze"}).out, "t/sed.ll:4:  %a = freeze TYPE 1\n");
  EXPECT_EQ(match({"freeze : i16", "-l"}).out, "t/sed.ll\n");
}

TEST_F(MatchCommand, SeesUpgradedAndInvalidModules) {
  write("t/old.ll", "declare <8 x i16> @llvm.x86.sse2.pmaxs.w(<8 x i16>, <8 x i16>)\r\n"
                    "define void @f(<8 x i16> %v) {\r\n"
                    "  %m = call <8 x i16> @llvm.x86.sse2.pmaxs.w(<8 x i16> %v, <8 x i16> %v)\r\n"
                    "  ret void\r\n}");
  write("t/self.ll", "define void @f() {\n  %a = add i8 %a, 1\n  ret void\n}\n");
  scan();
  EXPECT_THAT(match({"llvm.smax(%x, %x)"}).out, HasSubstr("t/old.ll:3:"));
  EXPECT_THAT(match({"%x = add(%x, 1)"}).out, HasSubstr("t/self.ll:2:"));
}

TEST_F(MatchCommand, CountsWhatItCannotParseHoweverTheIndexWasMade) {
  write("t/a.ll", select_module);
  write("t/broken.ll", "define");
  write("t/sed.ll", std::string("; RUN: sed s/JUNK// %s | opt\nJUNK\n") + select_module);
  copy_case("crash-stack-smash.ll");
  copy_case("fragment.ll");
  shell("mv crash-stack-smash.ll fragment.ll t");
  for (const char* option :
       {"-j1", "--no-verify", "--ignore-run-lines", "--allow-incomplete-ir", "--max-size=10"}) {
    shell("rm -rf .irscan");
    scan({option});
    const RunResult found = match({select_pattern, "-l"});
    EXPECT_EQ(found.out, "t/a.ll\nt/sed.ll\n") << option;
    EXPECT_THAT(found.err, HasSubstr("3 modules could not be parsed")) << option;
    EXPECT_EQ(found.exit_code, 0) << option;
  }
}

TEST_F(MatchCommand, ParsesOnlyCandidates) {
  write("t/a.ll", select_module);
  write("t/b.ll", other_module);
  scan();
  EXPECT_THAT(irscan({"match", "mul", "--explain"}).out, HasSubstr("1 of 2 files"));
  EXPECT_THAT(irscan({"match", "mul(_, 0)", "--explain"}).out, HasSubstr("0 of 2 files"));
}

TEST_F(MatchCommand, SaysWhatItCannotMatchInANamedFile) {
  write("t/a.txt", std::string("For example:\n") + other_module);
  write("t/loops.log", "; *** IR Dump After P on loop ***\n; Loop:\nl:\n  br label %l\n");
  EXPECT_EQ(irscan({"match", "mul", "t/a.txt"}).err,
            "irscan: t/a.txt: no module was found in it\n");
  EXPECT_THAT(irscan({"match", "br", "t/loops.log"}).err,
              HasSubstr("1 dump of less than a function"));
  EXPECT_EQ(irscan({"match", "mul", "t", "--no-index"}).err, "");
}

TEST_F(MatchCommand, ReadsChangedFilesAndSurvivesADamagedIndex) {
  write("t/a.ll", other_module);
  scan();
  write("t/a.ll", select_module);
  write("t/new.ll", select_module);
  EXPECT_EQ(match({select_pattern, "-l"}).out, "t/a.ll\nt/new.ll\n");
  shell("find .irscan -type f ! -name roots -exec truncate -s 100 {} +");
  const RunResult found = match({select_pattern, "-l"});
  EXPECT_EQ(found.out, "t/a.ll\nt/new.ll\n");
  EXPECT_THAT(found.err, HasSubstr("index"));
}

TEST_F(MatchCommand, KeepsTheFilesThatAQueryMatches) {
  write("t/one.ll", select_module);
  write("t/two.ll", std::string("; RUN: opt -passes=gvn %s\n") + select_module);
  write("t/broken.ll", "define");
  scan();
  const RunResult by_path = match({select_pattern, "-l", "--where", "path:one"});
  EXPECT_EQ(by_path.out, "t/one.ll\n");
  EXPECT_EQ(by_path.err, "");
  EXPECT_EQ(match({select_pattern, "-l", "--where", "pass:gvn"}).out, "t/two.ll\n");
  EXPECT_EQ(match({select_pattern, "-l", "--where", "NOT gvn"}).out, "t/one.ll\n");
}

TEST_F(MatchCommand, DerivesAPatternFromAFunction) {
  write("t/a.ll", select_module);
  write("src.ll", std::string(other_module) + R"(
define <2 x i8> @src(<2 x i8> %x, <2 x i8> %y) {
  %c = icmp eq <2 x i8> %x, zeroinitializer
  %r = select <2 x i1> %c, <2 x i8> %y, <2 x i8> %x
  ret <2 x i8> %r
})");
  const RunResult found = match({"--like", "src.ll"});
  EXPECT_THAT(found.err, HasSubstr(": select(icmp eq(%x, 0), %y, %x)\n"));
  EXPECT_THAT(found.out, HasSubstr("t/a.ll:4:"));
}

TEST_F(MatchCommand, AFunctionIsLikeItself) {
  write("t/a.ll", R"(@g = global i8 0
declare float @"odd name"(ptr, i1, <2 x i8>)
define float @first(float, i8 %"a b") {
entry:
  br label %loop
loop:
  %i = phi i8 [-1, %entry], [%next, %loop]
  %next = add nuw nsw i8 %i, %"a b"
  %at = getelementptr inbounds i8, ptr @g, i8 %next
  %call = call float @"odd name"(ptr %at, i1 true, <2 x i8> <i8 1, i8 2>)
  %tenth = fmul fast float %0, 0x3FB99999A0000000
  %max = call nnan float @llvm.fma.f32(float %call, float %tenth, float 1.0)
  br i1 poison, label %loop, label %end
end:
  ret float %max
})");
  const RunResult found = match({"--like", "t/a.ll"});
  EXPECT_THAT(found.err,
              HasSubstr(R"(llvm.fma nnan(@"odd name"(getelementptr inbounds(@g, %next = add nuw )"
                        R"(nsw(phi(-1, %next), %"a b")), true, const), fmul fast(%0, 0.1), 1.0))"));
  EXPECT_THAT(found.out, HasSubstr("t/a.ll:12:"));
}

TEST_F(MatchCommand, SaysWhyAFileGivesNoPattern) {
  write("t/a.ll", select_module);
  write("void.ll", "define void @f() { ret void }");
  write("empty.ll", "");
  write("broken.ll", "\ndefine i8 @f() { oops }");
  copy_case("crash-stack-smash.ll");
  for (const auto& [file, message] : {std::pair{"void.ll", "void.ll: @f does not return"},
                                      {"empty.ll", "defines no function"},
                                      {"broken.ll", "broken.ll:2:18: "},
                                      {"absent.ll", "absent.ll: "},
                                      {"crash-stack-smash.ll", "crash-stack-smash.ll: "}}) {
    const RunResult result = irscan({"match", "--like", file, "t"});
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

} // namespace
} // namespace irscan::testing
