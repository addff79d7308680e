#include "scanner/bench/builtins.h"

#include <llvm/Config/llvm-config.h>

namespace irscan {
namespace {

// LLVM declares an intrinsic from its call, but then its parser checks the signature. So those
// whose twins are to break the verifier's rule on signatures are declared here.
constexpr std::string_view opening = R"(
declare i32 @llvm.sadd.sat.i32(i32, i32)
declare i32 @llvm.usub.sat.i32(i32, i32)
)"
#if LLVM_VERSION_MAJOR >= 22
                                     R"(
declare <4 x i32> @llvm.masked.load.v4i32.p0(ptr, <4 x i1>, <4 x i32>)
declare void @llvm.masked.store.v4i32.p0(<4 x i32>, ptr, <4 x i1>)
)"
#endif
                                     R"(
@table = constant [1 x ptr] [ptr @callee]
@variable = global i32 0
declare i32 @callee(ptr)
declare i32 @__CxxFrameHandler3(...)

define void @escaper() {
  %slot = alloca i32
  call void (...) @llvm.localescape(ptr %slot)
  ret void
}

define i32 @example(ptr %p, ptr %q, ptr addrspace(1) %object, i32 %n, double %x, i1 %flag,
                    <4 x i32> %values, <4 x i1> %mask, <2 x double> %xs)
    gc "statepoint-example" personality ptr @__CxxFrameHandler3 {
  %slot = alloca ptr
)";

constexpr std::string_view closing = R"(
  ret i32 0
}
)";

constexpr std::string_view builtin_debug_info = R"(
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "example.c", directory: "")
!3 = distinct !DISubprogram(name: "example", unit: !1, spFlags: DISPFlagDefinition,
                            type: !DISubroutineType(types: !{}))
!4 = !DILocation(line: 1, scope: !3)
!5 = !DILocalVariable(name: "v", scope: !3, type: !DIBasicType(name: "int", size: 32))
!6 = !DILabel(name: "l", scope: !3, file: !2, line: 1)
!7 = distinct !DIAssignID()
)";

constexpr std::string_view statepoint = R"(
  %point = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint(
      i64 0, i32 0, ptr elementtype(i32 (ptr)) @callee, i32 1, i32 0, ptr %p, i32 0, i32 0)
      ["gc-live"(ptr addrspace(1) %object)]
  call i32 @llvm.experimental.gc.result(token %point)
  call ptr addrspace(1) @llvm.experimental.gc.relocate(token %point, i32 0, i32 0))";

constexpr std::string_view catch_pad = R"(
  invoke i32 @callee(ptr %p) to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch []
  call ptr @llvm.eh.exceptionpointer(token %pad)
  call i32 @llvm.eh.exceptioncode(token %pad)
  catchret from %pad to label %done
done:)";

// The rule that is left for an intrinsic whose own checks became part of its signature.
constexpr std::string_view wrong_argument = "Intrinsic has incorrect argument type";

constexpr std::string_view no_vectors = LLVM_VERSION_MAJOR >= 21
                                            ? "argument and result disagree on vector use"
                                            : "Intrinsic does not support vectors";

constexpr Builtin table[] = {
    {"coro.id", "call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr @table)",
     "null, ptr @table", "null, ptr @variable", "info argument of llvm.coro.id must refer to"},

    {"experimental.constrained.fadd",
     R"(call double @llvm.experimental.constrained.fadd.f64(double %x, double %x,
            metadata !"round.dynamic", metadata !"fpexcept.strict"))",
     "round.dynamic", "round.sideways", "invalid rounding mode argument"},
    {"experimental.constrained.fptrunc",
     R"(call float @llvm.experimental.constrained.fptrunc(double %x,
            metadata !"round.dynamic", metadata !"fpexcept.strict"))",
     "call float", "call fp128", "first argument's type must be larger than result type"},

    {"dbg.declare", "#dbg_declare(ptr %slot, !5, !DIExpression(), !4)", "%slot, !5", "%slot, !6",
     "invalid #dbg record variable"},
    {"dbg.value", "#dbg_value(i32 %n, !5, !DIExpression(), !4)", "!DIExpression()",
     "!DIExpression(DW_OP_LLVM_fragment, 0, 32)", "fragment covers entire variable"},
    {"dbg.assign", "#dbg_assign(i32 %n, !5, !DIExpression(), !7, ptr %p, !DIExpression(), !4)",
     "!7, ptr", "!6, ptr", "invalid #dbg_assign DIAssignID"},
    {"dbg.label", "#dbg_label(!6, !4)", "(!6", "(!5", "invalid #dbg_label intrinsic variable"},

    {"memcpy", "call void @llvm.memcpy(ptr align 4 %p, ptr align 4 %q, i32 %n, i1 false)",
     "i1 false", "i1 %flag", "immarg operand has non-immediate parameter"},
    {"memmove", "call void @llvm.memmove(ptr align 4 %p, ptr align 4 %q, i32 %n, i1 false)",
     "i1 false", "i1 %flag", "immarg operand has non-immediate parameter"},
    {"memset", "call void @llvm.memset(ptr align 4 %p, i8 0, i32 %n, i1 false)", "i1 false",
     "i1 %flag", "immarg operand has non-immediate parameter"},
    {"memcpy.element.unordered.atomic",
     "call void @llvm.memcpy.element.unordered.atomic(ptr align 4 %p, ptr align 4 %q, i32 %n, "
     "i32 4)",
     "align 4 %q", "align 2 %q", "incorrect alignment of the source argument"},
    {"memmove.element.unordered.atomic",
     "call void @llvm.memmove.element.unordered.atomic(ptr align 4 %p, ptr align 4 %q, i32 %n, "
     "i32 4)",
     "align 4 %p", "align 2 %p", "incorrect alignment of the destination argument"},
    {"memset.element.unordered.atomic",
     "call void @llvm.memset.element.unordered.atomic(ptr align 4 %p, i8 0, i32 %n, i32 4)",
     "i32 4)", "i32 3)", "element size of the element-wise atomic memory intrinsic"},

    {"gcroot", "call void @llvm.gcroot(ptr %slot, ptr null)", "gcroot(ptr %slot", "gcroot(ptr %p",
     "llvm.gcroot parameter #1 must be an alloca"},
    {"gcread", "call ptr @llvm.gcread(ptr %p, ptr %q)", R"(gc "statepoint-example")", "",
     "Enclosing function does not use GC"},
    {"gcwrite", "call void @llvm.gcwrite(ptr %p, ptr %p, ptr %q)", R"(gc "statepoint-example")", "",
     "Enclosing function does not use GC"},
    {"init.trampoline", "call void @llvm.init.trampoline(ptr %p, ptr @callee, ptr %q)", "@callee,",
     "@variable,", "llvm.init_trampoline parameter #2 must resolve to a function"},
    {"prefetch", "call void @llvm.prefetch.p0(ptr %p, i32 0, i32 3, i32 1)", "i32 3", "i32 4",
     "locality argument to llvm.prefetch must be 0-3"},
    {"stackprotector", "call void @llvm.stackprotector(ptr %p, ptr %slot)", "%p, ptr %slot",
     "%p, ptr %q", "llvm.stackprotector parameter #2 must resolve to an alloca"},
    {"localescape", "", "localescape(ptr %slot", "localescape(ptr @variable",
     "llvm.localescape only accepts static allocas"},
    {"localrecover", "call ptr @llvm.localrecover(ptr @escaper, ptr %p, i32 0)", "%p, i32 0",
     "%p, i32 1", "all indices passed to llvm.localrecover must be less than"},

    {"experimental.gc.statepoint", statepoint, "@callee, i32 1", "@callee, i32 2",
     "gc.statepoint mismatch in number of call args"},
    {"experimental.gc.result", statepoint, "call i32", "call i64",
     "gc.result result type does not match wrapped callee"},
    {"experimental.gc.relocate", statepoint, "%point, i32 0", "%point, i32 1",
     "gc.relocate: statepoint base index out of bounds"},

    {"eh.exceptionpointer", catch_pad, "pointer(token %pad", "pointer(token none",
     "eh.exceptionpointer argument must be a catchpad"},
    {"eh.exceptioncode", catch_pad, "code(token %pad", "code(token none",
     "eh.exceptionpointer argument must be a catchpad"},

#if LLVM_VERSION_MAJOR >= 22
    {"masked.load",
     "call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %p, <4 x i1> %mask, <4 x i32> %values)",
     "<4 x i1>", "<2 x i1>", wrong_argument},
    {"masked.store",
     "call void @llvm.masked.store.v4i32.p0(<4 x i32> %values, ptr align 4 %p, <4 x i1> %mask)",
     "<4 x i1>", "<2 x i1>", wrong_argument},
#else
    {"masked.load",
     "call <4 x i32> @llvm.masked.load(ptr %p, i32 4, <4 x i1> %mask, <4 x i32> %values)", "i32 4,",
     "i32 3,", "masked_load: alignment must be a power of 2"},
    {"masked.store",
     "call void @llvm.masked.store(<4 x i32> %values, ptr %p, i32 4, <4 x i1> %mask)", "i32 4,",
     "i32 3,", "masked_store: alignment must be a power of 2"},
#endif

    {"experimental.guard", R"(call void (i1, ...) @llvm.experimental.guard(i1 %flag) ["deopt"()])",
     R"(["deopt"()])", "", "experimental_guard must have exactly one"},
    {"experimental.deoptimize",
     R"(%result = call i32 (...) @llvm.experimental.deoptimize.i32() ["deopt"()]
        ret i32 %result)",
     "ret i32 %result", "ret i32 %n", "must be followed by a return of the value computed"},

    {"sadd.sat", "call i32 @llvm.sadd.sat.i32(i32 1, i32 %n)", "sat.i32(i32", "sat.i32(i64",
     wrong_argument},
    {"usub.sat", "call i32 @llvm.usub.sat.i32(i32 1, i32 %n)", "sat.i32(i32", "sat.i32(i64",
     wrong_argument},
    {"smul.fix", "call i32 @llvm.smul.fix(i32 %n, i32 %n, i32 31)", "i32 31", "i32 32",
     "the scale of s[mul|div]_fix[_sat] must be less than the width"},
    {"umul.fix.sat", "call i32 @llvm.umul.fix.sat(i32 %n, i32 %n, i32 32)", "i32 32", "i32 33",
     "the scale of u[mul|div]_fix[_sat] must be less than or equal"},
    {"lround", "call i64 @llvm.lround(double %x)", "(double %x)", "(<2 x double> %xs)", no_vectors},
    {"llround", "call i64 @llvm.llround(double %x)", "(double %x)", "(<2 x double> %xs)",
     no_vectors},
};

} // namespace

std::string Builtin::valid_module() const {
  std::string text(opening);
  text.append(body).append(closing);
  if (intrinsic.starts_with("dbg."))
    text.append(builtin_debug_info);
  return text;
}

std::string Builtin::broken_module() const {
  std::string text = valid_module();
  for (size_t at = text.find(sound); at != std::string::npos;
       at = text.find(sound, at + broken.size()))
    text.replace(at, sound.size(), broken);
  return text;
}

std::span<const Builtin> builtins() { return table; }

} // namespace irscan
