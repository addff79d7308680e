// Shortens what a searching command prints to the places of its hits.
#pragma once

#include "helpers/sandbox.h"

#include <string>

namespace irscan::testing {

/// "a.ll:3 b.ll:7" for lines in the grep format; the message, if the command failed.
inline std::string places_in(const RunResult& result) {
  if (result.exit_code > 1)
    return result.err;
  std::string places;
  for (size_t start = 0; start < result.out.size();) {
    const size_t end = result.out.find('\n', start);
    const std::string line = result.out.substr(start, end - start);
    places += (places.empty() ? "" : " ") + line.substr(0, line.find(':', line.find(':') + 1));
    start = end + 1;
  }
  return places;
}

/// "3 7" for lines in the grep format.
inline std::string line_numbers_in(const RunResult& result) {
  std::string numbers;
  bool in_path = result.exit_code <= 1;
  for (const char c : places_in(result)) {
    if (!in_path)
      numbers += c;
    in_path = result.exit_code <= 1 && (c == ' ' || (in_path && c != ':'));
  }
  return numbers;
}

} // namespace irscan::testing
