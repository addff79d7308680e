// Modules that grow in one respect, to find the rules that take more than linear time.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace irscan {

struct Shape {
  std::string_view name;
  std::string_view description;
  /// Chosen so that verifying it takes a few milliseconds. It is fixed, for runs to be comparable.
  uint32_t largest_size;
  /// IR in which `$n` is the size, and what stands between `<<` and `>>` is repeated that often,
  /// with `$i` counting from 0 and `$j` from 1; `$,` is a comma in all copies but the last.
  std::string_view pattern;

  /// Whether each function is given to a new verifier, as a function pass manager does it.
  bool by_function() const { return name.ends_with("-by-function"); }
  std::array<uint32_t, 4> sizes() const;
  std::string module_of_size(uint32_t size) const;
};

std::span<const Shape> shapes();

} // namespace irscan
