// Reads from a module's debug info where in the source a statement came from.
#pragma once

#include "scanner/scan/outline.h"

#include <string>

namespace irscan {

/// Each is such as "a.c:42:5", or empty if the debug info does not say.
struct Origin {
  std::string position;
  std::string inlined_at; ///< the outermost call, if the statement was inlined
};

/// Of an instruction, a debug record or a `define`. The debug info may be broken in any way.
Origin origin_of(const Outline::Statement& statement, const Outline& outline);

} // namespace irscan
