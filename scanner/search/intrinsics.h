// The intrinsics of the linked LLVM, by name.
#pragma once

#include "index/query/query.h"

#include <optional>
#include <string_view>
#include <vector>

namespace irscan {

/// Sorted, with `llvm.` and without type suffixes.
std::vector<std::string_view> intrinsic_names();

/// `name` without its type suffix. For one that LLVM does not know, the suffix is told by its look.
std::string_view intrinsic_base_name(std::string_view name);

/// The first `intrinsic:` of a query that LLVM does not know. A tree may call retired or made-up
/// intrinsics, so this is worth saying only once a search has found no call of it.
struct UnknownIntrinsic {
  Atom atom;
  std::string_view nearest; ///< empty when no name is near
};
std::optional<UnknownIntrinsic> find_unknown_intrinsic(const Query& query);

} // namespace irscan
