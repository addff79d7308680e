// The comments `irscan-ignore: RULE, RULE` and `irscan-ignore-file: RULE`.
#pragma once

#include "rules/lint/finding.h"

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

namespace irscan {

class Ignores {
public:
  Ignores() = default;
  /// Adds a finding for each name that is no rule.
  Ignores(std::string_view text, std::vector<Finding>& findings);

  /// A comment holds for its own line and the next.
  bool silences(const Finding& finding) const;

private:
  static constexpr uint32_t whole_file = UINT32_MAX;
  std::map<uint32_t, LintRuleSet> by_line_;
};

} // namespace irscan
