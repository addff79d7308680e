// Examples of the intrinsics that have rules of their own, for benchmarks without a tree.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace irscan {

struct Builtin {
  std::string_view intrinsic; ///< without "llvm."; its first call is what gets timed
  std::string_view body;      ///< of the function that holds it
  /// The broken twin has `broken` in place of `sound`, and the verifier then prints `message`. That
  /// shows that the valid module reaches the rule.
  std::string_view sound;
  std::string_view broken;
  std::string_view message;

  std::string valid_module() const;
  std::string broken_module() const;
};

std::span<const Builtin> builtins();

} // namespace irscan
