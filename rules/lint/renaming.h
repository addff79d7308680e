// The edits that give an intrinsic its right suffix throughout a test.
#pragma once

#include "rules/lint/finding.h"

#include <string_view>
#include <vector>

namespace irscan {

/// `text` is a test with one module. There are no edits if they might change what it means.
std::vector<LineEdit> edits_to_rename(std::string_view text, std::string_view old_name,
                                      std::string_view new_name);

} // namespace irscan
