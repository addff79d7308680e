// Tells which ways of reading a module can end differently, so that each is verified only once.
//
// The parser and the verifier take little from the target. They use the layout's address spaces
// everywhere; the object format, the architecture and the width of a pointer only for a few
// constructs; and ODR merging only for debug info. Readings that agree in those make one module.
#pragma once

#include "rules/module.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

struct ReadingGroup {
  std::vector<size_t> members; ///< places in the readings given
  /// What to call the group, such as "-mtriple=amdgcn"; empty if its flags change nothing.
  std::string variant;
};

std::vector<ReadingGroup> group_readings(std::span<const Reading* const> readings,
                                         std::string_view module_text);

/// Whether the flags of a reading, rather than its reader, can make a failing module valid.
bool flags_can_make_valid(const Reading& reading);

} // namespace irscan
