; RUN: not llvm-as %s
; CHECK: error
oops
