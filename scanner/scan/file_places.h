// Carries diagnostics over from a module's text to the file that the module was made from.
#pragma once

#include "rules/module.h"

#include <string_view>

namespace irscan {

/// Gives each diagnostic the file's line, column and source line, and adds to a parse error what
/// the text around it tells.
void place_in_file(ModuleResult& result, const ModuleSource& source, std::string_view file_bytes);

} // namespace irscan
