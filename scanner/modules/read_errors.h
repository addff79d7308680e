// Makes diagnostics of what LLVM says while it reads a module, with advice where there is some.
#pragma once

#include "rules/module.h"

#include <string_view>

namespace irscan {

Diagnostic describe_parse_error(std::string_view message, const Reading& reading);

/// Call it inside a job: it has LLVM look at `bitcode` for the version that wrote it.
Diagnostic describe_bitcode_error(std::string_view message, std::string_view bitcode);

Diagnostic describe_dropped_debug_info(unsigned version);

} // namespace irscan
