// Tells whether several threads or processes wrote a log of dumps at once.
#pragma once

#include <cstdint>
#include <string_view>

namespace irscan {

/// The first line on which one dump breaks into another; 0 if there is none.
uint32_t find_mixed_dumps(std::string_view log);

} // namespace irscan
