// Diagnostics point at the construct at fault.
#include "helpers/reports.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

RunResult scan_text(std::string_view text, const Words& flags = {}) {
  Words arguments = {"-", "--no-index", "--report=json"};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  return Sandbox().irscan(arguments, text);
}

std::string first(const RunResult& result, const std::string& field) {
  return json_at(result, "modules/0/diagnostics/0/" + field);
}

/// "LINE:COLUMN FUNCTION" of the first diagnostic.
std::string place_in(std::string_view text) {
  const RunResult result = scan_text(text);
  return first(result, "line") + ":" + first(result, "column") + " " + first(result, "function");
}

constexpr std::string_view debug_info = R"(
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "a.c", directory: "/")
!3 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 1, scope: !3)
!5 = !DILocalVariable(name: "v", scope: !3)
)";

TEST(Places, TellsTwinInstructionsApart) {
  const Sandbox box;
  box.copy_case("twin-instructions.ll");
  const std::string text = box.read("twin-instructions.ll");
  EXPECT_EQ(place_in(text), "8:3 bad");
  EXPECT_EQ(first(scan_text(text), "rule"), "verifier/instruction-does-not-dominate-all-uses");
}

TEST(Places, DoNotDependOnLayout) {
  EXPECT_EQ(place_in("define void @f() {\r\n; note\r\n\t%x = add i8 %x, 1\r\n ret void\r\n}"),
            "3:2 f");
  SKIP_BEFORE_LLVM(21, "block comments");
  EXPECT_EQ(place_in("define void @0() { br label %b b: /* ; */ %x = add i8\n %x, 1 ret void }"),
            "1:43 0");
}

TEST(Places, FollowAnInstructionWithAttachments) {
  for (const std::string before :
       {"fence acquire, !a !0, !b !{!{}}",
        "load i8, ptr null, !a !DIFile(filename: \")\", directory: \"\")",
        "br label %next, !a !0 next:"})
    EXPECT_EQ(
        place_in("define void @f() {\n" + before + "\n  %x = add i8 %x, 1\n ret void\n}\n!0 = !{}"),
        "3:3 f");
}

TEST(Places, FindGlobalsAndDeclarations) {
  EXPECT_EQ(place_in("@p = global ptr @g\n  @g = common global i32 1\n"), "2:3 null");
  EXPECT_EQ(place_in("@0 = global i8 0\n@1 = common global i32 1\n"), "2:1 null");
  EXPECT_EQ(place_in("@p = global ptr @f\ndeclare void @f(i32 nonnull)\n"), "2:1 f");
}

TEST(Places, FindMetadataByItsWrittenNumber) {
  EXPECT_EQ(place_in("!llvm.ident = !{!70, !9}\n!9 = !{!\"a\", !\"b\"}\n!70 = !{!\"c\"}\n"),
            "2:1 null");
}

TEST(Places, FindInlineMetadataThroughItsHolder) {
  EXPECT_EQ(place_in("define void @f(ptr %p) {\n  %a = load i8, ptr %p\n"
                     "  %b = load i8, ptr %p, !range !{i8 0}\n  ret void\n}\n"),
            "3:3 f");
}

TEST(Places, FindDebugRecordsAndWhatFollowsThem) {
  const std::string good = "  #dbg_value(i8 0, !5, !DIExpression(), !4)\n";
  const std::string start = "define void @f() !dbg !3 {\n" + good;
  const std::string end = "  ret void\n}" + std::string(debug_info);
  EXPECT_EQ(place_in(start + "  #dbg_value(i8 0, !2, !DIExpression(), !4)\n" + good + end),
            "3:3 f");
  EXPECT_EQ(place_in(start + good + "  %x = add i8 %x, 1\n" + end), "4:3 f");
}

TEST(Places, SurviveTheUpgradeOfACall) {
  const RunResult result = scan_text("declare i32 @llvm.ctlz.i32(i32)\ndefine void @f() {\n"
                                     "  %a = call i32 @llvm.ctlz.i32(i32 0)\n"
                                     "  %b = call i32 @llvm.ctlz.i32(i32 %b)\n  ret void\n}\n");
  EXPECT_EQ(first(result, "line"), "4");
  EXPECT_EQ(first(result, "intrinsic"), "llvm.ctlz");
}

TEST(Places, OfParseErrorsNameTheirFunction) {
  EXPECT_EQ(place_in("define void @f() {\n  ret void\n}\ndefine i8 @g() {\n  ret i8 %x\n}\n"),
            "5:10 g");
  EXPECT_EQ(place_in("define void @f() {\n  ret void\n}\nnonsense\n"), "4:1 null");
}

TEST(Places, InBitcodeAreOnlyFunctions) {
  const Sandbox box;
  box.assemble("a.bc", "define void @f() {\n  %x = add i8 %x, 1\n  ret void\n}\n");
  EXPECT_EQ(place_in(box.read("a.bc")), "null:null f");
}

TEST(Loading, FollowsTheToolsOrder) {
  const Sandbox box;
  box.copy_case("order-flag-objc.ll");
  box.copy_case("debug-info-dropped.ll");
  box.write("broken.ll", "define void @f() !dbg !4 {\n  ret void\n}" + std::string(debug_info));
  const RunResult result = box.irscan({".", "--no-index", "--report=json"});
  EXPECT_THAT(json_each(result, "modules", "verdict"),
              ElementsAre("broken-debug-info", "valid", "invalid"));
  EXPECT_EQ(json_at(result, "modules/1/diagnostics/0/severity"), "warning");
  EXPECT_EQ(result.err, "");
}

TEST(Loading, InfersTheLayoutOfBitcodeAsOptDoes) {
  SKIP_WITHOUT_LAYOUT_OF(X86);
  const Sandbox box;
  const std::string text = "target triple = \"i686-unknown-linux-gnu\"\n"
                           "@g = external global i8, !absolute_symbol !{i64 0, i64 1}\n";
  box.assemble("a.bc", text);
  box.write("a.ll", text);
  EXPECT_THAT(json_each(box.irscan({".", "--no-index", "--report=json"}), "modules", "verdict"),
              ElementsAre("invalid", "valid"));
}

TEST(Loading, DoesNotBlameAModuleForATripleThatLlcRefuses) {
  const RunResult result =
      scan_text("; RUN: not llc -mtriple=riscv32-fuchsia %s\n@g = global i8 0\n");
  EXPECT_EQ(json_at(result, "modules/0/verdict"), "valid");
}

TEST(Loading, NamesAnEncodingThatLlvmCannotRead) {
  EXPECT_THAT(first(scan_text("\xEF\xBB\xBF@g = global i8 0\n"), "message"),
              HasSubstr("UTF-8 byte-order mark"));
  const Sandbox box;
  box.write("a.ll", std::string("\xFF\xFE@\0g\0", 6));
  EXPECT_THAT(first(box.irscan({"a.ll", "--no-index", "--report=json"}), "message"),
              HasSubstr("UTF-16"));
}

TEST(Loading, PrintsNoAddresses) {
  const RunResult result = scan_text("define void @f() !prof !{!{!{}}} {\n  ret void\n}\n"
                                     "declare void @g(i8)\n!llvm.ident = !{!0}\n!0 = !{!{}}\n");
  EXPECT_EQ(json_at(result, "modules/0/verdict"), "invalid");
  EXPECT_THAT(result.out, Not(HasSubstr("0x")));
}

TEST(Loading, KeepsAThousandDiagnostics) {
  std::string text;
  for (int i = 0; i < 1005; ++i)
    text += "@" + std::to_string(i) + " = common global i8 1\n";
  const RunResult result = scan_text(text);
  EXPECT_EQ(json_each(result, "modules/0/diagnostics", "line").back(), "1000");
  EXPECT_THAT(json_at(result, "modules/0/diagnostics/999/hint"), HasSubstr("5 more"));
}

TEST(Loading, TakesAFragmentOnlyWhenAsked) {
  const Sandbox box;
  box.copy_case("fragment.ll");
  const std::string text = box.read("fragment.ll");
  EXPECT_THAT(first(scan_text(text), "hint"), HasSubstr("--allow-incomplete-ir"));
  EXPECT_EQ(scan_text(text, {"--allow-incomplete-ir"}).exit_code, 0);
  EXPECT_EQ(scan_text(text, {"--allow-incomplete-ir", "--in-process"}).exit_code, 0);
}

} // namespace
} // namespace irscan::testing
