; RUN: opt -passes=loop-vectorize -force-vector-width=4 -S %s | FileCheck %s

; CHECK-LABEL: @sum(
; CHECK: load <4 x i32>
; CHECK: call i32 @llvm.vector.reduce.add.v4i32(
define i32 @sum(ptr %values, i64 %count) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %new_total, %loop ]
  %address = getelementptr inbounds i32, ptr %values, i64 %i
  %value = load i32, ptr %address
  %new_total = add i32 %total, %value
  %next = add nuw i64 %i, 1
  %finished = icmp eq i64 %next, %count
  br i1 %finished, label %exit, label %loop

exit:
  ret i32 %new_total
}
