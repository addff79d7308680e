// What a module's verdict means for one command: would it behave as its test expects?
#pragma once

#include "rules/lit/use.h"
#include "rules/module.h"

#include <cstdint>
#include <string>

namespace irscan {

/// A use, with what is needed to name its test and to number lines as its tool would.
struct LocatedUse {
  const ModuleUse* use = nullptr;
  std::string test;         ///< its path from the module's folder; empty for the module's own file
  uint32_t blank_lines = 0; ///< that the tool is given above the module
};

struct Assessment {
  /// From the lowest rank to the highest, each with the status that it gives.
  enum Rank {
    none,       ///< ok: the module is valid, and the command has no objection
    never_read, ///< expected: the command stops short of the fault, as `diff %s %t` does
    tolerated,  ///< unexpected: the tool may go on, but the test does not look for this fault
    intended,   ///< expected: the test is about this failure, as with `not llvm-as %s`
    uncertain,  ///< unknown: irscan cannot tell, as when `awk` changes the module first
    violated,   ///< unexpected: the test would fail
  };

  Rank rank = none;
  std::string reason;
  bool surely_passes = false; ///< the command and all that check it
  bool met_limit = false;
};

/// The module must have a verdict of LLVM's own, rather than have met a limit.
Assessment assess(const ModuleResult& module, const LocatedUse& located, const Limits& limits);

} // namespace irscan
