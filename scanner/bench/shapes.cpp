#include "scanner/bench/shapes.h"

namespace irscan {
namespace {

// What the patterns with debug info share. Their compile unit is !0.
constexpr std::string_view debug_info_mark = "$debug";
constexpr std::string_view debug_info = R"(
  !llvm.module.flags = !{!1}
  !llvm.dbg.cu = !{!0}
  !1 = !{i32 2, !"Debug Info Version", i32 3}
  !2 = !DIFile(filename: "shape.c", directory: "")
  !3 = !DISubroutineType(types: !{})
)";

// The rest of the debug info for a single function, whose subprogram is !4.
constexpr std::string_view one_function_unit_mark = "$function";
constexpr std::string_view one_function_unit = R"(
  !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
  !4 = distinct !DISubprogram(name: "f", type: !3, unit: !0, spFlags: DISPFlagDefinition)
  !5 = !DILocation(line: 1, scope: !4)
  !6 = !DILocalVariable(name: "v", scope: !4)
)";

constexpr std::string_view shared_unit = R"($debug
  <<define void @f$i() !dbg !10$i { ret void }
    !10$i = distinct !DISubprogram(name: "f$i", type: !3, unit: !0, spFlags: DISPFlagDefinition)
    !20$i = !DIBasicType(name: "t$i", size: 8)
  >>
  !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !2,
                               retainedTypes: !{<<!20$i, >>!DIBasicType(name: "last")}))";

constexpr std::string_view function_table = R"(
  <<define void @f$i() { ret void }
  >>
  @table = constant [$n x ptr] [<<ptr @f$i$,>>])";

constexpr std::string_view shared_metadata = R"(
  <<define void @f$i() { ret void, !note !0 }
    !10$i = !{i32 $i}
  >>
  !0 = !{<<!10$i$,>>})";

// Numbers of metadata nodes start with 10 or 20 so that no two series meet.
constexpr Shape all_shapes[] = {
    // Repetition
    {"instructions", "N instructions, each using the one before", 2048, R"(
      define i32 @f(i32 %v0) {
        <<%v$j = add i32 %v$i, 1
        >> ret i32 %v$n
      })"},
    {"functions", "N functions", 1024, "<<define void @f$i() { ret void }\n>>"},
    {"functions-by-function", "N functions", 1024, "<<define void @f$i() { ret void }\n>>"},
    {"function-table", "a table of N functions", 1024, function_table},

    // Chains
    {"block-chain", "a chain of N blocks", 1024, R"(
      define void @f() {
        <<b$i: br label %b$j
        >> b$n: ret void
      })"},
    {"alias-chain", "a chain of N aliases", 512, R"(
      @a0 = global i8 0
      <<@a$j = alias i8, ptr @a$i
      >>)"},
    {"alias-diamonds", "a chain of N aliases that each name the one before twice", 16, R"(
      @a0 = global i8 0
      <<@a$j = alias i8, getelementptr (i8, ptr @a$i, i64 ptrtoint (ptr @a$i to i64))
      >>)"},
    {"metadata-chain", "a chain of N metadata nodes", 2048, R"(
      !named = !{!$n}
      !0 = !{}
      <<!$j = !{!$i}
      >>)"},
    {"inlined-at-chain", "N locations, each inlined at the one before", 1024, R"($debug $function
      !100 = !DILocation(line: 1, scope: !4)
      <<!10$j = !DILocation(line: $j, scope: !4, inlinedAt: !10$i)
      >>
      define void @f(ptr %p) !dbg !4 {
        <<store i8 0, ptr %p, !dbg !10$j
        >> ret void
      })"},
    {"tbaa-chain", "N accesses to a chain of N scalar TBAA types", 256, R"(
      !100 = !{!"root"}
      <<!10$j = !{!"t$j", !10$i, i64 0}
        !20$j = !{!10$j, !10$j, i64 0}
      >>
      define void @f(ptr %p) {
        <<store i8 0, ptr %p, !tbaa !20$j
        >> ret void
      })"},
    {"cast-chain", "N stack protectors at the end of a chain of N pointer offsets", 512, R"(
      define void @f() {
        %p0 = alloca ptr
        <<%p$j = getelementptr i8, ptr %p$i, i64 0
        >>
        <<call void @llvm.stackprotector(ptr null, ptr %p$n)
        >> ret void
      })"},

    // Fan-in
    {"phi-fan-in", "a phi with N predecessors", 1024, R"(
      define i32 @f(i32 %x) {
        entry: switch i32 %x, label %join [ <<i32 $i, label %b$i >> ]
        <<b$i: br label %join
        >>
        join: %y = phi i32 <<[ $i, %b$i ], >> [ 0, %entry ]
        ret i32 %y
      })"},
    {"invoke-fan-in", "an invoke's result used in N blocks that lead back to its destination", 1024,
     R"(
      declare i32 @g()
      define void @f(ptr %p) personality ptr @g {
        %x = invoke i32 @g() to label %normal unwind label %pad
        pad: landingpad i32 cleanup
        ret void
        normal: switch i32 0, label %b0 [ <<i32 $i, label %b$i >> ]
        <<b$i: store i32 %x, ptr %p
          br label %normal
        >>
      })"},
    {"landingpad-fan-in", "N invokes that share a landing pad", 1024, R"(
      declare void @g()
      define void @f() personality ptr @g {
        <<b$i: invoke void @g() to label %b$j unwind label %pad
        >> b$n: ret void
        pad: landingpad i32 cleanup
        ret void
      })"},

    // Nesting
    {"nested-loops", "N loops, one inside the other", 1024, R"(
      define void @f(i1 %c) {
        br label %head0
        <<head$i: br label %head$j
          latch$j: br i1 %c, label %head$i, label %latch$i
        >>
        head$n: br label %latch$n
        latch0: ret void
      })"},
    {"nested-scopes", "N locations in N nested lexical blocks", 1024, R"($debug $function
      !100 = distinct !DILexicalBlock(scope: !4)
      <<!10$j = distinct !DILexicalBlock(scope: !10$i)
      >>
      define void @f(ptr %p) !dbg !4 {
        <<store i8 0, ptr %p, !dbg !DILocation(line: 1, scope: !10$j)
        >> ret void
      })"},
    {"nested-funclets", "N cleanup pads, one inside the other", 512, R"(
      declare void @g()
      define void @f() personality ptr @g {
        ret void
        b0: %pad0 = cleanuppad within none []
        unreachable
        <<b$j: %pad$j = cleanuppad within %pad$i []
          unreachable
        >>
      })"},
    {"nested-structs", "N allocas of a struct nested N deep", 1024, R"(
      %t0 = type { i8 }
      <<%t$j = type { %t$i }
      >>
      define void @f() {
        <<alloca %t$n, align 1
        >> ret void
      })"},
    {"nested-arrays", "N allocas of an array nested N deep", 512, R"(
      %t = type <<[1 x >> i8 <<]>>
      define void @f() {
        <<alloca %t, align 1
        >> ret void
      })"},
    {"nested-constants", "a constant expression nested N deep", 2048, R"(
      @g = global i8 0
      @h = global i64 <<xor (i64 >> ptrtoint (ptr @g to i64) <<, i64 $j)>>)"},

    // Sharing
    {"shared-unit", "N functions of a compile unit with N types", 1024, shared_unit},
    {"shared-unit-by-function", "N functions of a compile unit with N types", 256, shared_unit},
    {"shared-metadata", "N functions that share a node of N operands", 1024, shared_metadata},
    {"shared-metadata-by-function", "N functions that share a node of N operands", 256,
     shared_metadata},
    {"shared-range", "N loads that share a !range of N intervals", 128, R"(
      !0 = !{<<i32 $j0, i32 $j5$,>>}
      define void @f(ptr %p) {
        <<load i32, ptr %p, !range !0
        >> ret void
      })"},
    {"shared-alias-scopes", "N stores that share a !noalias list of N scopes", 512, R"(
      !0 = !{<<!10$i$,>>}
      !1 = !{!"domain"}
      <<!10$i = !{!"scope$i", !1}
      >>
      define void @f(ptr %p) {
        <<store i8 0, ptr %p, !noalias !0
        >> ret void
      })"},
    {"shared-access-groups", "N stores that share a list of N access groups", 1024, R"(
      !0 = !{<<!10$i$,>>}
      <<!10$i = distinct !{}
      >>
      define void @f(ptr %p) {
        <<store i8 0, ptr %p, !llvm.access.group !0
        >> ret void
      })"},
    {"shared-tbaa-struct", "accesses to each of a TBAA struct's N fields", 1024, R"(
      !0 = !{!"byte", !{!"root"}, i64 0}
      !1 = !{!"struct", <<!0, i64 $i$,>>}
      define void @f(ptr %p) {
        <<store i8 0, ptr %p, !tbaa !{!1, !0, i64 $i}
        >> ret void
      })"},
    {"shared-assign-id", "N stores and N #dbg_assign records with one DIAssignID", 256,
     R"($debug $function
      define void @f(ptr %p) !dbg !4 {
        <<store i8 0, ptr %p, !DIAssignID !7
          #dbg_assign(i8 0, !6, !DIExpression(), !7, ptr %p, !DIExpression(), !5)
        >> ret void
      }
      ; The parser attaches it only if it is defined after its uses.
      !7 = distinct !DIAssignID())"},
    {"shared-expression", "N debug records that share an expression of N operations", 256,
     R"($debug $function
      !7 = !DIExpression(<<DW_OP_deref$,>>)
      define void @f(ptr %p) !dbg !4 {
        <<#dbg_value(ptr %p, !6, !7, !5)
        >> ret void
      })"},
    {"shared-attributes", "N calls that share N string attributes", 256, R"(
      attributes #0 = { <<"key$i" >> }
      define void @f() {
        <<call void @f() #0
        >> ret void
      })"},
};

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
}

} // namespace

std::array<uint32_t, 4> Shape::sizes() const {
  return {largest_size / 8, largest_size / 4, largest_size / 2, largest_size};
}

std::string Shape::module_of_size(uint32_t size) const {
  std::string whole(pattern);
  replace_all(whole, debug_info_mark, debug_info);
  replace_all(whole, one_function_unit_mark, one_function_unit);
  replace_all(whole, "$n", std::to_string(size));

  std::string text;
  std::string_view rest = whole;
  for (size_t open = rest.find("<<"); open != std::string_view::npos; open = rest.find("<<")) {
    const size_t close = rest.find(">>", open);
    text += rest.substr(0, open);
    for (uint32_t i = 0; i < size; ++i) {
      std::string copy(rest.substr(open + 2, close - open - 2));
      replace_all(copy, "$i", std::to_string(i));
      replace_all(copy, "$j", std::to_string(i + 1));
      replace_all(copy, "$,", i + 1 < size ? "," : "");
      text += copy;
    }
    rest.remove_prefix(close + 2);
  }
  return text.append(rest);
}

std::span<const Shape> shapes() { return all_shapes; }

} // namespace irscan
