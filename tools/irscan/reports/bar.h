// A bar for a table of figures.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>

namespace irscan {

/// As long as `value` is of `largest`, which fills `width` columns.
inline std::string bar(double value, double largest, int width, std::string_view cell = "█") {
  const double fraction = largest > 0 ? std::clamp(value / largest, 0.0, 1.0) : 0;
  std::string text;
  for (long cells = std::lround(fraction * width); cells > 0; --cells)
    text += cell;
  return text;
}

} // namespace irscan
