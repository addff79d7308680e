// The timestamps that CI services put before each line of a job's log.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace irscan {

/// Of the one that `text` starts with, and the blank after it; 0 if there is none.
size_t timestamp_size(std::string_view text);

/// The same lines, as the job printed them.
std::string without_timestamps(std::string_view text);

/// Blanks take their place, so that every offset stays as it is.
std::string with_blank_timestamps(std::string_view text);

} // namespace irscan
