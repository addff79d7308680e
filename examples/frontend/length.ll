; What a small compiler made of: fn length(p) { sqrt(p.x * p.x + p.y * p.y) }
source_filename = "length.toy"

%Point = type { double, double }

define double @length(%Point %p) {
entry:
  %x = extractvalue %Point %p, 0
  %y = extractvalue %Point %p, 1
  %xx = fmul double %x, %x
  %squared = call double @llvm.fmuladd.f64(double %y, double %y, double %xx)
  %length = call double @llvm.sqrt.f64(double %squared)
  ret double %length
}
