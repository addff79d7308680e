// Bitcode is found by its content, in files made by the linked LLVM's own tools.
#include "helpers/reports.h"
#include "scanner/inputs/containers.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitstream/BitstreamWriter.h>
#include <llvm/Config/llvm-config.h>

#include <random>

namespace irscan::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class BitcodeInputs : public ::testing::Test {
protected:
  BitcodeInputs() {
    box.assemble("good.o", "define i8 @good(i8 %v) {\n  %x = mul i8 %v, 3\n  ret i8 %x\n}\n");
    box.assemble("bad.o", "define void @bad() {\n  %x = add i8 %x, 1\n  ret void\n}\n");
  }

  void run(const std::string& line) const {
    const RunResult result = box.shell(line);
    ASSERT_EQ(result.exit_code, 0) << line << "\n" << result.err;
  }

  /// Compiles an object that has the file `bitcode` in a section, as -fembed-bitcode does.
  void embed(const std::string& bitcode, const std::string& section, const std::string& triple,
             const std::string& object) const {
    const std::string bytes = box.read(bitcode);
    std::string escaped;
    for (const unsigned char byte : bytes)
      escaped += fmt::format("\\{:02x}", byte);
    box.write("embed.ll",
              fmt::format(R"(@m = private constant [{} x i8] c"{}", section "{}", align 1)",
                          bytes.size(), escaped, section));
    run("llc -filetype=obj embed.ll -mtriple=" + triple + " -o " + object);
  }

  RunResult scan(const std::string& path) const {
    return box.irscan({path, "--no-index", "--report=json"});
  }
  Words verdicts(const std::string& path) const {
    return json_each(scan(path), "modules", "verdict");
  }
  Words parts(const std::string& path) const { return json_each(scan(path), "modules", "part"); }

  Sandbox box;
};

TEST_F(BitcodeInputs, LargeCopiesGetWhatEachWouldGetAlone) {
  const std::string bulk = "@g = constant [400000 x i8] c\"" + std::string(400000, '\xee') + "\"\n";
  const std::string broken = bulk + "define void @f() {\n  %x = add i8 %x, 1\n  ret void\n}\n";
  box.write("t/a.ll", broken);
  box.write("named.ll", "source_filename = \"s.c\"\n" + bulk);
  box.write("nameless.ll", "source_filename = \"\"\n" + bulk);
  run("llvm-as named.ll -o t/b.bc && llvm-as nameless.ll -o t/c.bc &&"
      "opt -module-summary named.ll -o t/d.bc && cd t && cp a.ll a2.ll && cp a.ll a3.md &&"
      "sed s/add/sud/ a.ll > a4.ll && cp a.ll a5.ll &&"
      "for f in b c d; do ln -s $f.bc ${f}2.bc; cp $f.bc ${f}3\\\".o; cp $f.bc ${f}4.o; done");
  const std::string look = "irscan search --cached 'ModuleID OR source_filename OR path' --index ";
  const RunResult together = box.irscan({"t", "-j1", "--index", "together", "--report=json"});
  box.shell("for f in t/*; do irscan \"$f\" --index alone; done");
  const RunResult alone = box.irscan({"t", "--index", "alone", "--report=json", "--stats"});

  EXPECT_THAT(alone.err, HasSubstr("read 0 of 17 files"));
  EXPECT_EQ(json_at(together, "summary/verdicts/invalid"), "3");
  EXPECT_EQ(json_at(together, "modules"), json_at(alone, "modules"));
  EXPECT_THAT(box.shell(look + "together").out, HasSubstr("t/b2.bc:1:; ModuleID = 'b2.bc'"));
  EXPECT_EQ(box.shell(look + "together").out, box.shell(look + "alone").out);
}

TEST_F(BitcodeInputs, WhateverTheSuffix) {
  EXPECT_THAT(verdicts("bad.o"), ElementsAre("invalid"));
  EXPECT_THAT(parts("bad.o"), ElementsAre("null"));
  const RunResult piped = box.irscan({"-", "--no-index", "--report=json"}, box.read("good.o"));
  EXPECT_EQ(json_at(piped, "modules/0/verdict"), "valid");
}

TEST_F(BitcodeInputs, Wrapped) {
  run("echo 'target triple = \"arm64-apple-macosx\"' | llvm-as -o wrapped");
  ASSERT_EQ(box.read("wrapped").substr(0, 4), "\xDE\xC0\x17\x0B");
  EXPECT_THAT(verdicts("wrapped"), ElementsAre("valid"));
}

TEST_F(BitcodeInputs, SeveralModulesInOneFile) {
  run("llvm-cat -b good.o bad.o good.o -o joined && cat bad.o good.o > appended && "
      "llvm-cat good.o good.o -o sharing");
  EXPECT_THAT(verdicts("joined"), ElementsAre("valid", "invalid", "valid"));
  EXPECT_THAT(parts("joined"), ElementsAre("module 1", "module 2", "module 3"));
  EXPECT_THAT(verdicts("appended"), ElementsAre("invalid", "valid"));
  EXPECT_THAT(verdicts("sharing"), ElementsAre("valid", "valid"));
}

TEST_F(BitcodeInputs, ArchivesOfEveryKind) {
  box.write("note.txt", "odd");
  run("cp bad.o a-name-too-long-for-the-header.o");
  for (const std::string format : {"gnu", "bsd", "darwin", "coff"}) {
    run(fmt::format(
        "llvm-ar qcS --format={0} {0} good.o note.txt a-name-too-long-for-the-header.o good.o",
        format));
    EXPECT_THAT(parts(format),
                ElementsAre("good.o", "a-name-too-long-for-the-header.o", "good.o #2"));
    EXPECT_THAT(verdicts(format), ElementsAre("valid", "invalid", "valid"));
  }
}

TEST_F(BitcodeInputs, SectionsOfEveryObjectFormat) {
  const std::pair<const char*, const char*> objects[] = {
      {".llvmbc", "x86_64-linux"},          {".llvm.lto", "i686-linux"},
      {".llvmbc", "powerpc64-linux"},       {"__LLVM,__bitcode", "arm64-apple-macosx"},
      {"__LLVM,__bitcode", "i386-darwin"},  {".llvmbc", "x86_64-windows-msvc"},
      {".llvm.lto", "x86_64-windows-msvc"}, {".llvmbc", "arm64ec-windows-msvc"},
      {".llvmbc", "wasm32-unknown-unknown"}};
  for (const auto& [section, triple] : objects) {
    embed("bad.o", section, triple, "object");
    EXPECT_THAT(verdicts("object"), ElementsAre("invalid")) << triple;
  }
  embed("bad.o", ".rodata", "x86_64-linux", "object");
  EXPECT_EQ(json_at(scan("object"), "skipped/0/reason"), "binary");
}

TEST_F(BitcodeInputs, SlicesOfUniversalFiles) {
  run("opt -mtriple=x86_64-apple-macos good.o -o intel.o");
  run("opt -mtriple=arm64-apple-macos -disable-verify bad.o -o arm.o");
  for (const std::string width : {"", " -fat64"}) {
    run("llvm-lipo -create intel.o arm.o -output both.o" + width);
    EXPECT_THAT(parts("both.o"), ElementsAre("slice 1", "slice 2"));
    EXPECT_THAT(verdicts("both.o"), ElementsAre("valid", "invalid"));
  }
}

TEST_F(BitcodeInputs, AreSearchedAndMatched) {
  embed("good.o", ".llvmbc", "x86_64-linux", "crate.o");
  run("llvm-ar qcS lib.rlib crate.o");
  EXPECT_THAT(box.irscan({"search", "op:mul", "lib.rlib", "--no-index"}).out,
              HasSubstr("%x = mul i8 %v, 3"));
}

TEST_F(BitcodeInputs, AnArchiveCutShortIsAParseError) {
  run("llvm-ar qcS whole good.o bad.o && head -c -200 whole > cut");
  EXPECT_THAT(verdicts("cut"), ElementsAre("valid", "parse-error"));

  embed("bad.o", ".llvmbc", "x86_64-linux", "object.o");
  run("llvm-ar qcS objects good.o object.o good.o");
  const std::string archive = box.read("objects");
  const size_t header = archive.find("object.o/");
  for (const auto& [size, part] : {std::pair{header + 30, "the rest"}, {header + 99, "object.o"}}) {
    box.write("cut", archive.substr(0, size));
    EXPECT_THAT(parts("cut"), ElementsAre("good.o", part));
    EXPECT_THAT(json_at(scan("cut"), "modules/1/diagnostics/0/message"), HasSubstr("cut short"));
    EXPECT_THAT(box.irscan({"search", "op:add", "cut"}).err, HasSubstr("cut short"));
  }
}

TEST_F(BitcodeInputs, DamageNeverLeadsOutsideTheFile) {
  embed("good.o", ".llvmbc", "x86_64-linux", "elf");
  embed("good.o", "__LLVM,__bitcode", "arm64-apple-macosx", "mach-o");
  embed("good.o", ".llvmbc", "x86_64-windows-msvc", "coff");
  embed("good.o", ".llvmbc", "wasm32-unknown-unknown", "wasm");
  run("llvm-cat good.o good.o -o two && llvm-ar qcS --format=bsd archive elf two");
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same in every run
  for (const char* name : {"elf", "mach-o", "coff", "wasm", "two", "archive"}) {
    const std::string original = box.read(name);
    for (int round = 0; round < 2000; ++round) {
      std::string bytes = original.substr(0, round % 4 == 0 ? 1 + random() % original.size() : -1);
      for (int i = 0; i < 20; ++i)
        bytes[random() % bytes.size()] = static_cast<char>(i % 2 == 0 ? 0xff : random());
      for (const ModuleSource& source : find_bitcode_modules(bytes)) {
        ASSERT_GE(source.in_file.data(), bytes.data());
        ASSERT_LE(source.in_file.data() + source.in_file.size(), bytes.data() + bytes.size());
      }
    }
  }
}

TEST_F(BitcodeInputs, FromANewerLlvmNamesBothVersions) {
  llvm::SmallVector<char> bytes;
  {
    llvm::BitstreamWriter writer(bytes);
    writer.Emit(0xdec04342, 32);
    writer.EnterSubblock(/*identification*/ 13, 5);
    writer.EmitRecord(/*producer*/ 1, llvm::arrayRefFromStringRef("LLVM99.1.0"));
    writer.ExitBlock();
    writer.EnterSubblock(/*module*/ 8, 3);
    writer.EmitRecord(/*version*/ 1, std::vector<unsigned>{99});
    writer.ExitBlock();
  }
  box.write("future.o", {bytes.data(), bytes.size()});
  EXPECT_THAT(json_at(scan("future.o"), "modules/0/diagnostics/0/message"),
              HasSubstr("LLVM 99.1.0, which is newer than irscan's LLVM " LLVM_VERSION_STRING));
}

TEST_F(BitcodeInputs, AsClangMakesThem) {
  const std::string clang = fmt::format("clang-{}", LLVM_VERSION_MAJOR);
  if (box.shell("command -v " + clang).exit_code != 0)
    GTEST_SKIP() << clang << " is not installed";
  box.write("out/a.c", "int twice(int v) { return v * 2; }\n");
  run(fmt::format("cd out && {0} -c a.c -flto -o full.o && {0} -c a.c -flto=thin -o thin.o && "
                  "{0} -c a.c -fembed-bitcode -o embedded.o && "
                  "{0} -c a.c -flto -ffat-lto-objects -o fat.o && llvm-ar rc all.a *.o",
                  clang));
  EXPECT_EQ(verdicts("out").size(), 8U);
  EXPECT_THAT(verdicts("out"), Each("valid"));
}

} // namespace
} // namespace irscan::testing
