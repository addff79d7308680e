; RUN: sed -e s/WIDTH/i32/ %s | llvm-as -disable-output
; RUN: sed -e s/WIDTH/i24/ %s | not llvm-as -disable-output 2>&1 | FileCheck %s

; CHECK: atomic memory access' operand must have a power-of-two size
define void @publish(ptr %slot, WIDTH %value) {
  store atomic WIDTH %value, ptr %slot release, align 4
  ret void
}
