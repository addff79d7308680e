; RUN: not llvm-as -disable-output %s 2>&1 | FileCheck %s

; CHECK: PHINode should have one entry for each predecessor
define i32 @sign(i1 %negative) {
entry:
  br i1 %negative, label %minus, label %done

minus:
  br label %dnoe

done:
  %sign = phi i32 [ -1, %minus ]
  ret i32 %sign
}
