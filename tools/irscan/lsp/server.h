// The language server's loop.
#pragma once

#include "scanner/editor/check_options.h"

namespace irscan {

/// Talks to an editor on standard input and output, and ends the process when that is done.
[[noreturn]] void serve_editor(const CheckOptions& options);

} // namespace irscan
