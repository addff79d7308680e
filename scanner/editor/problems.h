// What a scan and a lint find in a buffer, as an editor shows it.
#pragma once

#include "scanner/editor/buffer.h"
#include "scanner/editor/check_options.h"

#include <cstdint>
#include <string>
#include <vector>

namespace irscan {

struct Problem {
  /// Numbered as the Language Server Protocol does.
  enum class Level : uint8_t { error = 1, warning, information, hint };

  struct Related {
    Span span;
    std::string text;
  };

  Span span;
  Level level = Level::error;
  std::string rule; ///< empty if it is irscan that has failed
  std::string message;
  std::vector<Related> related;
  std::string fix_title;
  std::vector<Replacement> fix;  ///< in the order of the text; none unless the fix is certain
  bool is_fixed_unasked = false; ///< as by `irscan lint --fix`
};

/// In the order of the text. Whatever keeps the buffer from being checked is a problem too. It
/// makes the buffer's LLVM the chosen one, so meanwhile other threads must name theirs in `Limits`.
std::vector<Problem> find_problems(const Buffer& buffer, const CheckOptions& options);

/// The fixes that need no asking, in order. One that touches an earlier one is left for next time.
std::vector<Replacement> safe_fixes(const std::vector<Problem>& problems);

} // namespace irscan
