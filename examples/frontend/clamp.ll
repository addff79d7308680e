; What a small compiler made of: fn clamp(x, limit) { if x > limit { limit } else { x } }
source_filename = "clamp.toy"

define i64 @clamp(i64 %x, i64 %limit) {
entry:
  %above = icmp sgt i64 %x, %limit
  br i1 %above, label %then, label %else

then:
  br label %join

else:
  br label %join

join:
  %result = phi i64 [ %limit, %then ], [ %x, %entry ]
  ret i64 %result
}
