// How the buffers of an editor are checked, and by which LLVM.
#pragma once

#include "engine/jobs.h"
#include "rules/lint/finding.h"
#include "scanner/inputs/find_modules.h"

#include <string_view>

namespace irscan {

struct CheckOptions {
  VerifyOptions verify;
  RuleSwitches switches;
  Limits limits; ///< with an LLVM only if the user has named one for all files

  /// With the LLVM for that file, which its settings may choose. Any thread may call it. Throws
  /// Error if they are faulty, or their LLVM cannot be loaded.
  Limits limits_for(std::string_view path) const;
};

} // namespace irscan
