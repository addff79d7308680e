; RUN: opt -passes=instcombine -S %s | FileCheck %s

define i32 @larger(i32 %a, i32 %b) {
; CHECK-LABEL: @larger(
; CHECK-NEXT:    [[MAX:%.*]] = call i32 @llvm.smax.i32(i32 %a, i32 %b)
; CHECK-NEXT:    ret i32 [[MAX]]
  %greater = icmp sgt i32 %a, %b
  %max = select i1 %greater, i32 %a, i32 %b
  ret i32 %max
}
