// Judges words in comments: how near one is to another, and whether text is prose.
#pragma once

#include <string>
#include <string_view>

namespace irscan {

/// The fewest insertions, deletions, replacements and swaps of neighbours that make one word the
/// other, or `most + 1` if that takes more than `most`.
size_t typo_distance(std::string_view a, std::string_view b, size_t most);

std::string in_upper_case(std::string_view text);

/// Whether it reads as English rather than as a pattern for a compiler's output.
bool is_prose(std::string_view text);

/// Whether a word such as NOTE or PR1234 is a usual way to start a remark.
bool is_remark_label(std::string_view word);

/// Whether a word such as FIXME-CHECK was written to switch its line off.
bool marks_as_disabled(std::string_view word);

} // namespace irscan
