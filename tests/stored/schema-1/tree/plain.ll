define void @f() {
  %x = add i8 %x, 1
  ret void
}
