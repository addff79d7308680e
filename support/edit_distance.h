// How far one word is from another, for suggesting what a misspelt name meant.
#pragma once

#include <cstddef>
#include <string_view>

namespace irscan {

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`,
/// or `most + 1` if that takes more than `most`. No character is edited twice, and case counts.
size_t edit_distance(std::string_view a, std::string_view b, size_t most);

} // namespace irscan
