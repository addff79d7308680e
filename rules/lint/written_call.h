// Reads the call or declaration of an intrinsic in a line of IR, or in a pattern that checks one.
#pragma once

#include "support/characters.h"

#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// In a masked pattern, these fill the places of regular expressions and variables.
constexpr char any_text = '\1'; ///< `{{.*}}`, which may stand for several arguments
constexpr char one_word = '\2'; ///< `{{[0-9]+}}` and `[[X]]`

/// The pattern with only its fixed text left, each byte where it was. `[[X:%.*]]` keeps its `%`.
std::string masked_pattern(std::string_view pattern);

constexpr std::string_view intrinsic_mention = "@llvm.";
inline constexpr auto is_in_global_name = ascii::Set::alphanumeric_and("_.-$");

/// As much of a call as a pattern spells out. A type that it does not is empty.
struct WrittenCall {
  std::string name;           ///< without its `@`
  bool is_whole_name = false; ///< else it may go on
  std::string result;
  std::vector<std::string> parameters; ///< the call has at least so many
  size_t placed = 0;             ///< how many of the first of them are sure to be in their places
  bool may_have_more = true;     ///< than those
  bool may_hide_a_space = false; ///< `ptr {{.*}}` also matches `ptr addrspace(1) %p`

  bool has_all_types() const;
  /// Whether it could be a call of `declared`, going by types alone.
  bool fits_types_of(const WrittenCall& declared) const;
  /// Such as "void @llvm.assume(i1)". A type that is not known is given as `void` or `ptr`.
  std::string signature() const;
};

/// `line` is IR or a masked pattern, and has `intrinsic_mention` at `offset`.
WrittenCall read_written_call(std::string_view line, size_t offset);

} // namespace irscan
