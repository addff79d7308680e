// What each atom and operator of a query matches.
#include "helpers/searching.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::HasSubstr;

/// One file, searched through an index of one-line blocks and without an index.
class OneFile {
public:
  OneFile(std::string_view name, std::string_view text) {
    box_.write(name, text);
    box_.shell("sleep 0.05; IRSCAN_BLOCK_SIZE=1 irscan . --no-verify");
  }

  std::string lines(const std::string& query) const {
    const std::string indexed = line_numbers_in(box_.irscan({"search", "--", query}));
    EXPECT_EQ(line_numbers_in(box_.irscan({"search", "--no-index", "--", query})), indexed)
        << query;
    return indexed;
  }

private:
  Sandbox box_;
};

TEST(Query, FindsIntrinsicsInChecksWithoutTheWordCall) {
  const OneFile file("a.c", "// CHECK: @llvm.abs.i32(i32 %{{.*}})\n"
                            "// CHECK: [[X:%.*]] = {{.*}} @llvm.abs{{.*}}\n"
                            "// CHECK-NOT: i32 @llvm.abs\n"
                            "// CHECK: declare i32 @llvm.abs.i32(i32)\n"
                            "// CHECK: {{declare.*}} @llvm.abs.i32(i32)\n"
                            "// CHECK: call void @f(ptr @llvm.abs.i32)\n"
                            "// @llvm.abs.i32(i32 0)\n"
                            "// CHECK-NOT: llvm.abs\n"
                            "// CHECK: call {{.*}}llvm.abs.i8(\n"
                            "// CHECK: llvm.abs is called\n");
  EXPECT_EQ(file.lines("intrinsic:abs in:check"), "1 2 3 8 9");
}

TEST(Query, RefusesARegexThatNeedsANewline) {
  const OneFile file("a.txt", "a\\nb\nab\n");
  for (const char* query : {R"(/a.*\n.*b/)", R"(/^ab\r?[\n]/)", R"(/(a\n|b\x0a)+/)"})
    EXPECT_THAT(file.lines(query), HasSubstr("searched one by one")) << query;
  EXPECT_EQ(file.lines(R"(/a\n?b/)"), "2");
  EXPECT_EQ(file.lines(R"(/a\\nb|x\n/)"), "1");
}

TEST(Query, FindsMangledNames) {
  // Each template's arguments are twice the one before, so the name stands for terabytes.
  std::string huge = "_ZN4huge1fE1AIiiE";
  for (const char previous : std::string_view("123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    huge += std::string("S0_IS") + previous + "_S" + previous + "_E";
  const OneFile file("a.ll", "declare i32 @_ZN5shape4areaEi(i32)\n"
                             "@a = alias i8, ptr @_ZNKSt6vectorIiE4sizeEv ; shape::area\n"
                             "declare void @_ZN5shape5areasEv()\n"
                             "declare void @_RNvCs1234_5shape4area()\n"
                             "declare void @_ZN5shape4area17h0123456789abcdefE()\n"
                             "declare void @\"?area@shape@@YAHH@Z\"()\n"
                             "declare void @" +
                                 huge + "()\n");
  EXPECT_EQ(file.lines("shape::area"), "1 2 4 5 6");
  EXPECT_EQ(file.lines("defs:shape::area(int)"), "1 6");
  EXPECT_EQ(file.lines("shape::area?"), "3");
  EXPECT_EQ(file.lines("std::vector::size"), "2");
  EXPECT_EQ(file.lines("refs:Shape::area OR area::shape OR huge::f"), "");
}

TEST(Query, FindsMangledNamesAsCompilersWriteThem) {
  const OneFile file("a.ll", R"(declare void @"\01?area@shape@@YAHH@Z"()
declare void @"\01__ZN5shape4areaEi"()
; CHECK: .L_ZN5shape4areaEi$local:
; CHECK: call ?area@shape@@YAHH@Z
declare void @"_ZN46_$LT$shape..Sq$u20$as$u20$core..fmt..Debug$GT$3fmt17h0123456789abcdefE"()
declare void @_ZNSt3__16vectorIiE4sizeEv()
declare void @_ZN3box12_GLOBAL__N_13hidEv()
declare void @_Z5plaini()
declare void @_RNvMCs1_3geoINtCs1_3geo3VeclE4push()
declare void @_RINvYlNtCs1_3geo3Sum3sumlE()
)");
  EXPECT_EQ(file.lines("shape::area"), "1 2 3 4");
  EXPECT_EQ(file.lines(R"("<shape::Sq as core::fmt::Debug>::fmt")"), "5");
  EXPECT_EQ(file.lines("std::vector::size std::__1::vector"), "6");
  EXPECT_EQ(file.lines("Sq::fmt Debug::fmt"), "5");
  EXPECT_EQ(file.lines("box::hid OR ::plain OR geo::Vec::push"), "7 8 9");
  EXPECT_EQ(file.lines("i32::sum Sum::sum"), "10");
}

TEST(Query, MatchesTokensPhrasesWildcardsAndRegexes) {
  const OneFile file("a.txt", "call  token @llvm.masked.load.v4i32()\n"
                              "Token tokens _token\n"
                              "call\ttoken; llvm masked load, a/b\n"
                              "preallocated pre-ed i8* \"x\" caf\xc3\xa9\n"
                              "\n"
                              "std::move(x) entry: token");
  EXPECT_EQ(file.lines("token"), "1 2 3 6");
  EXPECT_EQ(file.lines("full:TOKEN"), "1 2 3 6");
  EXPECT_EQ(file.lines("refs:Token"), "2");
  EXPECT_EQ(file.lines("toke"), "");
  EXPECT_EQ(file.lines("llvm.masked.load"), "1");
  EXPECT_EQ(file.lines("llvm.masked.loa"), "");
  EXPECT_EQ(file.lines("\"call token\""), "1 3");
  EXPECT_EQ(file.lines("pre*ed"), "4");
  EXPECT_EQ(file.lines("pre*-ed"), "4");
  EXPECT_EQ(file.lines("pre?ed"), "");
  EXPECT_EQ(file.lines("*okens"), "2");
  EXPECT_EQ(file.lines("refs:Tok*"), "2");
  EXPECT_EQ(file.lines(R"("i8* \"x\"")"), "4");
  EXPECT_EQ(file.lines("caf\xc3\xa9"), "4");
  EXPECT_EQ(file.lines("/aske.*v4i/"), "1");
  EXPECT_EQ(file.lines("/^token/"), "");
  EXPECT_EQ(file.lines("/^token/i"), "2");
  EXPECT_EQ(file.lines("/ov(e|a)\\(|a/b/"), "3 6");
  EXPECT_EQ(file.lines("/caf.$/"), "4");
  EXPECT_EQ(file.lines("/^$/"), "5");
  EXPECT_EQ(file.lines("(std::move(x) entry:)"), "6");
  EXPECT_EQ(file.lines("token -call"), "2 6");
  EXPECT_EQ(file.lines("-token"), "4 5");
}

TEST(Query, FindsTokensTooLongForTheIndex) {
  const std::string token = std::string(2000, 'a') + "tail";
  const OneFile file("a.txt", "x\n" + token + "\n" + token + "s\n");
  EXPECT_EQ(file.lines(token), "2");
  EXPECT_EQ(file.lines("*atail"), "2");
  EXPECT_EQ(file.lines("/atail/"), "2 3");
}

TEST(Query, CombinesGroupsOverAFile) {
  const Sandbox box;
  box.write("a.ll", "red green\nblue\n");
  box.write("b.ll", "red\ngreen\n");
  box.write("Sub/c.c", "blue\n");
  box.irscan({".", "--no-verify"});
  auto found = [&](const std::string& query) { return places_in(box.irscan({"search", query})); };
  EXPECT_EQ(found("red green"), "a.ll:1");
  EXPECT_EQ(found("red AND green"), "a.ll:1 b.ll:1 b.ll:2");
  EXPECT_EQ(found("red NOT blue"), "b.ll:1");
  EXPECT_EQ(found("NOT red AND blue OR green -red"), "Sub/c.c:1 b.ll:2");
  EXPECT_EQ(found("NOT (red AND blue)"), "Sub/c.c b.ll");
  EXPECT_EQ(found("NOT NOT blue"), "Sub/c.c:1 a.ll:2");
  EXPECT_EQ(found("(red OR blue) green"), "a.ll:1");
  EXPECT_EQ(found("blue path:sub/"), "Sub/c.c:1");
  EXPECT_EQ(found("blue -lang:c"), "a.ll:2");
  EXPECT_EQ(found("path:*.ll"), "a.ll b.ll");
}

constexpr std::string_view ir = R"(%pair = type { i32, <4 x i32> }
@add = global i64 add (i64 ptrtoint (ptr @add to i64), i64 1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
define i32 @f(ptr addrspace(1) %zext, %pair %pair) {
add:
  %a = atomicrmw add ptr addrspace(1) %zext, i32 0 monotonic, align 4 ; add i32 0
  %b = add nsw i32 %a, 0
  tail call void @llvm.memcpy.p0.p0.i64(ptr align 4 poison, ptr null, i64 0, i1 true)
  call void @llvm.memcpy.inline.p0.p0.i64(ptr null, ptr poison,
                                          i64 8, i1 false)
  %v = shufflevector < vscale x 4x i32 > poison, <2 x i32> <i32 poison, i32 0>, <2 x i32> undef
  call void asm "
  add i32 1, 2", ""() %c = zext i1 true to i32
  %p = phi i32 [ 0, %add ], [ 7, %add ]
  #dbg_value(i32 poison, !1, !DIExpression(), !2)
  call i32* @llvm.retired.thing.p0i32(i32* %old)
; CHECK: [[X:%.*]] = zext i8 {{.*}} to i32
; CHECK-NOT: call void @llvm.memcpy.{{.*}}(
; CHECK: add r0, r1
; OTHER: zext i8
)";

TEST(Query, FindsInstructionsAndNeverNames) {
  const OneFile file("a.ll", ir);
  EXPECT_EQ(file.lines("op:add"), "7");
  EXPECT_EQ(file.lines("op:zext"), "13");
  EXPECT_EQ(file.lines("op:ptrtoint"), "");
  EXPECT_EQ(file.lines("op:*rmw"), "6");
  EXPECT_EQ(file.lines("op:call -intrinsic:*"), "12");
  EXPECT_EQ(file.lines("op:zext in:check"), "17");
  EXPECT_EQ(file.lines("op:zext in:check in:code"), "13 17");
  EXPECT_EQ(file.lines("op:add in:check"), "");
}

TEST(Query, FindsCallsOfIntrinsicsUnderAnySuffix) {
  const OneFile file("a.ll", ir);
  EXPECT_EQ(file.lines("intrinsic:memcpy"), "8");
  EXPECT_EQ(file.lines("intrinsic:llvm.memcpy.inline"), "9");
  EXPECT_EQ(file.lines("intrinsic:memcpy.p0.p0.i64"), "8");
  EXPECT_EQ(file.lines("intrinsic:mem*"), "8 9");
  EXPECT_EQ(file.lines("intrinsic:retired.thing"), "16");
  EXPECT_EQ(file.lines("intrinsic:memcpy in:check"), "18");
  EXPECT_EQ(file.lines("intrinsic:memset"), "");
}

TEST(Query, FindsOperandsAndTypes) {
  const OneFile file("a.ll", ir);
  EXPECT_EQ(file.lines("operand:poison"), "8 9 11 15");
  EXPECT_EQ(file.lines("operand1:poison"), "9");
  EXPECT_EQ(file.lines("operand:0"), "6 7 8 14");
  EXPECT_EQ(file.lines("operand2:0"), "8");
  EXPECT_EQ(file.lines("operand:\"i32 0\""), "6 7 14");
  EXPECT_EQ(file.lines("operand:4"), "");
  EXPECT_EQ(file.lines("operand3:false"), "10");
  EXPECT_EQ(file.lines("operand1:7"), "14");
  EXPECT_EQ(file.lines("operand0:%old"), "16");
  EXPECT_EQ(file.lines("type:\"<vscale x 4 x i32>\""), "11");
  EXPECT_EQ(file.lines("type:<4xi32>"), "1");
  EXPECT_EQ(file.lines("type:ptr"), "2 3 8 9");
  EXPECT_EQ(file.lines("type:\"ptr addrspace(1)\""), "4 6");
  EXPECT_EQ(file.lines("type:%pair"), "1 4");
  EXPECT_EQ(file.lines("type:%zext"), "");
}

TEST(Query, FindsTheOperandsOfPads) {
  const OneFile file("a.ll", "%p = catchpad within %s [ptr null, i32 64]\n"
                             "%t = catchswitch within %p [label %h] unwind to caller\n");
  EXPECT_EQ(file.lines("operand0:%s operand1:null operand:64"), "1");
  EXPECT_EQ(file.lines("operand:%p"), "2");
  EXPECT_EQ(file.lines("type:%s"), "");
}

TEST(Query, FindsAModulesOwnTripleBesideThoseOfItsRunLines) {
  const Sandbox box;
  box.write("a.ll", "; RUN: opt -mtriple=x86_64 %s\n; RUN: opt %s\ntarget triple = \"aarch64\"\n");
  EXPECT_EQ(box.irscan({"top", "triple", "", "a.ll"}).out,
            "        1       1  aarch64\n        1       1  x86_64\n");
}

TEST(Query, FindsDefinitions) {
  const OneFile file("a.ll", ir);
  EXPECT_EQ(file.lines("defs:add"), "2 5");
  EXPECT_EQ(file.lines("defs:zext"), "4");
  EXPECT_EQ(file.lines("defs:memcpy"), "3");
  EXPECT_EQ(file.lines("defs:X"), "17");
  EXPECT_EQ(file.lines("defs:A"), "");
  const OneFile c("a.c", "#define N 1\nint f(int);\nint g(int n) {\n  return f(n) + N;\n}\n");
  EXPECT_EQ(c.lines("defs:N OR defs:f OR defs:n"), "1 2 3");
}

TEST(Query, TellsRegionsApart) {
  const OneFile file("a.ll", "; RUN: opt %s -word | FileCheck %s --check-prefix=X\n"
                             "; X-NEXT: word\n"
                             "; CHECK: word\n"
                             "@s = constant [6 x i8] c\"; word\"\n"
                             "@g = global i8 0 ; word\n"
                             "/* \"\n"
                             "word */\n");
  EXPECT_EQ(file.lines("word in:run"), "1");
  EXPECT_EQ(file.lines("word in:check"), "2");
  EXPECT_EQ(file.lines("word in:comment"), "3 5 7");
  EXPECT_EQ(file.lines("word in:code"), "4");
  EXPECT_EQ(file.lines("word -in:comment"), "1 2 4");
  EXPECT_EQ(file.lines("in:code"), "4 5");
  const OneFile c("a.cl", "// CHECK: word\nint word; /* other */\n/* a\nword */\n");
  EXPECT_EQ(c.lines("word in:comment"), "4");
  EXPECT_EQ(c.lines("word in:code"), "2");
}

TEST(Query, ReadsTheIrWithinOtherFiles) {
  const OneFile mir("a.mir", "# a ret\n--- |\n  define void @f() { ret void }\n...\n---\nbody: |\n"
                             "  ret void ; ret\n");
  EXPECT_EQ(mir.lines("op:ret"), "3");
  EXPECT_EQ(mir.lines("ret in:comment"), "1 7");
  const OneFile split("a.test",
                      "# RUN: split-file %s %t\n#--- a.s\nret void\n#--- b.ll\nret void\n");
  EXPECT_EQ(split.lines("op:ret"), "5");
  const OneFile log(
      "a.log",
      "ret void\n; *** IR Dump After A on f ***\ndefine void @f() {\n  ret void\n}\n"
      "ret ignored [-Wunused]\n; *** IR Dump After B on loop ***\n; Loop:\nl:\n  br label %l\n"
      "# *** IR Dump After C ***:\n# Machine code for function f\n  ret\n");
  EXPECT_EQ(log.lines("op:ret OR op:br"), "4 10");
}

TEST(Query, FiltersByWhatAScanFinds) {
  const Sandbox box;
  box.write("bad.ll", "define void @f() {\n  ret i32 %x\n}\n");
  box.write("good.ll",
            "; RUN: opt -passes='function(instcombine,gvn)' -mtriple=aarch64-linux %s\n");
  box.write("meant.ll",
            "; RUN: not llvm-as %s\ntarget triple = \"x86_64-linux\"\n@g = global ptr @h\n");
  box.irscan({"."});
  auto found = [&](const std::string& query) { return places_in(box.irscan({"search", query})); };
  EXPECT_EQ(found("verdict:parse-error"), "bad.ll meant.ll");
  EXPECT_EQ(found("status:unexpected op:ret"), "bad.ll:2");
  EXPECT_EQ(found("rule:parser/use-of-undefined-value"), "meant.ll");
  EXPECT_EQ(found("rule:parser/use-of"), "");
  EXPECT_EQ(found("rule:undefined"), "meant.ll");
  EXPECT_EQ(found("pass:gvn triple:aarch64"), "good.ll");
  EXPECT_EQ(found("pass:inst"), "");
  box.write("bad.ll", "target triple = \"x86_64-linux\"\n");
  EXPECT_EQ(found("verdict:valid triple:x86_64"), "bad.ll");
  EXPECT_EQ(box.irscan({"top", "pass"}).out,
            "        1       1  gvn\n        1       1  instcombine\n");
  EXPECT_EQ(box.irscan({"top", "triple", "path:good"}).out, "        1       1  aarch64-linux\n");
}

TEST(Query, FindsAModuleThatHasAVerdictButNoText) {
  const Sandbox box;
  box.write("nul.ll", std::string("@\"a") + '\0' + "\" = global i8 0\n");
  EXPECT_EQ(box.irscan({"search", "status:unexpected", ".", "--no-index"}).out, "nul.ll\n");
  box.irscan({"."});
  EXPECT_EQ(box.irscan({"search", "status:unexpected"}).out, "nul.ll\n");
}

TEST(Query, TellsAMisspeltIntrinsicFromARetiredOne) {
  const Sandbox box;
  box.write("a.ll", "call void @llvm.trapp()\nret void\n");
  auto search = [&](const char* query) { return box.irscan({"search", query, "a.ll"}); };
  EXPECT_EQ(search("intrinsic:trapp").exit_code, 0);
  EXPECT_EQ(search("intrinsic:trapp operand:0").exit_code, 1);
  EXPECT_THAT(search("op:ret NOT intrinsic:trapz").err, HasSubstr("did you mean 'trap'?"));
  EXPECT_THAT(search("op:ret OR intrinsic:not.like.any").err, HasSubstr("has no intrinsic"));
  const RunResult piped = box.irscan({"search", "intrinsic:trapp", "-"}, box.read("a.ll"));
  EXPECT_EQ(places_in(piped), "-:1");
  EXPECT_THAT(piped.err, HasSubstr("did you mean 'trap'?"));
  EXPECT_THAT(box.irscan({"match", "ret", "a.ll", "--where", "intrinsic:trapz"}).err,
              HasSubstr("did you mean 'trap'?\n  intrinsic:trapz\n"));
}

TEST(Query, FindsCodeWhereAStringOrCommentEnds) {
  const OneFile file(
      "a.ll",
      "call void asm \"\n; \", \"\"() ret void\n/*\n; */ ret <2 /* */ x i8> poison\n; ret void\n");
  EXPECT_EQ(file.lines("op:ret"), "2 4");
  EXPECT_EQ(file.lines("type:<2xi8>"), "4");
}

TEST(Query, PointsAtItsFault) {
  const Sandbox box;
  box.write("a.ll", "");
  auto fault = [&](const std::string& query) {
    const RunResult result = box.irscan({"search", query, "a.ll"});
    EXPECT_EQ(result.exit_code, 2) << query;
    return result.err;
  };
  EXPECT_EQ(fault("x op:zxet"), "irscan: unknown opcode 'zxet'; did you mean 'zext'?\n"
                                "  x op:zxet\n"
                                "       ^~~~\n");
  EXPECT_THAT(fault("intrinsc:memcpy"), HasSubstr("did you mean 'intrinsic'?"));
  EXPECT_THAT(fault("intrinsic:masked.laod"), HasSubstr("did you mean 'masked.load'?"));
  EXPECT_THAT(fault("intrinsic:memcpy.inlin"), HasSubstr("did you mean 'memcpy.inline'?"));
  EXPECT_THAT(fault("in:comments"), HasSubstr("did you mean 'comment'?"));
  EXPECT_THAT(fault("verdict:good"), HasSubstr("choose from valid, broken-debug-info"));
  EXPECT_THAT(fault("a (b"), HasSubstr("never closed\n  a (b\n    ^\n"));
  for (const char* query :
       {"", "a OR", "AND a", "a)", "()", "\"a", "/a", "/(/", "op:", "type:x", "intrinsic:/mem.*/"})
    EXPECT_THAT(fault(query), HasSubstr("^")) << query;
  EXPECT_THAT(fault(std::string(5000, '(') + "a"), HasSubstr("nest at most 64"));
  EXPECT_THAT(fault(std::string(20000, 'a')), HasSubstr("at most 16384 bytes"));
}

} // namespace
} // namespace irscan::testing
