// --enable and --disable, which choose lint's rules.
#pragma once

#include "rules/lint/finding.h"
#include "tools/irscan/command_line.h"

#include <string>
#include <vector>

namespace irscan {

class RuleFlags {
public:
  explicit RuleFlags(CommandLine& line);

  /// Call it once the line is parsed. Throws Error for an id that names no rule.
  RuleSwitches switches() const;

private:
  // Each holds ids or "all", with commas between them.
  std::vector<std::string> enabled_;
  std::vector<std::string> disabled_;
};

} // namespace irscan
