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
    word,               ///< perhaps an attribute
    pointer_type,       ///< such as `i8*`
    function_attribute, ///< perhaps one, where no attribute of a parameter can stand
    intrinsic,          ///< the start of a name, or all of it when it ends in `(`
  };
  static constexpr size_t kind_count = size_t(Kind::intrinsic) + 1;

  Kind kind = Kind::word;
  std::string text;
  uint32_t line = 0;
  uint32_t column = 0; ///< 0 for --implicit-check-not
};

/// `%nocapture`, `add` and `i128` are not taken for attributes.
bool may_be_attribute(std::string_view word);

/// A test's prefixes, sorted, by the output that they check. One may be in several lists.
struct CheckedOutputs {
  std::vector<std::string> of_ir;    ///< from a tool that is known to print IR
  std::vector<std::string> of_other; ///< from any other
  /// Those that must match what a compiler prints when it succeeds.
  std::vector<std::string> of_success;
};
CheckedOutputs checked_outputs(const TestScript& script);

/// The spellings in the CHECK-NOT lines and --implicit-check-not values that check printed IR,
/// outside their regular expressions.
std::vector<Spelling> forbidden_spellings(const Comments& comments, const TestScript& script,
                                          std::string_view text);

} // namespace irscan
