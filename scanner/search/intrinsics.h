// The intrinsics of the linked LLVM, by name.
#pragma once

#include <string_view>
#include <vector>

namespace irscan {

/// Sorted, with `llvm.` and without type suffixes.
std::vector<std::string_view> intrinsic_names();

/// `name` without its type suffix. For one that LLVM does not know, the suffix is told by its look.
std::string_view intrinsic_base_name(std::string_view name);

/// Whether LLVM knows the value of an `intrinsic:` atom, which may have a type suffix.
bool is_known_intrinsic(std::string_view typed);

/// The value that such an atom most likely meant; empty when none is near.
std::string_view nearest_intrinsic(std::string_view typed);

} // namespace irscan
