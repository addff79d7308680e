define i32 @count() {
  %count = add i32 %count, 1
  ret i32 %count
}
