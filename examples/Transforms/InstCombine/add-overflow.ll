; RUN: opt -passes=instcombine -S %s | FileCheck %s

; Nobody asks about the overflow, so a plain addition will do.
define i32 @sum_only(i32 %a, i32 %b) {
; CHECK-LABEL: @sum_only(
; CHECK-NEXT:    [[SUM:%.*]] = add i32 %a, %b
; CHECK-NEXT:    ret i32 [[SUM]]
  %pair = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
  %sum = extractvalue { i32, i1 } %pair, 0
  ret i32 %sum
}

define i1 @plus_zero(i64 %a) {
; CHECK-LABEL: @plus_zero(
; CHECK-NEXT:    ret i1 false
  %pair = call { i64, i1 } @llvm.sadd.with.overflow.i64(i64 %a, i64 0)
  %overflowed = extractvalue { i64, i1 } %pair, 1
  ret i1 %overflowed
}
