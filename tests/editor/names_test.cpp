// The language server's definitions, references, renaming, outline and hover.
#include "helpers/editor.h"

#include "support/text.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

/// A file that is open in an editor. Its text must be ASCII.
struct Opened {
  explicit Opened(std::string_view text, std::string name = "a.ll",
                  std::string_view abilities = "{}")
      : text(text), name(std::move(name)), editor(box, {}, abilities) {
    editor.open(this->name, text);
  }

  /// The cursor goes to the start of the first `needle`.
  Json request(std::string_view method, std::string_view needle, JsonObject params = {}) {
    const size_t offset = text.find(needle);
    params["position"] =
        position(count_newlines(text.substr(0, offset)), offset - line_start(text, offset));
    return editor.request(method, name, std::move(params));
  }

  std::string ranges(std::string_view method, std::string_view needle, JsonObject params = {}) {
    std::string list;
    for (const Json reply = request(method, needle, std::move(params));
         const Json& found : *at(reply, "result").getAsArray())
      append_item(list, " ", range_text(at(found, "range")));
    return list;
  }

  /// The new text, or the reason why there is none.
  std::string renamed(std::string_view needle, const std::string& new_name) {
    const Json reply = request("rename", needle, JsonObject{{"newName", new_name}});
    const JsonObject* changes = at(reply, "result.changes").getAsObject();
    return changes != nullptr ? with_text_edits(text, *changes->get(editor.uri_of(name)))
                              : text_at(reply, "error.message");
  }

  std::string hover(std::string_view needle) {
    return text_at(request("hover", needle), "result.contents.value");
  }

  std::string text;
  std::string name;
  Sandbox box;
  Editor editor;
};

constexpr std::string_view names_sample = R"(%pair = type { i32, i32 }
@count = global i32 0, !note !0
define i32 @f(i32 %x) {
entry:
  %sum = add i32 %x,
                 %"x"
  br label %done
done:
  ret i32 %sum
}
define void @g(i32 %x) {
  store i32 %x, ptr @count
  ret void
}
!notes = !{!0}
!0 = !{}
)";

/// `text` with every `from` replaced.
std::string all_replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result(text);
  for (size_t at = 0; (at = result.find(from, at)) != result.npos; at += to.size())
    result.replace(at, from.size(), to);
  return result;
}

TEST(EditorNames, LeadToTheirDefinitionsAndUses) {
  Opened file(names_sample);
  EXPECT_EQ(file.ranges("definition", "%x, ptr"), "10:19-10:21");
  EXPECT_EQ(file.ranges("definition", "%done"), "7:0-7:4");
  EXPECT_EQ(file.ranges("definition", "count\n"), "1:0-1:6");
  EXPECT_EQ(file.ranges("definition", "\ndefine i32"), "15:0-15:2"); // just after the name
  EXPECT_EQ(file.ranges("definition", "add"), "");
  EXPECT_EQ(file.ranges("references", "%x"), "4:17-4:19 5:17-5:21");
  EXPECT_EQ(file.ranges("references", "%x",
                        JsonObject{{"context", JsonObject{{"includeDeclaration", true}}}}),
            "2:18-2:20 4:17-4:19 5:17-5:21");
  EXPECT_EQ(file.ranges("documentHighlight", "%sum"), "4:2-4:6 8:10-8:14");
}

TEST(EditorNames, AreFoundAfterWideCharacters) {
  Opened file("@\"😀é\" = global ptr @b, !n !{ptr @b}\n@b = global i8 0\n");
  const Json found =
      file.editor.request("references", "a.ll", JsonObject{{"position", position(0, 20)}});
  EXPECT_EQ(range_text(at(found, "result.0.range")), "0:20-0:22");
  EXPECT_EQ(range_text(at(found, "result.1.range")), "0:33-0:35");
}

TEST(EditorRename, KeepsToTheScopeOfEachKindOfName) {
  Opened file(names_sample);
  EXPECT_EQ(file.renamed("%x, ptr", "%y"),
            all_replaced(all_replaced(names_sample, "@g(i32 %x", "@g(i32 %y"), "%x, p", "%y, p"));
  EXPECT_THAT(file.renamed("%x", "a \"b"), HasSubstr(R"(add i32 %"a \22b",
                 %"a \22b")"));
  EXPECT_EQ(file.renamed("done:", "exit"), all_replaced(names_sample, "done", "exit"));
  EXPECT_EQ(file.renamed("done:", "exit:"), all_replaced(names_sample, "done", "exit"));
  EXPECT_EQ(file.renamed("@count", "total"), all_replaced(names_sample, "count", "total"));
  EXPECT_EQ(file.renamed("!0", "7"), all_replaced(names_sample, "!0", "!7"));
  EXPECT_EQ(range_text(at(file.request("prepareRename", "%sum"), "result.range")), "4:3-4:6");
}

TEST(EditorRename, RefusesWhatWouldChangeTheMeaning) {
  Opened file(names_sample);
  EXPECT_THAT(file.renamed("%sum", "done"), HasSubstr("would refer to another thing"));
  EXPECT_THAT(file.renamed("@f", "g"), HasSubstr("would refer to another thing"));
  EXPECT_THAT(file.renamed("%sum", "3"), HasSubstr("numbers"));
  EXPECT_THAT(file.renamed("%sum", "%"), HasSubstr("empty"));
  EXPECT_THAT(file.renamed("!0", "node"), HasSubstr("takes a number"));
  EXPECT_THAT(file.renamed("!note ", "other"), HasSubstr("not defined"));
  EXPECT_THAT(file.renamed("@f", "llvm.f"), HasSubstr("a meaning to LLVM"));
  EXPECT_THAT(file.renamed("add", "sub"), HasSubstr("no name"));

  // The entry block is %1 only as long as the parameter is %0.
  Opened numbered("define i8 @f(i8 %0) {\n br label %2\n2:\n %3 = phi i8 [%0, %1]\n ret i8 %3\n}");
  EXPECT_THAT(numbered.renamed("%0", "x"), HasSubstr("change their numbers"));
  EXPECT_THAT(numbered.renamed("%1", "x"), HasSubstr("not written where it is defined"));
  EXPECT_EQ(numbered.renamed("%3", "x"), all_replaced(numbered.text, "%3", "%x"));
  EXPECT_THAT(Opened("@v = global i8 0\n^1 = gv: (name: \"v\")\n").renamed("@v", "w"),
              HasSubstr("summary"));
  EXPECT_THAT(Opened("int f(int a) { return a; }", "a.c").renamed("a)", "b"), HasSubstr("in C"));
}

TEST(EditorRename, TakesAlongAGlobalsComdatAndChecks) {
  Opened file("$f = comdat any\n; CHECK: @f( @ff x@f\n; not @f\ndefine void @f() comdat {}");
  EXPECT_EQ(file.renamed("@f()", "g"),
            "$g = comdat any\n; CHECK: @g( @ff x@f\n; not @f\ndefine void @g() comdat {}");
  EXPECT_EQ(Opened("; CHECK-LABEL: {{^}}f:\ndeclare void @f()").renamed("@f", "g"),
            "; CHECK-LABEL: {{^}}g:\ndeclare void @g()");
}

TEST(EditorRename, StartsFromACheckToo) {
  Opened file("; CHECK-LABEL: _f:\n; CHECK: call @f()\ndeclare void @f()");
  EXPECT_EQ(file.ranges("definition", "@f()"), "2:13-2:15");
  EXPECT_EQ(file.ranges("references", "f:"), "0:16-0:17 1:15-1:16");
  EXPECT_EQ(range_text(at(file.request("prepareRename", "f:"), "result.range")), "0:16-0:17");
  EXPECT_EQ(file.renamed("f:", "g"), all_replaced(file.text, "f", "g"));
}

TEST(EditorRename, WarnsOfChecksThatKeepTheOldName) {
  Opened file(R"(; RUN: llc --only=f %s | FileCheck %s
; CHECK: call f@PLT
; CHECK: [[V:v]] @f
; CHECK-NXT: [[V]]
define void @f() {
  ; CHECK: add i8
  ; CHECK: add:
add:
  ret void
}
define void @other() {
  ; CHECK: add:
  ret void
})");
  const auto warning_for = [&](std::string_view needle) {
    file.renamed(needle, "g");
    return text_at(file.editor.await_call("window/showMessage"), "params.message");
  };
  EXPECT_THAT(warning_for("@f()"),
              StartsWith("'f' is still spelt out on line 1 and 1 other line,"));
  EXPECT_THAT(warning_for("V:"), HasSubstr("on line 4,"));
  EXPECT_THAT(warning_for("add:\n  ret"), HasSubstr("on line 7,"));
}

TEST(EditorRename, LeavesAGapInNumbersOnlyIfTheLlvmReadsIt) {
  constexpr std::string_view text = "@0 = global i8 0\n@1 = global i8 1\n";
  EXPECT_EQ(Opened(text).renamed("@0", "a"), all_replaced(text, "@0", "@a"));
  const std::vector<unsigned> installed = installed_llvms();
  const auto old = std::ranges::find_if(
      installed, [](unsigned major) { return major >= oldest_llvm && major < 19; });
  if (old == installed.end())
    GTEST_SKIP() << "it needs an LLVM before 19";
  Opened file(text);
  file.box.write(".irscan.toml", fmt::format("llvm = {}\n", *old));
  EXPECT_THAT(file.renamed("@0", "a"), HasSubstr("no gap"));
  EXPECT_EQ(file.renamed("@1", "a"), all_replaced(text, "@1", "@a"));
}

TEST(EditorRename, FollowsFileCheckVariables) {
  Opened file("; RUN: FileCheck %s --check-prefixes=A,ALL\n"
              "; RUN: FileCheck %s --check-prefixes=B,ALL\n"
              "; A: [[X:a]]\n; B: [[X:b]]\n; ALL: [[Y:y]]\n; ALL: [[X]] [[Y]]\n"
              "; ALL: [[X:again]] [[X]] [[Z:z]]\n");
  EXPECT_EQ(file.ranges("definition", "X]] [[Y"), "2:7-2:8 3:7-3:8");
  EXPECT_EQ(file.hover("X]] [[Y"), "; A: [[X:a]]\n; B: [[X:b]]");
  EXPECT_THAT(file.renamed("X:a", "Z"),
              HasSubstr("[[Z:a]]\n; B: [[Z:b]]\n; ALL: [[Y:y]]\n; ALL: [[Z]] [[Y]]\n"
                        "; ALL: [[X:again]] [[X]]"));
  EXPECT_THAT(file.renamed("X:a", "Y"), HasSubstr("would refer to another thing"));
  EXPECT_THAT(file.renamed("Y:y", "X"), HasSubstr("would refer to another thing"));
  EXPECT_THAT(file.renamed("X:a", "a.b"), HasSubstr("FileCheck variable"));
}

constexpr std::string_view machine_sample = R"(# CHECK-LABEL: name: fun
--- |
  define void @fun(ptr %arg) {
  start:
    %slot = alloca i32
    %7 = load i32, ptr %arg
    ret void
  }
...
---
name: fun
registers:
  - { id: 1, class: gr32 }
liveins:
  - { reg: '$esi', virtual-reg: '%2' }
stack:
  - { id: 0, name: slot, size: 4 }
body: |
  bb.0.start:
    %0:gr32 = MOV32rm $rdi, 1, $noreg, 0, $noreg :: (load (s32) from %ir.arg)
    %1 = COPY %0
    MOV32mr %stack.0.slot, 1, $noreg, 0, $noreg, %1 :: (store (s32) into %ir.slot)
    %2:gr32 = COPY $esi
    JMP_1 %bb.0.start
...
)";

TEST(EditorRename, FollowsNamesIntoMachineIr) {
  Opened file(machine_sample, "a.mir");
  EXPECT_EQ(file.ranges("definition", "%0\n"), "19:4-19:6");
  EXPECT_EQ(file.ranges("definition", "%ir.arg"), "2:23-2:27");
  EXPECT_EQ(file.renamed("%0", "loaded"), all_replaced(machine_sample, "%0", "%loaded"));
  EXPECT_EQ(file.renamed("@fun", "g"), all_replaced(machine_sample, "fun", "g"));
  EXPECT_EQ(file.renamed("start:", "top"), all_replaced(machine_sample, "start", "top"));
  EXPECT_EQ(file.renamed("%ir.slot", "p"), all_replaced(machine_sample, "slot", "p"));
  EXPECT_THAT(file.renamed("%1", "copy"), HasSubstr("only by its number"));
  EXPECT_THAT(file.renamed("%2:", "second"), HasSubstr("only by its number"));
  EXPECT_THAT(file.renamed("%7", "value"), HasSubstr("only by its number"));
  EXPECT_THAT(file.renamed("%bb.0", "top"), HasSubstr("only by its number"));
  EXPECT_THAT(file.renamed("%0", "a.b"), HasSubstr("register"));
  EXPECT_THAT(file.renamed("%arg", "a b"), HasSubstr("quotes"));
  EXPECT_EQ(text_at(file.request("documentSymbol", "%"), "result.3.name"), "bb.0.start");
}

std::string outline_text(const Json& entries) {
  std::string text;
  for (const Json& entry : *entries.getAsArray()) {
    append_item(text, ", ", text_at(entry, "name") + ' ' + range_text(at(entry, "range")));
    if (at(entry, "children") != nullptr)
      text += " (" + outline_text(at(entry, "children")) + ")";
  }
  return text;
}

constexpr std::string_view nests_symbols =
    R"({"textDocument":{"documentSymbol":{"hierarchicalDocumentSymbolSupport":true}}})";

TEST(EditorOutline, NestsBlocksInFunctionsIfTheEditorCan) {
  const Json nested = Opened(names_sample, "a.ll", nests_symbols).request("documentSymbol", "%");
  EXPECT_EQ(outline_text(at(nested, "result")),
            "%pair 0:0-0:25, @count 1:0-1:31, @f 2:0-9:1 (entry 3:0-6:16, done 7:0-9:1), "
            "@g 10:0-13:1, !notes 14:0-14:14");
  EXPECT_EQ(range_text(at(nested, "result.2.selectionRange")), "2:11-2:13");
  const Json flat = Opened(names_sample).request("documentSymbol", "%");
  EXPECT_EQ(text_at(flat, "result.4.containerName"), "@f");
  EXPECT_EQ(range_text(at(flat, "result.4.location.range")), "7:0-9:1");
}

TEST(EditorOutline, TakesNoStrayLabelForAType) {
  EXPECT_EQ(text_at(Opened("RUN: true\n").request("documentSymbol", "R"), "result"), "[]");
}

TEST(EditorHover, ShowsTheDefinition) {
  Opened file(names_sample);
  EXPECT_EQ(file.hover("%sum\n"), "%sum = add i32 %x,\n                 %\"x\"");
  EXPECT_EQ(file.hover("%x, ptr"), "define void @g(i32 %x)");
  EXPECT_EQ(file.hover("!0"), "!0 = !{}");
  EXPECT_EQ(file.hover("store"), "null");
}

TEST(EditorHover, KeepsAFilesTextInsideItsCodeBlock) {
  Opened file("@s = global [5 x i8] c\"\n```\n\"", "a.ll",
              R"({"textDocument":{"hover":{"contentFormat":["markdown"]}}})");
  EXPECT_EQ(file.hover("@s"), "``````llvm\n" + file.text + "\n``````");
}

TEST(EditorHover, AsksLlvmForAnIntrinsicsSignature) {
  Opened file("; CHECK: @llvm.assume @llvm.smax.i8\n"
              "declare i8 @llvm.ctlz.i8(i8 noundef %a, i1) #9\n"
              "define void @f() {\n"
              "  %a = tail call <2 x i8> @llvm.ctpop.i8(<2 x i8> %missing)\n"
              "  call void @llvm.nonsense()\n");
  EXPECT_THAT(file.hover("@llvm.assume"), HasSubstr("declare void @llvm.assume(i1 noundef)\n"));
  EXPECT_THAT(file.hover("ctlz"), StartsWith("; Function Attrs: "));
  EXPECT_THAT(file.hover("ctlz"), HasSubstr("declare i8 @llvm.ctlz.i8(i8, i1 immarg)\n"));
  EXPECT_THAT(file.hover("ctpop"), HasSubstr("declare <2 x i8> @llvm.ctpop.v2i8(<2 x i8>)\n"));
  EXPECT_THAT(file.hover("smax"), HasSubstr("overloaded"));
  EXPECT_THAT(file.hover("nonsense"), HasSubstr("No intrinsic"));
}

TEST(EditorHover, ShowsNoSignatureThatLlvmDoesNotHave) {
  Opened file("@llvm.used = appending global [0 x ptr] []\n"
              "declare void @llvm.lifetime.start.p0(i64, ptr)\n"
              "declare void @llvm.x86.sse.storeu.ps(ptr, <4 x float>)\n"
              "declare i8 @llvm.umax.i8(i8)\n"
              "declare i8 @llvm.ctpop.i8");
  EXPECT_EQ(file.hover("used"), "@llvm.used = appending global [0 x ptr] []");
  EXPECT_THAT(file.hover("lifetime"), ::testing::Not(HasSubstr("start.i64")));
  if (llvm_major_version() >= 21) {
    EXPECT_THAT(file.hover("umax"), HasSubstr("may not fit"));
  }
  EXPECT_THAT(file.hover("storeu"), HasSubstr("replaces its calls"));
  EXPECT_THAT(file.hover("ctpop"), StartsWith("An intrinsic"));
}

} // namespace
} // namespace irscan::testing
