// Types with wildcards, such as `i*` and `<vscale x * x *>`.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace irscan {

struct TypeWildcards {
  std::string pattern; ///< for `matches_type_wildcards`
  std::string example; ///< a type that it matches, for LLVM to check
};

/// Nothing if `written` has none. The `*` of the old pointer type `i8*` is no wildcard.
std::optional<TypeWildcards> find_type_wildcards(std::string_view written);

/// `type` is as LLVM prints it.
bool matches_type_wildcards(std::string_view pattern, std::string_view type);

} // namespace irscan
