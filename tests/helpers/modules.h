// Small modules for tests that care only about the verdict.
#pragma once

#include <string>

namespace irscan::testing {

inline std::string valid_module(const std::string& name = "f") {
  return "define i32 @" + name + "() {\n  ret i32 0\n}\n";
}

inline std::string invalid_module(const std::string& name = "f") {
  return "define i32 @" + name + "() {\n  %a = add i32 %a, 1\n  ret i32 0\n}\n";
}

} // namespace irscan::testing
