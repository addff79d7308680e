// The language server's life, stale requests and bad messages; and a real editor as its client.
#include "helpers/editor.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::HasSubstr;

std::string framed(std::string_view body) {
  return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
}

TEST(EditorProtocol, DropsRequestsThatAreStaleOrCancelled) {
  const Sandbox box;
  Editor editor(box);
  editor.open("a.ll", "@a = global ptr @a");
  editor.open("b.ll", "@b = global ptr @b");
  editor.diagnostics("a.ll");
  const auto ask_hover = [&](std::string_view name) {
    return editor.ask_about("hover", name, JsonObject{{"position", position(0, 0)}});
  };
  const int stale = ask_hover("a.ll");
  const int of_other_file = ask_hover("b.ll");
  const int cancelled = ask_hover("b.ll");
  editor.edit("a.ll", position(0, 1), position(0, 2), "c");
  editor.notify("$/cancelRequest", JsonObject{{"id", cancelled}});
  const int current = ask_hover("a.ll");
  EXPECT_EQ(text_at(editor.reply_to(stale), "error.code"), "-32801");
  EXPECT_EQ(text_at(editor.reply_to(cancelled), "error.code"), "-32800");
  EXPECT_EQ(text_at(editor.reply_to(of_other_file), "result.contents.value"), "@b = global ptr @b");
  EXPECT_EQ(text_at(editor.reply_to(current), "result.contents.value"), "@c = global ptr @a");
}

TEST(EditorProtocol, ChecksOnlyTheEndOfABurst) {
  const Sandbox box;
  Editor editor(box);
  editor.open("a.ll", "@a = global i32 ");
  for (int column = 16; column < 21; ++column)
    editor.edit("a.ll", position(0, column), position(0, column), "1");
  const Json first = editor.await_call("textDocument/publishDiagnostics");
  EXPECT_EQ(text_at(first, "params.version"), "6");
  EXPECT_EQ(text_at(first, "params.diagnostics"), "[]");
}

TEST(EditorProtocol, AnswersBadMessagesAndGoesOn) {
  const Sandbox box;
  Editor editor(box);
  editor.open("a.ll", "@a = global ptr @a");
  const auto code_for_body = [&](std::string_view body) {
    editor.send_body(body);
    return text_at(editor.reply_to(nullptr), "error.code");
  };
  EXPECT_EQ(code_for_body("{oops"), "-32700");
  EXPECT_EQ(code_for_body(std::string(1 << 20, '[')), "-32700");
  EXPECT_EQ(code_for_body("[1]"), "-32600");
  EXPECT_EQ(code_for_body(R"({"id":1.5,"method":"shutdown"})"), "-32600");
  editor.send_body(R"({"id":"lone"})");
  EXPECT_EQ(text_at(editor.reply_to("lone"), "error.code"), "-32600");
  EXPECT_EQ(text_at(editor.request("levitate", "a.ll"), "error.code"), "-32601");
  EXPECT_THAT(text_at(editor.request("hover", "b.ll"), "error.message"), HasSubstr("not open"));
  EXPECT_EQ(
      text_at(editor.request("hover", "a.ll", JsonObject{{"position", position(-1, 0)}}), "error"),
      R"({"code":-32602,"message":"'line' must be 0 or more"})");
  editor.notify("$/unknown", nullptr);
  editor.send_body(R"({"id":"x\"","method":"textDocument/hover"})");
  EXPECT_EQ(text_at(editor.reply_to("x\""), "error.code"), "-32602");
  EXPECT_EQ(range_text(at(editor.request("hover", "a.ll", JsonObject{{"position", position(7, 7)}}),
                          "result.range")),
            "0:16-0:18");
  EXPECT_EQ(editor.quit().exit_code, 0);
}

TEST(EditorProtocol, OffersNoEditsAfterAChangeThatItCouldNotMake) {
  const Sandbox box;
  Editor editor(box);
  const auto rename = [&] {
    return editor.request("rename", "a.ll",
                          JsonObject{{"position", position(0, 0)}, {"newName", "b"}});
  };
  editor.open("a.ll", "@a = global ptr @a");
  editor.edit("a.ll", position(0, 9), position(0, 3), "");
  EXPECT_THAT(text_at(editor.diagnostics("a.ll"), "0.message"), HasSubstr("open it again"));
  EXPECT_THAT(text_at(rename(), "error.message"), HasSubstr("not open"));
  editor.open("a.ll", "@a = global ptr @a");
  EXPECT_NE(text_at(rename(), "result.changes"), "null");
}

TEST(EditorProtocol, AnswersARequestForFixesThatShutdownOvertakes) {
  const Sandbox box;
  Editor editor(box);
  editor.open("a.ll", "");
  editor.edit("a.ll", position(0, 0), position(0, 0), "oops");
  const Json range = JsonObject{{"start", position(0, 0)}, {"end", position(0, 0)}};
  const int id = editor.ask_about("codeAction", "a.ll", JsonObject{{"range", range}});
  editor.ask("shutdown", nullptr);
  EXPECT_EQ(at(editor.reply_to(id), "id"), id);
}

TEST(EditorProtocol, TellsByItsExitCodeHowItEnded) {
  const Sandbox box;
  const std::string start = framed(R"({"id":1,"method":"initialize","params":{}})");
  const std::string shutdown = framed(R"({"id":2,"method":"shutdown"})");
  const std::string exit = framed(R"({"method":"exit"})");
  EXPECT_EQ(box.irscan({"lsp", "--stdio"}, start + shutdown + exit).exit_code, 0);
  EXPECT_EQ(box.irscan({"lsp"}, start + exit).exit_code, 1);
  EXPECT_EQ(box.irscan({"lsp"}, start).exit_code, 1);
  EXPECT_THAT(box.irscan({"lsp"}, shutdown).out, HasSubstr("-32002"));
  for (const std::string& garbage : Words{"define void @f()\n", "Content-Length: -1\r\n\r\n",
                                          "Content-Length: 99\r\n\r\n{}", std::string(9000, 'x')}) {
    const RunResult run = box.irscan({"lsp"}, start + garbage);
    EXPECT_EQ(run.exit_code, 2);
    EXPECT_THAT(run.out, HasSubstr("capabilities"));
    EXPECT_THAT(run.err, HasSubstr("message"));
  }
}

/// Neovim is set up by the very lines that the manual gives.
TEST(EditorProtocol, ServesNeovim) {
  const Sandbox box;
  const RunResult run = box.shell(fmt::format(
      R"(sed -n '/^```lua/,/^```$/{{/^```/!p}}' '{}' >init.lua &&
         HOME=$PWD XDG_DATA_HOME=$PWD XDG_STATE_HOME=$PWD nvim --headless --clean -n -u init.lua \
           -c "lua dofile [[{}]]" -c 'cquit 3')",
      source_path("docs/editors.md"), source_path("tests/editor/neovim.lua")));
  EXPECT_EQ(run.exit_code, 0) << run.err;
  EXPECT_EQ(run.out, "passed\n");
}

} // namespace
} // namespace irscan::testing
