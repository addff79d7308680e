// The two engines must give the same results, and a search must need neither.
#include "helpers/modules.h"
#include "helpers/reports.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::string_view upgraded_module = R"(
declare i32 @llvm.ctlz.i32(i32)
declare <4 x i32> @llvm.x86.sse41.pmaxsd(<4 x i32>, <4 x i32>)
declare void @llvm.x86.sse2.storeu.dq(ptr, <16 x i8>)
define i32 @old(i32 %a, <4 x i32> %v, ptr %p) {
  %1 = call i32 @llvm.ctlz.i32(i32 %a)
  call void @llvm.x86.sse2.storeu.dq(ptr %p, <16 x i8> zeroinitializer)
  store i32 %1, ptr %p
  %most = call <4 x i32> @llvm.x86.sse41.pmaxsd(<4 x i32> %v, <4 x i32> %v)
  %2 = add i32 %1, 1    ret i32 %2
}
)";

constexpr std::string_view test_with_unlisted_unit = R"(; RUN: opt -S %s
define void @f() !dbg !3 {
  ret void
}
!llvm.dbg.cu = !{}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !DIFile(filename: "a.c", directory: "")
!2 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!3 = distinct !DISubprogram(name: "f", unit: !2, spFlags: DISPFlagDefinition)
)";

TEST(Engines, GiveTheSameResults) {
  SKIP_WITHOUT_TUNED_ENGINE();
  const Sandbox box;
  ASSERT_EQ(box.shell("cp -R " + source_path("examples") + " tree").exit_code, 0);
  for (const std::string name :
       {"block-comment.ll", "debug-info-dropped.ll", "fragment.ll", "intrinsic-names.ll",
        "order-flag-objc.ll", "stale-check-not.ll", "twin-instructions.ll"})
    box.copy_case(name);
  box.write("old.ll", upgraded_module);
  box.write("unit.ll", test_with_unlisted_unit);
  box.write("layout.ll", "; RUN: opt -mtriple=amdgcn -S %s\ndefine void @f() {\n  alloca i8, "
                         "addrspace(\"A\")\n  ret void\n}\n");
  box.write("column.ll", "target triple = \"x86_64\" nonsense\n; RUN: not opt %s\n");
  box.write("escaped.ll", "; RUN: opt -S %s\ntarget triple = \"amdgcn\\2Damd-amdhsa\"\ndefine void "
                          "@f() {\n  alloca i8, addrspace(\"A\")\n  ret void\n}\n");
  box.write("named-unit.ll",
            "; RUN: opt -S %s\n!named = !{!0}\n!0 = distinct !DICompileUnit(language: DW_LANG_C, "
            "file: !1)\n!1 = !DIFile(filename: \"a.c\", directory: \"\")\n");
  box.write("renumbered.ll", "!named = !{!9}\n!3 = !DIExpression(DW_OP_plus_uconst, 4)\n!4 = "
                             "!{}\n!7 = !DILocation(line: 1, scope: !4)\n!9 = !{!3, !7}\n");
  box.assemble("old.bc", upgraded_module);
  box.assemble("broken.bc", invalid_module());
  // Only the tuned engine can place a constant within metadata. LLVM sorts the blocks of a bad phi
  // by their addresses.
  for (const std::string command :
       {"scan . --no-index --report=json | jq -S 'del(.summary.seconds, "
        "(.modules[].diagnostics[]? | select(.detail == \"i32 99\") | .line, .column), "
        "(.modules[].diagnostics[]? | select(.rule | test(\"phi-node-entries\")) | .detail))'",
        "lint . --no-index --enable all --report=json | jq -S 'del(.summary.seconds)'",
        "match '%all = _' . --no-index --format=json | grep -v elapsed",
        "search --no-index ctlz ."}) {
    const RunResult tuned = box.shell("irscan " + command);
    EXPECT_THAT(tuned.out, HasSubstr("old.ll")) << command << tuned.err;
    EXPECT_EQ(box.shell("IRSCAN_ENGINE=any irscan " + command).out, tuned.out) << command;
  }
}

TEST(Engines, TheOtherTakesOverWhenAHookIsLost) {
  SKIP_WITHOUT_TUNED_ENGINE();
  const Sandbox box;
  box.write("a.ll", invalid_module());
  for (const std::string flag : {"", "--in-process"}) {
    const RunResult result = box.shell("irscan_with_lost_hook a.ll --no-index " + flag);
    EXPECT_EQ(result.exit_code, 1);
    EXPECT_THAT(result.out,
                HasSubstr("a.ll:2:3: error: Only PHI nodes may reference their own value"));
    EXPECT_THAT(result.err, HasSubstr("the tuned engine failed its self-test"));
    EXPECT_EQ(box.shell("irscan a.ll --no-index " + flag).err, "");
  }
  const std::string scan = "irscan_with_lost_hook a.ll --stats";
  EXPECT_THAT(box.shell("sleep 0.05; " + scan + " 2>/dev/null; " + scan).err,
              HasSubstr("read 1 of 1 file"));
}

TEST(Engines, TheOtherSaysWhatItLacks) {
  const Sandbox box;
  box.write("summary.ll", "^0 = blockcount: 1\n");
  const RunResult scan = box.shell("IRSCAN_ENGINE=any irscan summary.ll --no-index --report=json");
  EXPECT_EQ(json_at(scan, "modules/0/diagnostics/0/message"), "the summary was not checked");
  EXPECT_EQ(json_at(scan, "modules/0/status"), "unknown");
  EXPECT_THAT(box.shell("IRSCAN_ENGINE=other irscan summary.ll").err,
              HasSubstr("IRSCAN_ENGINE must be"));
  const RunResult bench = box.shell("IRSCAN_ENGINE=any irscan bench --filter op/add");
  EXPECT_EQ(bench.exit_code, 2);
  EXPECT_THAT(bench.err, HasSubstr("only growth/ is timed"));
}

TEST(Engines, TheOtherLetsNoSummaryHideBrokenIr) {
  const Sandbox box;
  box.write("a.ll", "define i8 @f() {\n  ret i8 1 ^2 3\n}\n");
  box.write("b.ll", "^0 = gv: (name: \"f\"\ndefine void @f() {\n  nonsense\n}\n");
  box.write("c.ll", "^0 = typeidCompatibleVTable: (name: \"t\", summary: ((offset: 16, ^1)))\n"
                    "define void @f() {\nentry:\n  ret void\n}\n");
  box.write("d.ll", "@g = global\n^0 = flags: 8\ni8 0\n");
  EXPECT_EQ(json_each(box.shell("IRSCAN_ENGINE=any irscan . --no-index --report=json"), "modules",
                      "verdict"),
            Words({"parse-error", "parse-error", "valid", "parse-error"}));
}

TEST(Engines, TheOtherGetsLlvmsMessagesWhateverTheLimitOnFiles) {
  const Sandbox box;
  std::string text = "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n";
  for (int number = 0; number < 900; ++number) // more than a pipe holds
    text += invalid_module(std::to_string(number));
  box.write("a.ll", text);
  const RunResult result =
      box.shell("(ulimit -f 0; IRSCAN_ENGINE=any irscan a.ll --no-index --report=json) | cat");
  EXPECT_EQ(json_at(result, "modules/0/diagnostics/899/function"), "899");
}

TEST(Engines, NameOperandsThatOnlyAModuleCanNumber) {
  const Sandbox box;
  box.write("a.ll", R"(%0 = type { i32, i8 }
    declare void @llvm.made.up(ptr, ptr, metadata, metadata, metadata)
    define void @f() {
      call void @llvm.made.up(ptr no_cfi @f, ptr getelementptr (%0, ptr @f, i64 4), metadata !0, metadata !"a = b", metadata i8 1)
      ret void
    }
    !0 = !{})");
  EXPECT_THAT(
      box.irscan({"match", "call(%a = const, %b, %c, %d, %e)", "a.ll", "--format=json"}).out,
      HasSubstr(
          R"j({"%a":"no_cfi @f","%b":"getelementptr (%0, ptr @f, i64 4)","%c":"!0","%d":"!\"a = b\"","%e":"i8 1"})j"));
}

TEST(Engines, MatchIntegersOfAnyWidth) {
  const Sandbox box;
  box.write("a.ll", "define i9999 @f() {\n  ret i9999 -1\n  ret i9999 u0x1" +
                        std::string(2000, 'F') + "\n}\n");
  box.irscan({"."});
  EXPECT_EQ(box.irscan({"match", "ret(-1)", "-c"}).out, "a.ll:1\n");
  EXPECT_EQ(box.irscan({"match", "ret(const)", "-c"}).out, "a.ll:2\n");
}

TEST(Engines, ASearchWithAnIndexStartsNoWorker) {
  const Sandbox box;
  box.write("a.ll", "declare i8 @llvm.ctpop.i8(i8)\ndefine i8 @f() {\n  %n = call i8 "
                    "@llvm.ctpop.i8(i8 1)\n  ret i8 %n\n}\n");
  ASSERT_EQ(box.irscan({"."}).exit_code, 0);
  // LeakSanitizer cannot run under a tracer.
  const std::string traced = "ASAN_OPTIONS=detect_leaks=0 strace -f -e trace=execve irscan ";
  for (const std::string command : {"search intrinsic:ctpop", "top intrinsic"}) {
    const RunResult indexed = box.shell(traced + command);
    EXPECT_THAT(indexed.out, HasSubstr("llvm.ctpop")) << indexed.err;
    EXPECT_THAT(indexed.err, Not(HasSubstr("--run-as-worker")));
    const RunResult direct = box.shell(traced + command + " --no-index .");
    EXPECT_THAT(direct.out, HasSubstr("llvm.ctpop"));
    EXPECT_THAT(direct.err, HasSubstr("--run-as-worker"));
  }
}

} // namespace
} // namespace irscan::testing
