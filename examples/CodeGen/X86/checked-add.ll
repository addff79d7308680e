; RUN: llc -mtriple=x86_64-unknown-linux-gnu < %s | FileCheck %s

define i32 @add_or_trap(i32 %a, i32 %b) {
; CHECK-LABEL: add_or_trap:
; CHECK:       addl
; CHECK-NEXT:  jo
; CHECK:       ud2
  %pair = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
  %overflowed = extractvalue { i32, i1 } %pair, 1
  br i1 %overflowed, label %trap, label %fits

trap:
  call void @llvm.trap()
  unreachable

fits:
  %sum = extractvalue { i32, i1 } %pair, 0
  ret i32 %sum
}
