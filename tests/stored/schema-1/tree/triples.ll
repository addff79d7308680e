; RUN: llc -mtriple=x86_64 %s
; RUN: llc -mtriple=amdgcn %s
define void @f() {
  %a = alloca i8
  ret void
}
