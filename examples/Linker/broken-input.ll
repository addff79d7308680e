; RUN: not llvm-link -S %s %S/Inputs/self-reference.ll 2>&1 | FileCheck %s

; CHECK: Only PHI nodes may reference their own value!
declare i32 @count()

define i32 @main() {
  %count = call i32 @count()
  ret i32 %count
}
