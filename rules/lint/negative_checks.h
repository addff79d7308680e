// Picks out of CHECK-NOT lines the spellings that LLVM may have stopped printing.
#pragma once

#include "rules/lint/comments.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

struct Spelling {
  enum class Kind : uint8_t {
    word,         ///< perhaps an attribute
    pointer_type, ///< such as `i8*`
    intrinsic,    ///< the start of a name, or all of it when it ends in `(`
  };

  Kind kind = Kind::word;
  std::string text;
  uint32_t line = 0;
  uint32_t column = 0; ///< 0 for --implicit-check-not
};

/// The spellings in the CHECK-NOT lines and --implicit-check-not values that check printed IR,
/// outside their regular expressions.
std::vector<Spelling> forbidden_spellings(const Comments& comments, const TestScript& script,
                                          std::string_view text);

} // namespace irscan
