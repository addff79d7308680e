; RUN: split-file %s %t
; RUN: not llvm-as -disable-output %t/undefined.ll 2>&1 | FileCheck %s --check-prefix=UNDEFINED
; RUN: not llvm-as -disable-output %t/twice.ll 2>&1 | FileCheck %s --check-prefix=TWICE

;--- undefined.ll
; UNDEFINED: use of undefined value '%total'
define i32 @sum() {
  ret i32 %total
}

;--- twice.ll
; TWICE: multiple definition of local value named 'next'
define i32 @step(i32 %i) {
  %next = add i32 %i, 1
  %next = add i32 %i, 2
  ret i32 %next
}
