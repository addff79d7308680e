; RUN: opt %s
; XFAIL: *
oops
