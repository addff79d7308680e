// Stands in for a function of LLVM, where LLVM calls it from another of its object files.
#pragma once

/// Begins the definition of the stand-in for `symbol`, which cmake/hooks.cmake must list. The
/// original is `real_NAME`. A method takes `this` as its first parameter.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of a declaration
#define IRSCAN_HOOK(Result, name, symbol, parameters)                                              \
  Result real_##name parameters __asm__("__real_" symbol);                                         \
  Result hook_##name parameters __asm__("__wrap_" symbol);                                         \
  Result hook_##name parameters
// NOLINTEND(bugprone-macro-parentheses)
