// Judges words in comments: whether they are prose, a remark, or a line that was switched off.
#pragma once

#include <string_view>

namespace irscan {

/// Whether it reads as English rather than as a pattern for a compiler's output.
bool is_prose(std::string_view text);

/// Whether a word such as NOTE or PR1234 is a usual way to start a remark.
bool is_remark_label(std::string_view word);

/// Whether a word such as FIXME-CHECK was written to switch its line off.
bool marks_as_disabled(std::string_view word);

} // namespace irscan
