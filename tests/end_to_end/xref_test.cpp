// xref resolves names by the scopes of IR, FileCheck and C.
#include "helpers/searching.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::HasSubstr;

std::string lines(std::string_view name, std::string_view text, Words arguments) {
  const Sandbox box;
  box.write(name, text);
  arguments.insert(arguments.begin(), "xref");
  return line_numbers_in(box.irscan(arguments));
}

TEST(Xref, TakesDemangledNames) {
  constexpr std::string_view text = "define void @_ZN5shape4areaIiEEvT_(i32 %x) {\n"
                                    "  call void @_ZN5shape4side17h0123456789abcdefE(i32 %x)\n"
                                    "}\n"
                                    "declare void @_Z1fN5shape4areaE(i32 %x)\n";
  EXPECT_EQ(lines("a.ll", text, {"shape::area", "a.ll"}), "1");
  EXPECT_EQ(lines("a.ll", text, {"shape::area<int>(int)", "a.ll"}), "1");
  EXPECT_EQ(lines("a.ll", text, {"side", "a.ll"}), "2");
  EXPECT_EQ(lines("a.ll", text, {"shape", "a.ll"}), "");
  constexpr std::string_view escaped = R"(declare void @"\01?area@shape@@YAHH@Z"()
declare void @"_ZN3ptr21drop$LT$shape..Sq$GT$17h0123456789abcdefE"()
declare void @_RINvYlNtCs1_3geo3Sum3sumlE()
)";
  EXPECT_EQ(lines("a.ll", escaped, {"shape::area", "a.ll"}), "1");
  EXPECT_EQ(lines("a.ll", escaped, {"ptr::drop", "a.ll"}), "2");
  EXPECT_EQ(lines("a.ll", escaped, {"Sum::sum", "a.ll"}), "3");
  EXPECT_EQ(lines("a.ll", text, {"%x", "a.ll", "--function", "shape::area"}), "1 2");
}

constexpr std::string_view xref_sample = R"(%x = type { i32 }
@x = global ptr blockaddress(@f, %"the end")
define i32 @f(i32 %x, i32) #0 {
  %p = alloca %x ; %x
  %sum = add i32 %1,
                 %"\78"
  #dbg_value(i32 %x, !0, !DIExpression(), !0)
  br label %"the end"
"the end":
  ret i32 %0
}
define void @g(ptr %x) #0 {
  store ptr @x, ptr %x, !note !0
}
attributes #0 = { nounwind }
!0 = !{!"%x", ptr @x}
)";

TEST(Xref, FollowsTheScopesOfIr) {
  EXPECT_EQ(lines("a.ll", xref_sample, {"a.ll:3:19"}), "3 6 7");
  EXPECT_EQ(lines("a.ll", xref_sample, {"a.ll:4:16"}), "1 4");
  EXPECT_EQ(lines("a.ll", xref_sample, {"x", "a.ll", "--function", "g"}), "12 13");
  EXPECT_EQ(lines("a.ll", xref_sample, {"@x", "a.ll"}), "2 13 16");
  EXPECT_EQ(lines("a.ll", xref_sample, {"@x", "a.ll", "--function", "@g"}), "2 13");
  EXPECT_EQ(lines("a.ll", xref_sample, {"the end", "a.ll"}), "2 8 9");
  EXPECT_EQ(lines("a.ll", xref_sample, {"!0", "a.ll"}), "7 13 16");
  EXPECT_EQ(lines("a.ll", xref_sample, {"#0", "a.ll"}), "3 12 15");
  EXPECT_EQ(lines("a.ll", xref_sample, {"%0", "a.ll"}), "3 10");
}

TEST(Xref, KeepsThePartsOfATestApart) {
  const std::string_view text = "; RUN: split-file %s %t\n;--- a.ll\n@g = global ptr @g\n"
                                ";--- b.ll\n@g = global i8 0\n@h = global ptr @g\n";
  EXPECT_EQ(lines("a.ll", text, {"a.ll:5:1"}), "5 6");
}

TEST(Xref, FollowsEachFileCheckCommand) {
  const std::string_view text = R"(// RUN: cc %s | FileCheck %s --check-prefixes=ALL,A
// RUN: cc %s | FileCheck %s --check-prefixes=ALL,B
// A: %[[ARG:[a-z[:digit:]]+]] = load
// B: [[ARG:.*]]
// A-NEXT: [[ARG]]
// ALL: [[ARG]] [[#%x,N:]]
// A: [[ARG:.*]] [[#N+1]]
// A: [[ARG]] {{[[N]]}}
// B: [[ARG]] [[#N:N+1]]
// B{LITERAL}: [[ARG]]
)";
  EXPECT_EQ(lines("a.cl", text, {"a.cl:3:10"}), "3 5 6");
  EXPECT_EQ(lines("a.cl", text, {"a.cl:4:9"}), "4 6 9");
  EXPECT_EQ(lines("a.cl", text, {"a.cl:8:9"}), "7 8");
  EXPECT_EQ(lines("a.cl", text, {"a.cl:6:23"}), "6 7 9");
}

TEST(Xref, FollowsEachOfManyFileCheckCommands) {
  std::string text = "; ALL: [[X]]\n; ALL: [[X:.*]]\n";
  // Lines 3 to 201 define X anew for all commands but the last.
  for (int command = 100; command < 299; ++command)
    text += "; P" + std::to_string(command) + ": [[X:.*]]\n";
  text += "define void @f() {\n; P250: [[X]]\n; P299: [[X]]\n}\n; ALL: [[X]]\n";
  for (int command = 100; command < 300; ++command)
    text += "; RUN: FileCheck %s --check-prefixes=ALL,P" + std::to_string(command) + '\n';
  EXPECT_EQ(lines("a.ll", text, {"a.ll:1:10"}), "1");
  EXPECT_EQ(lines("a.ll", text, {"a.ll:2:10"}), "2 204 206");
  EXPECT_EQ(lines("a.ll", text, {"a.ll:203:11"}), "153 203 206");
  EXPECT_EQ(lines("a.ll", text, {"X", "a.ll", "--function", "f"}), "2 153 203 204");
}

constexpr std::string_view cpp = R"cpp(struct S { int n; S(int n)
  : n(0) {} };
void S::visit(const Map<int, T> &m, __global int *n) {
  use(n); // n
  s.n = p->n + S::n + "n" + R"(n
  n)";
  for (int n = 0; n < 3; ++n)
    if (n) use(n);
    else use(n);
  if (a && n) {
    auto [k, n] = m;
    use(n);
  }
  auto f = [&](int n) { return n; };
  auto g = [n = n] {
    return n; };
  int v[] = {a * n, 2};
  { unsigned a = f<1, 2>(), *n;
    use(n); }
  return a ? b : c * n;
}
void other() { int n; }
)cpp";

TEST(Xref, LeavesOutWhatOnlyLooksLikeALocal) {
  EXPECT_EQ(lines("a.cpp", cpp, {"n", "a.cpp", "--function", "visit"}), "3 4 10 15 17 20");
  EXPECT_EQ(lines("a.cpp", cpp, {"n", "a.cpp", "--function", "S"}), "1");
  EXPECT_EQ(lines("a.cpp", cpp, {"a.cpp:8:9"}), "7 8 9");
  EXPECT_EQ(lines("a.cpp", cpp, {"a.cpp:12:9"}), "11 12");
  EXPECT_EQ(lines("a.cpp", cpp, {"a.cpp:19:9"}), "18 19");
}

TEST(Xref, SaysWhyItFoundNothing) {
  const Sandbox box;
  box.write("a.cpp", cpp);
  const RunResult misspelt = box.irscan({"xref", "n", "a.cpp", "--function", "vist"});
  EXPECT_EQ(misspelt.exit_code, 1);
  EXPECT_THAT(misspelt.err, HasSubstr("did you mean 'visit'?"));
  EXPECT_THAT(box.irscan({"xref", "a.cpp:4:14"}).err, HasSubstr("no name at line 4, column 14"));
  EXPECT_EQ(box.irscan({"xref", "a.cpp:99:1"}).exit_code, 1);
  EXPECT_EQ(box.irscan({"xref", "a.cpp:4"}).exit_code, 2);
  EXPECT_EQ(box.irscan({"xref", "n", "missing.cpp"}).exit_code, 2);
}

TEST(Xref, CountsTheBracesOfOneBranchOfAnIf) {
  constexpr std::string_view text =
      "int f(int v) {\n#ifdef X\n  if (v) {\n#else\n  if (!v) {\n#endif\n"
      "  }\n}\nint g(int v) { return v; }\n";
  EXPECT_EQ(lines("a.c", text, {"v", "a.c", "--function", "f"}), "1 3 5");
  EXPECT_EQ(lines("a.c", text, {"v", "a.c", "--function", "g"}), "9");
}

TEST(Xref, TakesAMemberOfAnArchiveAsASearchShowsIt) {
  const Sandbox box;
  box.assemble("a.o", "@g = global i8 1\n");
  box.assemble("b.o", "@g = global i8 2\n");
  box.shell("llvm-ar rc lib.a a.o b.o");
  const RunResult found = box.irscan({"search", "2 @g", "lib.a"});
  ASSERT_THAT(found.out, HasSubstr("lib.a(b.o):"));
  EXPECT_EQ(box.irscan({"xref", places_in(found) + ":1"}).out, found.out);
  EXPECT_THAT(box.irscan({"xref", "g", "lib.a(c.o)"}).err, HasSubstr("no member 'c.o'"));
}

} // namespace
} // namespace irscan::testing
