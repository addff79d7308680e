// The mangled names of C++ and Rust, read through LLVM's demangler.
#pragma once

#include "support/lines.h"

#include <string>
#include <string_view>

namespace irscan {

/// Longer names are not demangled, since the demangler recurses as deep as they nest.
constexpr size_t max_mangled_size = 4096;

/// The next text from `from` on that looks like a mangled name; an empty span if there is none.
Span find_mangled_name(std::string_view text, size_t from);

/// "shape::area(int)" for "_ZN5shape4areaEi". Empty if `name` is not mangled.
std::string demangled(std::string_view name);

/// "std::vector::size()" for "std::vector<int>::size()".
std::string without_template_arguments(std::string_view name);

/// Whether `typed` names what `mangled` does: as "area", "shape::area" or "shape::area(int)".
bool is_demangled_name(std::string_view typed, std::string_view mangled);

} // namespace irscan
