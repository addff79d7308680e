; RUN: sed s/TYPE/i8/ %s | opt
; RUN: sed s/TYPE/ptr/ %s | opt
@g = global TYPE 1
