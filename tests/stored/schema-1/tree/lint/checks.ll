; RUN: opt -S -passes=dce %s | FileCheck %s
; RUM: opt -S -passes=gvn %s | FileCheck %s
; XUN: opt -S -passes=licm %s | FileCheck %s
; CHECK-NXT: ret
; CHECK-NEXT ret
; CHECK-NOT: nocapture
; WIDE-LABEL: @f(
; XCHECK: ret i8 0
declare i8 @llvm.ctpopp.i8(i8)
declare i8 @llvm.umax.v9f64(i8, i8)
declare <4 x i32> @llvm.x86.sse41.pmaxsd(<4 x i32>, <4 x i32>)
declare void @llvm.whatsoever()
declare void @llvm.memset.p0i8.i64(ptr, i8, i64, i1)
define void @f(ptr %p, <4 x i32> %v) {
  call i8 @llvm.ctpopp.i8(i8 1)
  call i8 @llvm.umax.v9f64(i8 1, i8 2)
  call <4 x i32> @llvm.x86.sse41.pmaxsd(<4 x i32> %v, <4 x i32> %v)
  call void @llvm.whatsoever()
  call void @llvm.memset.p0i8.i64(ptr %p, i8 0, i64 1, i1 false)
  ret void
}
