// Writes SARIF 2.1.0, as code-scanning services read it.
#pragma once

#include "rules/module.h"
#include "support/output.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

struct SarifResult {
  std::string_view path; ///< as shown
  std::string_view below_root;
  std::string_view rule;
  Severity severity = Severity::error;
  uint32_t line = 0;
  uint32_t column = 0; ///< in bytes
  std::string_view source_line;
  std::string message;
  /// Goes into the fingerprint, to tell apart results with the same file, rule and source line. It
  /// should survive edits elsewhere in the file, as a function's name does.
  std::string context;
  std::optional<bool> is_new;  ///< only with a baseline
  std::span<const Note> notes; ///< those with a line become related locations
};

struct RuleDescription {
  std::string summary;
  std::string description;
  std::string help;
};
using RuleDescriber = RuleDescription (*)(std::string_view id);

/// Past the services' limit of 25,000 results there is a notice, and these are kept first: new
/// results, then errors, then those that repeat a rule least often in their file.
/// `stand_in` is that of the workspace.
void write_sarif(std::vector<SarifResult> results, RuleDescriber describe_rule,
                 std::string_view stand_in, Output& output);

} // namespace irscan
