// Gives a module its status, from LLVM's verdict and from what tests do with the module.
#pragma once

#include "rules/lit/use.h"
#include "rules/module.h"

#include <cstdint>
#include <span>
#include <string>

namespace irscan {

/// A use as seen from the module.
struct Witness {
  const Use* use = nullptr;
  std::string test;          ///< its path from the module's folder; empty for the module's own file
  uint32_t hidden_lines = 0; ///< those of the file above the text that the tool is given
};

/// Whether `judge` will look at the use's checks, which are costly to read.
bool needs_checks(const Use& use, Verdict verdict);

/// Sets `status` and `reason`. Without witnesses the module must simply be valid.
void judge(ModuleResult& module, std::span<const Witness> witnesses);

} // namespace irscan
