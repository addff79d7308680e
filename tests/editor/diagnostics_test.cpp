// The language server's diagnostics and fixes, on text that is not saved.
#include "helpers/editor.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

/// Each as "RANGE SEVERITY RULE".
Words shown(Editor& editor, std::string_view name) {
  Words lines;
  for (const Json& diagnostic : editor.diagnostics(name))
    lines.push_back(fmt::format("{} {} {}", range_text(at(diagnostic, "range")),
                                text_at(diagnostic, "severity"), text_at(diagnostic, "code")));
  return lines;
}

Words shown_for(std::string_view name, std::string_view text) {
  const Sandbox box;
  Editor editor(box);
  editor.open(name, text);
  return shown(editor, name);
}

constexpr std::string_view used_too_early = R"(define i32 @f() {
  %a = add i32 %b, 1 ; too early
  %b = add i32 1, 1
  ret i32 %a
}
)";
constexpr std::string_view dominance = "verifier/instruction-does-not-dominate-all-uses";

TEST(EditorDiagnostics, FollowTheBufferAndNotTheDisk) {
  const Sandbox box;
  box.write("a.ll", "saved nonsense");
  Editor editor(box);
  editor.open("a.ll", used_too_early);
  const llvm::json::Array found = editor.diagnostics("a.ll");
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(range_text(at(found[0], "range")), "1:2-1:20");
  EXPECT_EQ(text_at(found[0], "severity"), "1");
  EXPECT_THAT(text_at(found[0], "message"), StartsWith("Instruction does not dominate all uses!"));
  EXPECT_EQ(range_text(at(found[0], "relatedInformation.0.location.range")), "2:2-2:19");

  editor.edit("a.ll", position(1, 16), position(1, 17), "oops");
  EXPECT_THAT(shown(editor, "a.ll"), ElementsAre("1:15-1:20 1 parser/use-of-undefined-value"));
  editor.edit("a.ll", position(1, 15), position(2, 19), "2, 1\n\n");
  EXPECT_THAT(shown(editor, "a.ll"), IsEmpty());

  const RunResult end = editor.quit();
  EXPECT_EQ(end.exit_code, 0);
  EXPECT_EQ(end.err, "");
  EXPECT_EQ(box.shell("cat a.ll; ls -d .irscan").out, "saved nonsense");
}

TEST(EditorDiagnostics, AreClearedWhenTheFileIsClosed) {
  const Sandbox box;
  Editor editor(box);
  editor.open("untitled:1", "oops");
  EXPECT_EQ(editor.diagnostics("untitled:1").size(), 1);
  editor.notify("textDocument/didClose",
                JsonObject{{"textDocument", JsonObject{{"uri", "untitled:1"}}}});
  EXPECT_EQ(text_at(editor.await_call("textDocument/publishDiagnostics"), "params.diagnostics"),
            "[]");
}

TEST(EditorDiagnostics, GoByWhatTheTestExpects) {
  const std::string rejects = "; RUN: not llvm-as %s 2>&1 | FileCheck %s\n; CHECK: dominate\n";
  EXPECT_THAT(shown_for("a.ll", rejects + std::string(used_too_early)),
              ElementsAre(fmt::format("3:2-3:20 4 {}", dominance)));
  EXPECT_THAT(shown_for("a.ll", "; RUN: llvm-as %s\n" + std::string(used_too_early)),
              ElementsAre(fmt::format("2:2-2:20 1 {}", dominance)));
  EXPECT_THAT(shown_for("a.ll", "\n" + rejects),
              ElementsAre("1:0-1:41 1 verifier/expected-rejection-is-missing"));
}

TEST(EditorDiagnostics, LieInThePartsOfAFile) {
  EXPECT_THAT(shown_for("a b.test", "# RUN: split-file %s %t\n# RUN: llvm-as %t/a.ll\n#--- a.ll\n" +
                                        std::string(used_too_early)),
              ElementsAre(fmt::format("4:2-4:20 1 {}", dominance)));
  EXPECT_THAT(shown_for("a.mir", "--- |\n  @a = global ptr @none\n...\n"),
              ElementsAre("1:18-1:23 1 parser/use-of-undefined-value"));
}

TEST(EditorDiagnostics, CountColumnsInUtf16) {
  const Sandbox box;
  Editor editor(box);
  editor.open("é.ll", "; 😀\r\n@\"é😀\" = global ptr @none\r\n");
  EXPECT_THAT(shown(editor, "é.ll"), ElementsAre("1:20-1:25 1 parser/use-of-undefined-value"));
  editor.edit("é.ll", position(1, 3), position(1, 5), "語");
  EXPECT_THAT(shown(editor, "é.ll"), ElementsAre("1:19-1:24 1 parser/use-of-undefined-value"));
  editor.edit("é.ll", position(1, 19), position(1, 999), "@\"é語\"");
  EXPECT_THAT(shown(editor, "é.ll"), IsEmpty());
}

TEST(EditorDiagnostics, FollowEditsOfCarriageReturns) {
  const Sandbox box;
  Editor editor(box);
  editor.open("mixed.ll", "\n; a comment\r\n");
  editor.edit("mixed.ll", position(1, 12), position(1, 12), "oops"); // after the "^M"
  editor.edit("mixed.ll", position(1, 11), position(1, 12), "\n");
  EXPECT_THAT(shown(editor, "mixed.ll"), ElementsAre(StartsWith("2:0-2:4 1 parser/")));

  editor.open("grown.ll", "; a\r");
  editor.edit("grown.ll", position(9, 0), position(9, 0), "\n\n");
  editor.edit("grown.ll", position(2, 0), position(2, 0), "oops");
  EXPECT_THAT(shown(editor, "grown.ll"), ElementsAre(StartsWith("2:0-2:4 1 parser/")));
}

TEST(EditorDiagnostics, CountAByteOrderMarkThatTheEditorHides) {
  const Sandbox box;
  box.write("a.ll", "\xef\xbb\xbf@a = global i8 0\n");
  Editor editor(box);
  editor.open("a.ll", "@a = global i8 0\n");
  EXPECT_THAT(text_at(editor.diagnostics("a.ll"), "0.message"), HasSubstr("byte-order mark"));
  box.write("a.ll", "");
  editor.edit("a.ll", position(1, 0), position(1, 0), "\u00a0");
  EXPECT_THAT(shown(editor, "a.ll"), ElementsAre(StartsWith("1:0-1:1 1 parser/")));
}

TEST(EditorDiagnostics, GoByTheSuffixInAnyUri) {
  EXPECT_THAT(shown_for("git:/src/a.mir?HEAD", "--- |\n  @a = global ptr @none\n...\n"),
              ElementsAre("1:18-1:23 1 parser/use-of-undefined-value"));
  for (const char* nameless : {"file://", "file:-"})
    EXPECT_THAT(shown_for(nameless, "oops"), ElementsAre(StartsWith("0:0-0:4 1 parser/")));
}

TEST(EditorDiagnostics, SayWhenSomeIrIsNotVerified) {
  EXPECT_THAT(shown_for("a.log", "; *** IR Dump After LICMPass on loop ***\n"
                                 "; Preheader:\nentry:\n  br label %loop\n"),
              ElementsAre("0:0-0:40 3 null"));
}

TEST(EditorDiagnostics, SurviveTextThatIsNotUnicode) {
  const Sandbox box;
  Editor editor(box);
  editor.open("a.ll", "@\"\" = global ptr @none");
  editor.send_body(fmt::format(
      R"({{"method":"textDocument/didChange","params":{{"textDocument":{{"uri":"{}","version":1}},)"
      R"("contentChanges":[{{"text":"@\"\ud83d {}\" = global ptr @none"}}]}}}})",
      editor.uri_of("a.ll"), "\xff"));
  EXPECT_THAT(shown(editor, "a.ll"), ElementsAre("0:20-0:25 1 parser/use-of-undefined-value"));
}

TEST(EditorDiagnostics, GoOnAfterLlvmCrashes) {
  const Sandbox box;
  box.copy_case("crash-stack-smash.ll");
  Editor editor(box);
  editor.open("a.ll", box.read("crash-stack-smash.ll"));
  EXPECT_THAT(shown(editor, "a.ll"), ::testing::Contains(StartsWith("0:0-0:52 1 parser/")));
  editor.edit("a.ll", position(0, 0), position(99, 0), used_too_early);
  EXPECT_THAT(shown(editor, "a.ll"), ElementsAre(HasSubstr(dominance)));
  EXPECT_EQ(editor.quit().exit_code, 0);
}

TEST(EditorDiagnostics, DoNotHoldUpRequestsWhileLlvmHangs) {
  SKIP_WITHOUT_A_HANG();
  const Sandbox box;
  box.copy_case("hang-scope-cycle.ll");
  Editor editor(box, {"--timeout", "1000"});
  editor.open("a.ll", box.read("hang-scope-cycle.ll"));
  for (int round = 0; round < 2; ++round)
    EXPECT_EQ(text_at(editor.request("documentSymbol", "a.ll"), "result.0.kind"), "12");
  EXPECT_EQ(editor.quit().exit_code, 0);
}

TEST(EditorDiagnostics, SayWhenABufferIsPastALimit) {
  const Sandbox box;
  Editor editor(box, {"--max-size", "10"});
  editor.open("a.ll", used_too_early);
  EXPECT_THAT(shown(editor, "a.ll"), ::testing::Contains("0:0-0:17 1 parser/file-too-large"));
}

constexpr std::string_view misspelt_test = R"(; RUN: opt -S %s | FileCheck %s
; CHECK-LABEL: @f(
; CHECK-NXT: ret void
; CHECk: ret
define void @f() {
  ret void
}
)";

Json actions_on_line(Editor& editor, int line, JsonObject context = {}) {
  const Json range = JsonObject{{"start", position(line, 0)}, {"end", position(line, 0)}};
  return at(editor.request("codeAction", "a.ll",
                           JsonObject{{"range", range}, {"context", std::move(context)}}),
            "result");
}

TEST(EditorFixes, MendOneFindingOrAll) {
  const Sandbox box;
  Editor editor(box, {}, R"({"workspace":{"workspaceEdit":{"documentChanges":true}}})");
  editor.open("a.ll", misspelt_test);
  // This request is sent with the text, so it must wait for the findings.
  const Json actions = actions_on_line(editor, 2);
  const auto fixed_by = [&](const Json& action) {
    EXPECT_EQ(text_at(action, "edit.documentChanges.0.textDocument.version"), "1");
    return with_text_edits(std::string(misspelt_test), at(action, "edit.documentChanges.0.edits"));
  };
  EXPECT_THAT(text_at(actions, "0.title"), HasSubstr("CHECK-NEXT:"));
  EXPECT_THAT(fixed_by(at(actions, "0")), HasSubstr("; CHECK-NEXT: ret void\n; CHECk: ret\n"));
  EXPECT_THAT(fixed_by(at(actions, "1")), HasSubstr("; CHECK-NEXT: ret void\n; CHECK: ret\n"));
  EXPECT_THAT(shown(editor, "a.ll"), ElementsAre("2:2-2:11 2 lint/misspelt-directive",
                                                 "3:2-3:7 2 lint/misspelt-directive"));
  EXPECT_EQ(text_at(actions_on_line(editor, 4), ""), "[]");
  const Json on_save =
      actions_on_line(editor, 4, JsonObject{{"only", llvm::json::Array{"source.fixAll"}}});
  EXPECT_EQ(text_at(on_save, "0.kind"), "source.fixAll.irscan");
}

TEST(EditorFixes, OfferASuffixButNeverApplyItUnasked) {
  const Sandbox box;
  Editor editor(box);
  editor.open("a.ll", "; RUN: opt -passes=instcombine %s\n"
                      "declare i8 @llvm.ctpop.i32(i8)\n"
                      "define i8 @f() {\n  %a = call i8 @llvm.ctpop.i32(i8 1)\n  ret i8 %a\n}\n");
  EXPECT_THAT(text_at(actions_on_line(editor, 3), "0.title"), HasSubstr("llvm.ctpop.i8"));
  EXPECT_EQ(
      text_at(actions_on_line(editor, 3, JsonObject{{"only", llvm::json::Array{"source"}}}), ""),
      "[]");
}

TEST(EditorSettings, ComeFromTheNearestFileAndAreFollowed) {
  const Sandbox box;
  box.write(".irscan.toml", "[lint]\ndisable = [\"misspelt-directive\"]\n");
  Editor editor(box, {}, R"({"workspace":{"didChangeWatchedFiles":{"dynamicRegistration":true}}})");
  EXPECT_EQ(text_at(editor.await_call("client/registerCapability"),
                    "params.registrations.0.registerOptions.watchers.0.globPattern"),
            "**/.irscan.toml");
  editor.open("new/a.ll", misspelt_test);
  EXPECT_THAT(shown(editor, "new/a.ll"), IsEmpty());

  box.write(".irscan.toml", "");
  editor.notify("workspace/didChangeWatchedFiles", JsonObject{});
  EXPECT_EQ(shown(editor, "new/a.ll").size(), 2);
  editor.edit("new/a.ll", position(1, 0), position(1, 0),
              "; irscan-ignore-file: misspelt-directive\n");
  EXPECT_THAT(shown(editor, "new/a.ll"), IsEmpty());
}

TEST(EditorSettings, ThatAreFaultyAreShownAndEndNothing) {
  const Sandbox box;
  box.write(".irscan.toml", "lvm = 22\n");
  Editor editor(box);
  editor.open("a.ll", used_too_early);
  EXPECT_THAT(text_at(editor.diagnostics("a.ll"), "0.message"), HasSubstr(".irscan.toml:1"));
  box.write(".irscan.toml", "llvm = 99\n");
  editor.edit("a.ll", position(9, 0), position(9, 0), "\n");
  EXPECT_THAT(text_at(editor.diagnostics("a.ll"), "0.message"), HasSubstr("99"));
}

TEST(EditorSettings, ChooseEachFilesLlvmUnlessAFlagDoes) {
  const unsigned builtin = llvm_major_version();
  const std::vector<unsigned> installed = installed_llvms();
  const auto other = std::ranges::find_if(
      installed, [&](unsigned major) { return major != builtin && major >= oldest_llvm; });
  if (other == installed.end())
    GTEST_SKIP() << "it needs a second LLVM";
  for (const bool has_flag : {false, true}) {
    const Sandbox box;
    box.write("old/.irscan.toml", fmt::format("llvm = {}\n", *other));
    Editor editor(box, has_flag ? Words{"--llvm", "builtin"} : Words{});
    const auto hover_in = [&](std::string_view name) {
      editor.open(name, "declare void @llvm.trap()");
      EXPECT_THAT(shown(editor, name), IsEmpty());
      return text_at(editor.request("hover", name, JsonObject{{"position", position(0, 15)}}),
                     "result");
    };
    EXPECT_THAT(hover_in("old/a.ll"),
                HasSubstr(fmt::format("LLVM {}.", has_flag ? builtin : *other)));
    EXPECT_THAT(hover_in("a.ll"), HasSubstr(fmt::format("LLVM {}.", builtin)));
  }
}

} // namespace
} // namespace irscan::testing
