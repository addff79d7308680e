// Machine IR in search, top and xref: in .mir files, in their checks, and in the dumps of a log.
#include "helpers/searching.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view mir_sample = R"(# RUN: llc -run-pass=none -o - %s | FileCheck %s
--- |
  @g = global i32 0
  define i32 @first(ptr %p) {
  entry:
    ret i32 0
  }
...
---
name: first
stack:
  - { id: 0, name: slot, size: 4 }
liveins:
  - { reg: '$rdi', virtual-reg: '%0' }
body: |
  bb.0.entry:
    successors: %bb.1
    ; CHECK: SU(0): [[P:%[0-9]+]]:_(p0) = COPY $rdi
    ; CHECK: G_INTRINSIC intrinsic(@llvm.abs), {{.*}}
    ; CHECK: movl %eax, (%rdi)
    ; CHECK: Copy the %0 first
    %0:_(p0) = COPY $rdi ; G_ADD %1
    %1:_(<4 x s32>) = G_LOAD %0(p0) :: (load (<4 x s32>) from %ir.p)
    %sum:_(s32) = nsw G_INTRINSIC intrinsic(@llvm.abs), %1
    %2:_(s64) = G_CONSTANT i64 -7
    MOV32mr %stack.0.slot, 1, $noreg, @g + 4, killed %1.sub_32bit
  bb.1:
    BUNDLE implicit-def %3:gr32 { INLINEASM &"COPY; %0", 0 /* %0 */
      %4:gr32 = PHI %sum, %bb.0.entry }
    RET 0, implicit $eax
...
---
name: 'second one'
body: |
  bb.0:
    %0:gr32 = t2MOVi 0
  bb.1 (align 4): $r0 = LOAD_STACK_GUARD :: (load (p1) from `ptr getelementptr (%sum, ptr null)`)
)";

constexpr std::string_view machine_log = R"(; *** IR Dump After SROAPass on f ***
define i32 @f(i32 %x) {
  ret i32 %x
}
# *** IR Dump After Greedy Register Allocator (greedy) ***:
# Machine code for function f: NoPHIs, TracksLiveness
Frame Objects:
  fi#-1: size=4, align=4, fixed, at location [SP+8]
Function Live Ins: $edi in %0

0B	bb.0 (%ir-block.0):
16B	  %0:gr32 = COPY $edi
32B	  ADD32mr %fixed-stack.0, %0:gr32(tied-def 0)
48B	  RET 0, $eax

# End machine code for function f.
)";

class MachineIrCommands : public ::testing::Test, protected Sandbox {
protected:
  MachineIrCommands() {
    write("a.mir", mir_sample);
    write("b.log", machine_log);
    shell("sleep 0.05; IRSCAN_BLOCK_SIZE=1 irscan . --no-verify");
  }

  /// Also checks that the index makes no difference.
  std::string lines(const std::string& query, const std::string& path = "a.mir") const {
    const std::string indexed = line_numbers_in(irscan({"search", query, path}));
    EXPECT_EQ(line_numbers_in(irscan({"search", "--no-index", query, path})), indexed) << query;
    return indexed;
  }

  std::string uses(Words words) const {
    words.insert(words.begin(), "xref");
    return line_numbers_in(irscan(words));
  }
};

TEST_F(MachineIrCommands, FindOpcodes) {
  EXPECT_EQ(lines("op:COPY"), "22");
  EXPECT_EQ(lines("op:G_*"), "23 24 25");
  EXPECT_EQ(lines("op:G_ADD OR op:Successors"), "");
  EXPECT_EQ(lines("op:t2MOVi OR op:INLINEASM"), "28 36");
  EXPECT_EQ(lines("op:LOAD_STACK_GUARD"), "37");
  EXPECT_EQ(lines("intrinsic:abs"), "24");
  EXPECT_EQ(lines("op:COPY in:check"), "18");
  EXPECT_EQ(lines("intrinsic:abs in:check"), "19");
  EXPECT_EQ(lines("op:* in:check lang:mir"), "18 19");
  EXPECT_THAT(lines("op:g_add"), HasSubstr("with its capitals"));
  EXPECT_THAT(lines("op:copy"), HasSubstr("with its capitals, or add lang:mir"));
}

TEST_F(MachineIrCommands, LeaveWhatIrHasTooToLangMir) {
  EXPECT_EQ(lines("op:RET OR op:PHI"), "6");
  EXPECT_EQ(lines("(op:RET OR op:PHI) lang:mir"), "6 29 30");
  EXPECT_EQ(lines("operand:0"), "6");
  EXPECT_EQ(lines("operand:0 lang:mir"), "6 28 30 36");
  EXPECT_EQ(lines("type:i64"), "");
  EXPECT_THAT(lines("type:s32"), HasSubstr("add lang:mir"));
  EXPECT_THAT(irscan({"search", "operand:$eax"}).err, HasSubstr("only with lang:mir"));
  EXPECT_THAT(irscan({"search", "lang:mir AND op:RE*"}).err, HasSubstr("only with lang:mir"));
  EXPECT_EQ(irscan({"search", "op:RET lang:mir OR op:ret OR op:COPY"}).err, "");
  EXPECT_EQ(irscan({"top", "op", "", "a.mir"}).out, "        1       1  ret\n");
}

TEST_F(MachineIrCommands, FindOperandsAndTypes) {
  EXPECT_EQ(lines("op:COPY operand:$rdi"), "22");
  EXPECT_EQ(lines("operand:%1 lang:mir"), "23 24 26");
  EXPECT_EQ(lines("operand0:%1 lang:mir"), "23");
  EXPECT_EQ(lines("operand:gr32 lang:mir"), "28 29 36");
  EXPECT_EQ(lines("(operand:%4:gr32 OR operand:sub_* OR operand:\"implicit $eax\") lang:mir"),
            "26 29 30");
  EXPECT_EQ(lines("operand:-7 operand:\"i64 -7\" lang:mir"), "25");
  EXPECT_EQ(lines("operand:4 lang:mir"), "");
  EXPECT_EQ(lines("(operand:%stack.0 OR operand:%bb.0 OR operand:@llvm.abs) lang:mir"), "24 26 29");
  EXPECT_THAT(lines("type:<*xs32> lang:mir"), HasSubstr("no wildcards"));
  EXPECT_EQ(lines("type:s32 lang:mir"), "23 24");
  EXPECT_EQ(lines("(type:<4xs32> OR type:i64) lang:mir"), "23 25");
  EXPECT_EQ(lines("type:p0 lang:mir in:check"), "18");
}

TEST_F(MachineIrCommands, ReadLogs) {
  EXPECT_EQ(lines("op:COPY OR op:ADD32mr", "b.log"), "12 13");
  EXPECT_EQ(lines("op:RET", "b.log"), "3");
  EXPECT_EQ(lines("op:* lang:mir", "b.log"), "12 13 14");
  EXPECT_EQ(lines("RET lang:mir", "b.log"), "");
  EXPECT_EQ(uses({"%0", "b.log"}), "9 12 13");
  EXPECT_EQ(uses({"%fixed-stack.0", "b.log"}), "8 13");
  EXPECT_THAT(irscan({"search", "op:COPY", "b.log", "--format=listing"}).out,
              HasSubstr("in @f, after Greedy Register Allocator (greedy):\n12 "));
}

TEST_F(MachineIrCommands, ReadOddTexts) {
  shell("sed 's/$/\\r/' a.mir >crlf.mir; sed 's/^/2026-01-02T03:04:05.6789012Z /' b.log >ci.log;"
        "(echo '# RUN: split-file %s %t'; echo '#--- a.mir'; cat a.mir) >parts.test");
  EXPECT_EQ(lines("op:t2MOVi operand1:0", "crlf.mir"), "36");
  EXPECT_EQ(uses({"%sum", "crlf.mir"}), "24 29");
  EXPECT_EQ(lines("op:COPY", "ci.log"), "12");
  EXPECT_EQ(lines("op:COPY", "parts.test"), "24");
  // GlobalISel numbers its blocks from 1.
  write("global.txt", "---\nname: f\nbody: |\n  bb.1:\n    %0:_(s8) = G_ADD %1, %1\n");
  EXPECT_EQ(lines("op:G_ADD", "global.txt"), "5");
  write("pasted.mir", "%0:_(s8) = G_ADD %1, %1\nG_STORE %0, %2\n# CHECK: {{.*}}G_ADD\n");
  write("ir.mir", "define void @f() {\n  ret void\n}\n");
  EXPECT_EQ(lines("op:* lang:mir", "ir.mir"), "");
  EXPECT_EQ(lines("op:G_*", "pasted.mir"), "1 2");
  EXPECT_EQ(uses({"%0", "pasted.mir"}), "1 2");
}

TEST_F(MachineIrCommands, ReadStandardInput) {
  const auto piped = [&](const char* query, std::string_view text) {
    return line_numbers_in(irscan({"search", query, "-"}, text));
  };
  EXPECT_EQ(piped("op:COPY", mir_sample), "22");
  EXPECT_EQ(piped("op:COPY", "# RUN: llc\n---\nname: f\nbody: |\n  bb.0:\n    $r0 = COPY $r1\n"),
            "6");
  EXPECT_EQ(piped("op:COPY", "bb.0:\n  liveins: $r1\n  $r0 = COPY $r1\n"), "3");
  EXPECT_EQ(piped("op:ret", "bb.0:\n  %a = add i8 0, 0\n  ret void\n"), "3");
  EXPECT_EQ(piped("op:RET lang:mir", machine_log), "14");
  EXPECT_EQ(piped("op:COPY", machine_log.substr(machine_log.find("# Machine"))), "7");
  EXPECT_EQ(piped("op:ret", "--- a.ll\n+++ b.ll\n@@ -1 +1 @@\n   ret void\n"), "4");
}

TEST_F(MachineIrCommands, Count) {
  EXPECT_THAT(irscan({"top", "op", "lang:mir"}).out,
              ::testing::StartsWith(
                  "        2       2  COPY\n        2       2  RET\n        1       1  ADD32mr\n"));
  EXPECT_THAT(irscan({"top", "type", "lang:mir"}).out, HasSubstr("2       1  <4 x s32>\n"));
  EXPECT_EQ(irscan({"top", "intrinsic", "lang:mir in:check"}).out, "        1       1  llvm.abs\n");
}

TEST_F(MachineIrCommands, ResolveNamesWithinTheirFunction) {
  EXPECT_EQ(uses({"a.mir:22:5"}), "14 22 23");
  EXPECT_EQ(uses({"%0", "a.mir", "--function", "second one"}), "36");
  EXPECT_EQ(uses({"%1", "a.mir"}), "23 24 26");
  EXPECT_EQ(uses({"%bb.1", "a.mir"}), "17 27 37");
  EXPECT_EQ(uses({"%bb.0.entry", "a.mir"}), "16 29");
  EXPECT_EQ(uses({"%stack.0", "a.mir"}), "12 26");
  EXPECT_EQ(uses({"%ir.p", "a.mir"}), "4 23");
  EXPECT_EQ(uses({"%p", "a.mir"}), "4 23");
  EXPECT_EQ(uses({"@g", "a.mir"}), "3 26");
}

} // namespace
} // namespace irscan::testing
