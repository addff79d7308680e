// Fits a line into a listing, keeping its hits in sight.
#pragma once

#include "index/query/hits.h"

#include <string>
#include <vector>

namespace irscan {

constexpr size_t listing_width = 100;

struct ShownLine {
  std::string text;
  std::vector<Span> spans;
};

enum class Indent { keep, drop };

/// At most `listing_width` characters, with `…` where some were cut, by OpenGrok's rule.
ShownLine shorten(const HitLine& line, Indent indent);

} // namespace irscan
