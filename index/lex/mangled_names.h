// The mangled names of C++ and Rust, read through LLVM's demangler.
#pragma once

#include "support/lines.h"

#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// Longer names are not demangled, since the demangler recurses as deep as they nest.
constexpr size_t max_mangled_size = 4096;

/// The next text from `from` on that looks like a mangled name; an empty span if there is none.
Span find_mangled_name(std::string_view text, size_t from);

/// What the demangler gives, such as "shape::area<int>(int)", and then the shorter ways in which
/// people write it, such as "::shape::area(int)". None if the name is not mangled.
std::vector<std::string> demangled_spellings(std::string_view mangled);

/// Whether `typed` names what `mangled` does: as "area", "shape::area" or "shape::area(int)".
bool is_demangled_name(std::string_view typed, std::string_view mangled);

} // namespace irscan
