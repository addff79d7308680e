; RUN: not llvm-as -disable-output %s 2>&1 | FileCheck %s

; A value made on one side of a branch cannot be used where the sides meet.

; CHECK: Instruction does not dominate all uses!
define i32 @double_if(i1 %wanted, i32 %x) {
entry:
  br i1 %wanted, label %double, label %done

double:
  %twice = shl i32 %x, 1
  br label %done

done:
  ret i32 %twice
}
