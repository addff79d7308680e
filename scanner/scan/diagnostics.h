// Turns what LLVM said of a module into diagnostics: each with its rule, with advice where there is
// some, and at its place in the file that the module was made from.
#pragma once

#include "rules/module.h"

#include <string_view>

namespace irscan {

/// Its line and column are still those of the module. It may run a job of its own.
Diagnostic describe(Complaint complaint, const ModuleSource& source, const Limits& limits);

/// Gives each diagnostic the file's line, column and source line, and adds to a parse error what
/// the text around it tells. It may run a job of its own.
void place_in_file(ModuleResult& result, const ModuleSource& source, std::string_view file_bytes,
                   const Limits& limits);

} // namespace irscan
