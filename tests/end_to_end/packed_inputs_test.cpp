// IR is found in compressed files, archives and the files of offloading, by every command.
#include "helpers/modules.h"
#include "helpers/reports.h"
#include "scanner/inputs/containers.h"
#include "scanner/inputs/unpack.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Compression.h>

#include <random>

namespace irscan::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class PackedInputs : public ::testing::Test {
protected:
  PackedInputs() {
    box.write("bad.ll", invalid_module("bad"));
    box.write("good.ll", valid_module("good"));
    box.assemble("bad.bc", invalid_module("device"));
    box.assemble("good.bc", valid_module("host"));
    box.write("t/notes.md", "Nothing to verify.\n");
  }

  void run(const std::string& line) const {
    const RunResult result = box.shell(line);
    ASSERT_EQ(result.exit_code, 0) << line << "\n" << result.err;
  }

  RunResult scan(const std::string& path, Words flags = {}) const {
    flags.insert(flags.end(), {path, "--no-index", "--report=json"});
    return box.irscan(flags);
  }

  /// "PART: VERDICT" for each module.
  static Words modules_in(const RunResult& report) {
    Words modules = json_each(report, "modules", "part");
    const Words verdicts = json_each(report, "modules", "verdict");
    for (size_t i = 0; i < modules.size(); ++i)
      modules[i] += ": " + verdicts[i];
    return modules;
  }

  /// What a command prints on the folder "t", which must be the same with and without an index.
  std::string finds(Words command) const {
    command.emplace_back("t");
    box.shell("sleep 0.05; irscan t"); // the index does not vouch for files that are just written
    const RunResult indexed = box.irscan(command);
    command.emplace_back("--no-index");
    EXPECT_EQ(box.irscan(command).out, indexed.out) << command[1];
    return indexed.out;
  }

  static std::string little_endian(std::initializer_list<uint64_t> numbers, size_t size = 8) {
    std::string bytes;
    for (const uint64_t number : numbers)
      for (size_t i = 0; i < size; ++i)
        bytes += char(number >> 8 * i);
    return bytes;
  }

  static std::string offload_binary(const std::string& image) {
    const std::string strings("triple\0nvptx64\0arch\0sm_80\0", 26);
    return "\x10\xFF\x10\xAD" + little_endian({1}, 4) +
           little_endian({130 + image.size(), 32, 40}) +
           little_endian({2, 72, 2, 130, image.size()}) + little_endian({104, 111, 119, 124}) +
           strings + image;
  }

  static std::string bundle(const std::string& device, const std::string& host) {
    return "__CLANG_OFFLOAD_BUNDLE__" + little_endian({2, 87, device.size(), 3}) + "gpu" +
           little_endian({87 + device.size(), host.size(), 4}) + "host" + device + host;
  }

  /// A module that has `bytes` in a section, as clang embeds a device's code.
  static std::string embedding(const std::string& bytes, const std::string& section) {
    std::string escaped;
    llvm::raw_string_ostream stream(escaped);
    llvm::printEscapedString(bytes, stream);
    return fmt::format("; ModuleID = 'k'\n@llvm.embedded.object = constant [{} x i8] c\"{}\", "
                       "section \"{}\", align 8\n",
                       bytes.size(), escaped, section);
  }

  Sandbox box;
};

TEST_F(PackedInputs, EachCompressorGivesThePlainFilesResults) {
  for (const char* tool : {"gzip", "zstd", "xz", "bzip2", "lz4"}) {
    SCOPED_TRACE(tool);
    run(fmt::format("{0} < bad.ll > t/a.ll.gz && {0} < bad.bc > t/b.any && {0} < /dev/null > "
                    "t/c.ll.xz && ({0} < good.ll; {0} < bad.ll) > t/d.ll.zst",
                    tool));
    const RunResult report = scan("t");
    EXPECT_THAT(json_each(report, "modules", "verdict"),
                ElementsAre("invalid", "invalid", "valid", "invalid"));
    EXPECT_EQ(json_at(report, "modules/0/diagnostics/0/line"), "2");
    EXPECT_EQ(json_at(report, "modules/3/diagnostics/0/line"), "5");
    EXPECT_EQ(box.irscan({"-"}, box.read("t/a.ll.gz")).exit_code, 1);
  }
}

TEST_F(PackedInputs, EveryCommandSeesTheMembersOfAnArchive) {
  box.write("README.md", invalid_module());
  run("cp bad.ll é.ll && gzip -k good.ll && ln -s bad.ll link.ll && tar cf in.tar --format=v7 "
      "bad.bc &&"
      "LC_ALL=C.UTF-8 zip -q in.zip é.ll &&"
      "tar czf t/all.tgz ./bad.ll link.ll README.md good.ll.gz in.tar in.zip");
  EXPECT_THAT(modules_in(scan("t")),
              ElementsAre("bad.ll: invalid", "good.ll.gz: valid", "in.tar, bad.bc: invalid",
                          "in.zip, é.ll: invalid"));
  const std::string in_text = "t/all.tgz(bad.ll):2:  %a = add i32 %a, 1\n";
  const std::string in_zip = "t/all.tgz(in.zip, é.ll):2:  %a = add i32 %a, 1\n";
  EXPECT_EQ(finds({"search", "op:add lang:ll"}), in_text + in_zip);
  EXPECT_THAT(finds({"search", "op:add lang:bc"}), HasSubstr("t/all.tgz(in.tar, bad.bc):"));
  EXPECT_EQ(finds({"match", "add(_, 1)"}), finds({"search", "op:add"}));
  EXPECT_EQ(finds({"search", "verdict:invalid", "-l"}), "t/all.tgz\n");
  EXPECT_EQ(finds({"search", "lang:bc", "-l"}), "t/all.tgz\n");
  EXPECT_EQ(finds({"search", "lang:c", "-l"}), "");
  EXPECT_THAT(box.irscan({"xref", "%a", "t/all.tgz(bad.ll)"}).out, HasSubstr("%a = add i32 %a"));
}

TEST_F(PackedInputs, ALogInAnArchiveShowsItsFirstBrokenDump) {
  box.write("a.log", "; *** IR Dump After A on f ***\n" + invalid_module() +
                         "; *** IR Dump After B on f ***\n" + invalid_module());
  const std::string report = box.shell("zip -q t/a.zip a.log && irscan t").out;
  EXPECT_THAT(report, HasSubstr("t/a.zip(a.log, A on f):3:3: error"));
  EXPECT_THAT(report, ::testing::Not(HasSubstr("B on f")));
}

TEST_F(PackedInputs, TestsInAnArchiveHaveTheirStatuses) {
  box.write("s/own.ll", "; RUN: not llvm-as < %s\n" + invalid_module());
  box.write("s/other.test", "RUN: not opt %S/Inputs/in.ll\n");
  box.write("s/Inputs/in.ll", invalid_module());
  box.write("s/split.test", "RUN: split-file %s %t\n;--- a.ll\n" + invalid_module());
  run("tar cf t/s.tar s/own.ll s/other.test s/Inputs/in.ll s/split.test");
  const RunResult report = scan("t");
  EXPECT_THAT(json_each(report, "modules", "part"),
              ElementsAre("s/own.ll", "s/Inputs/in.ll", "s/split.test, a.ll"));
  EXPECT_EQ(json_at(report, "modules/0/status"), "expected");
  EXPECT_EQ(json_at(report, "modules/1/status"), "expected");
  EXPECT_EQ(json_at(report, "modules/2/diagnostics/0/line"), "4");
}

TEST_F(PackedInputs, ArchivesOfOtherThingsAreSkipped) {
  run("gzip < t/notes.md > t/notes.gz && zip -q t/n.zip t/notes.md && head -c 99999 /dev/zero | "
      "xz > t/zeros.xz");
  const RunResult report = scan("t", {"--max-size", "20K"});
  EXPECT_THAT(json_each(report, "skipped", "reason"), ElementsAre("binary", "binary", "binary"));
  EXPECT_EQ(json_at(report, "not_verified"), "missing");
  EXPECT_EQ(finds({"search", "Nothing", "-l"}), "t/notes.md\n");
}

TEST_F(PackedInputs, ABombIsRefusedByNameAndTriedAgainWithHigherLimits) {
  box.write("big.ll", std::string(300'000, '\n') + invalid_module());
  box.write("big.csv", std::string(300'000, '\n'));
  run("gzip < big.ll | gzip > t/a.ll.gz && zip -q t/b.zip big.ll good.ll &&"
      "tar cf - good.ll big.csv bad.ll | zstd > t/c.tar.zst && gzip < big.csv > t/d.gz");
  const RunResult report = box.irscan({"t", "--max-size", "100K", "--report=json"});
  EXPECT_EQ(report.exit_code, 1);
  EXPECT_THAT(modules_in(report),
              ElementsAre("null: too-large", "good.ll: valid", "big.ll: too-large",
                          "good.ll: valid", "null: too-large"));
  EXPECT_THAT(json_at(report, "modules/0/diagnostics/0/message"), HasSubstr("--max-size"));
  EXPECT_THAT(json_each(report, "not_verified", "path"), ElementsAre("t/d.gz"));
  const RunResult search = box.irscan({"search", "op:add", "t/a.ll.gz", "--max-size", "100K"});
  EXPECT_EQ(search.exit_code, 2);
  EXPECT_THAT(search.err, HasSubstr("t/a.ll.gz: the file unpacks to more"));

  EXPECT_EQ(box.irscan({"search", "op:add", "-l"}).out,
            "t/a.ll.gz\nt/b.zip(big.ll)\nt/c.tar.zst(bad.ll)\n");
  EXPECT_EQ(json_at(box.irscan({"t", "--report=json"}), "summary/verdicts/invalid"), "3");
}

TEST_F(PackedInputs, MemoryAndDepthAreLimitedToo) {
  box.write("big.ll", std::string(300'000, '\n'));
  run("gzip big.ll && for i in $(seq 9); do gzip < bad.ll > next; mv next bad.ll; done");
  const Unpacked big = unpack("big.ll.gz", box.read("big.ll.gz"), {.max_memory = 100'000});
  EXPECT_THAT(big.problem(), HasSubstr("--max-memory"));
  EXPECT_THAT(big.files, IsEmpty());
  EXPECT_THAT(modules_in(scan("bad.ll")), ElementsAre("null: too-large"));
}

TEST_F(PackedInputs, NoCutArchivePassesForWhole) {
  run("tar cf a.tar good.ll bad.ll && gzip -k a.tar && xz -k bad.ll && zstd -q bad.ll &&"
      "gzip -k bad.ll && bzip2 -k bad.ll && lz4 -q bad.ll bad.ll.lz4 && zip -q a.zip good.ll "
      "bad.ll");
  for (const char* name :
       {"a.tar.gz", "bad.ll.gz", "bad.ll.xz", "bad.ll.zst", "bad.ll.bz2", "bad.ll.lz4", "a.zip"}) {
    const std::string whole = box.read(name);
    for (size_t size = 10; size < whole.size(); ++size) {
      const Unpacked cut = unpack(name, whole.substr(0, size), {});
      EXPECT_TRUE(!cut.losses.empty() ||
                  (!cut.files.empty() && cut.files.back().bytes == invalid_module("bad")))
          << name << " cut to " << size;
    }
  }
  box.write("headless.ll.gz", box.read("bad.ll.gz").substr(1));
  EXPECT_THAT(modules_in(scan("headless.ll.gz")), ElementsAre("null: parse-error"));
  box.write("empty.ll.gz", "");
  EXPECT_THAT(modules_in(scan("empty.ll.gz")), ElementsAre("null: parse-error"));
  box.write("t/a.tar", box.read("a.tar").substr(0, 1550));
  EXPECT_THAT(modules_in(scan("t")), ElementsAre("good.ll: valid", "bad.ll: parse-error"));
}

TEST_F(PackedInputs, AnArchiveThatHidesItsMembersFailsTheScan) {
  box.write("big.csv", std::string(300'000, '\n'));
  run("cp good.ll t && zip -q a.zip bad.ll && tar cf a.tar bad.ll && tar cf big.tar big.csv bad.ll "
      "&& tar cf old.tar --format=v7 bad.ll");
  const auto without_first_byte = [&](const char* name) { return "X" + box.read(name).substr(1); };
  box.write("inner.tar", without_first_byte("old.tar"));
  const std::string damaged = "unreadable: the archive is cut short or damaged";
  const std::string too_large = "larger than --max-size";
  run("gzip inner.tar && gzip -k big.tar");
  const std::array<std::string, 3> cases[] = {{"a.zip", box.read("a.zip").substr(0, 90), damaged},
                                              {"a.tar", without_first_byte("a.tar"), damaged},
                                              {"a.tar", without_first_byte("old.tar"), damaged},
                                              {"a.tar.gz", box.read("inner.tar.gz"), damaged},
                                              {"a.tgz", without_first_byte("big.tar.gz"), damaged},
                                              {"a.tar", box.read("big.tar"), too_large},
                                              {"a.tgz", box.read("big.tar.gz"), too_large}};
  for (const auto& [name, bytes, reason] : cases) {
    SCOPED_TRACE(::testing::Message() << name << ": " << reason);
    box.write("t/" + name, bytes);
    const RunResult report = scan("t", {"--max-size=100K"});
    EXPECT_EQ(report.exit_code, 2);
    EXPECT_THAT(json_each(report, "skipped", "reason"), ElementsAre(reason));

    run(fmt::format("mkdir t/Inputs && mv t/{} t/Inputs", name));
    const RunResult as_test_data = box.irscan({"t", "--no-index", "--max-size=100K"});
    EXPECT_EQ(as_test_data.exit_code, 0);
    EXPECT_THAT(as_test_data.out, HasSubstr("Nothing unexpected in what could be read."));
    EXPECT_NE(scan("t/Inputs/" + name, {"--max-size=100K"}).exit_code, 0);
    run("rm -r t/Inputs");
  }
  EXPECT_EQ(scan("big.csv", {"--max-size=100K"}).exit_code, 2);
  EXPECT_EQ(box.irscan({"-"}, without_first_byte("a.tar")).exit_code, 1);

  run("tar cf t/empty.tar -T /dev/null");
  box.write("t/empty.zip", "PK\5\6" + std::string(18, '\0'));
  EXPECT_EQ(scan("t").exit_code, 0);

  run("cp big.tar.gz t; sleep 0.05; irscan t --max-size=100K; test $? = 2");
  EXPECT_EQ(box.irscan({"search", "op:add", "-l"}).out, "t/big.tar.gz(bad.ll)\n");
}

TEST_F(PackedInputs, AnArchiveThatBreaksOffBeforeItsBitcodeIsAnError) {
  run("llvm-ar rcS a.a t/notes.md bad.bc && llvm-ar rcS b.a t/notes.md");
  for (const std::string name : {"a.a", "b.a"})
    box.write("t/" + name, box.read(name).replace(56, 2, "zz") + '\0'); // the first member's size
  const RunResult report = scan("t");
  EXPECT_THAT(json_each(report, "modules", "path"), ElementsAre("t/a.a"));
  EXPECT_EQ(report.exit_code, 1);
}

TEST_F(PackedInputs, NoFlippedBitPassesForOtherText) {
  for (const char* tool : {"gzip", "zstd", "xz", "bzip2", "lz4"}) {
    run(fmt::format("{} < bad.ll > packed", tool));
    const std::string whole = box.read("packed");
    for (size_t bit = 80; bit < 8 * whole.size(); ++bit) {
      std::string bytes = whole;
      bytes[bit / 8] = char(bytes[bit / 8] ^ 1 << bit % 8);
      const Unpacked damaged = unpack("a.ll", bytes, {});
      EXPECT_TRUE(!damaged.losses.empty() || damaged.files.at(0).bytes == invalid_module("bad"))
          << tool << " with bit " << bit;
    }
  }
}

TEST_F(PackedInputs, EmptyMembersTakeMemoryToo) {
  run("touch e.ll && tar cf e.tar e.ll");
  std::string many;
  for (const std::string header = box.read("e.tar").substr(0, 512); many.size() < 500'000;)
    many += header;
  const Unpacked unpacked = unpack("e.tar", many, {.max_memory = 100'000});
  EXPECT_THAT(unpacked.problem(), HasSubstr("--max-memory"));
  EXPECT_LT(unpacked.files.size(), 100);
}

TEST_F(PackedInputs, DeviceModulesAreFoundWhereverClangLeavesThem) {
  const std::string binary = offload_binary(box.read("bad.bc"));
  const std::string bundled = bundle(box.read("bad.bc"), box.read("good.bc"));
  box.write("host.ll", embedding(binary, ".llvm.offloading"));
  box.write("old.ll", embedding(box.read("bad.bc"), "__CLANG_OFFLOAD_BUNDLE__gpu"));
  box.write("two.bin", binary + std::string(6, '\0') + binary);
  box.write("bundle.bc", bundled);
  box.write("cut.bc", bundled.substr(0, bundled.size() - 9));
  llvm::SmallVector<uint8_t> packed;
  llvm::compression::zlib::compress(llvm::arrayRefFromStringRef(bundled), packed);
  box.write("packed.bc", "CCOB" + little_endian({3, 0}, 2) +
                             little_endian({32 + packed.size(), bundled.size(), 0}) +
                             llvm::toStringRef(packed).str());
  run("llvm-as host.ll -o t/lto.o && llc -filetype=obj -mtriple=x86_64-linux old.ll &&"
      "llc -filetype=obj -mtriple=x86_64-linux host.ll -o elf.o &&"
      "llc -filetype=obj -mtriple=x86_64-windows host.ll -o coff.o && llvm-ar rcS a.a elf.o");

  const std::string device = "nvptx64-sm_80: invalid";
  EXPECT_THAT(modules_in(scan("t/lto.o")), ElementsAre("null: valid", device));
  EXPECT_THAT(modules_in(scan("elf.o")), ElementsAre(device));
  EXPECT_THAT(modules_in(scan("coff.o")), ElementsAre(device));
  EXPECT_THAT(modules_in(scan("a.a")), ElementsAre("elf.o, " + device));
  EXPECT_THAT(modules_in(scan("two.bin")), ElementsAre(device, "nvptx64-sm_80 #2: invalid"));
  EXPECT_THAT(modules_in(scan("old.o")), ElementsAre("gpu: invalid"));
  EXPECT_THAT(modules_in(scan("bundle.bc")), ElementsAre("gpu: invalid", "host: valid"));
  EXPECT_THAT(modules_in(scan("packed.bc")), ElementsAre("gpu: invalid", "host: valid"));
  EXPECT_THAT(modules_in(scan("cut.bc")), ElementsAre("gpu: invalid", "host: parse-error"));
  EXPECT_THAT(json_each(scan("host.ll"), "not_verified", "kind"), ElementsAre("device-code"));
  EXPECT_THAT(finds({"search", "op:add"}), HasSubstr("t/lto.o(nvptx64-sm_80):"));
  EXPECT_EQ(finds({"match", "add(_, 1)"}), finds({"search", "op:add"}));
}

TEST_F(PackedInputs, RecordsThatTakeNoBitsDoNotHoldUpTheScan) {
  std::string bytes = "BC\xC0\xDE";
  size_t bits = 0;
  const auto put = [&](uint32_t value, int width, int times = 1) {
    for (int bit = 0; bit < width * times; ++bit, ++bits) {
      if (bits % 8 == 0)
        bytes += '\0';
      bytes.back() = char(bytes.back() | (value >> bit % width & 1) << bits % 8);
    }
  };
  put(1 | 8 << 2 | 3 << 10, 32); // a module's block, whose codes have three bits
  put(0, 32);                    // its length
  put(2, 3);                     // an abbreviation
  put(16, 5, 5);                 // with 2^20 fields
  put(1, 5);
  put(3, 9, 1 << 20); // each of which is always 1
  put(4, 3, 1 << 20); // and as many records that use it
  box.write("t/a.bc", bytes + "llvm.embedded.object");
  EXPECT_THAT(modules_in(scan("t")), ElementsAre("null: parse-error"));
}

TEST_F(PackedInputs, DamagedDeviceCodeYieldsNoMoreThanItsSize) {
  const std::string binary = offload_binary(box.read("bad.bc"));
  box.assemble("lto.o", embedding(binary, ".llvm.offloading"));
  std::mt19937 random(17);
  for (const std::string& whole : {binary, bundle(binary, binary), box.read("lto.o")}) {
    for (int round = 0; round < 300; ++round) {
      std::string bytes = whole;
      for (int edit = 0; edit < 3; ++edit)
        bytes[random() % (edit == 0 ? bytes.size() : 130)] = char(random());
      size_t total = 0;
      for (const ModuleSource& source : find_bitcode_modules(bytes))
        total += source.bytes().size();
      EXPECT_LE(total, 2 * bytes.size());
    }
  }
}

} // namespace
} // namespace irscan::testing
