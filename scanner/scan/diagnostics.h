// Turns what LLVM said of a module into diagnostics: each with its rule, with advice where there is
// some, and at its place in the file that the module was made from.
#pragma once

#include "rules/module.h"

#include <string_view>
#include <vector>

namespace irscan {

/// Its line and column are still those of the module. It may run a job of its own.
Diagnostic describe(Complaint complaint, const ModuleSource& source, const Limits& limits);

/// Likewise. Past the first `max_complaints`, only the first of each further rule is kept.
std::vector<Diagnostic> describe_all(std::vector<Complaint> complaints, const ModuleSource& source,
                                     const Limits& limits);

/// Gives each diagnostic the file's line, column and source line, and adds what the module's text
/// tells about it. It may run jobs of its own.
void place_in_file(ModuleResult& result, const ModuleSource& source, std::string_view file_bytes,
                   const Limits& limits);

/// Whether lit, FileCheck and LLVM take for one line what an editor shows as several.
bool has_lone_cr(std::string_view line);
constexpr std::string_view lone_cr_hint =
    "some lines end in CR alone, so LLVM and lit read them as one line; end them in LF";

} // namespace irscan
