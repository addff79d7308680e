// Sorts what LLVM prints while passes run into the pass manager's trace, which tells which pass is
// running, and what the passes themselves have to say.
#pragma once

#include "engine/any/captured_errors.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace irscan::any {

/// It listens while it lives, and tells the host of each pass that starts.
class PassOutput {
public:
  struct Summary {
    std::string start; ///< of what the passes printed
    uint64_t lines = 0;
    std::string step; ///< the last pass that started, with what it ran on
  };

  explicit PassOutput(bool has_trace);

  /// Adds a line as if a pass had printed it.
  void add(std::string_view line);
  /// Of all that has been printed so far.
  const Summary& summary();

private:
  void read_line(std::string_view line);

  bool has_trace_;
  Summary summary_;
  CapturedErrors errors_; ///< last, so that it stops listening first
};

} // namespace irscan::any
