// The rules of `irscan lint`, and what one of them found.
#pragma once

#include "support/codec.h"

#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

enum class LintRule : uint8_t {
  misspelt_directive,
  misspelt_run,
  unused_prefix,
  no_filecheck,
  stale_check_not,
  unknown_intrinsic,
  wrong_intrinsic_suffix,
  upgraded_intrinsic,
  debug_info_dropped,
  unchecked_failure,
  xfail_dies_early,
  identical_test,
  disabled_run,
  disabled_check,
  made_up_intrinsic,
  outdated_intrinsic,
};
constexpr size_t lint_rule_count = size_t(LintRule::outdated_intrinsic) + 1;

struct LintRuleText {
  std::string_view id;
  bool is_default; ///< it is on unless disabled
  std::string_view summary;
  std::string_view help;
};

const LintRuleText& text_of(LintRule rule);

/// "lint/" may be left out.
std::optional<LintRule> find_lint_rule(std::string_view id);

class LintRuleSet {
public:
  static LintRuleSet defaults();

  void set(LintRule rule, bool is_on) { rules_[size_t(rule)] = is_on; }
  bool has(LintRule rule) const { return rules_[size_t(rule)]; }

private:
  std::bitset<lint_rule_count> rules_;
};

/// Replaces some bytes within one line. It never adds or removes a line.
struct LineEdit {
  uint32_t line = 0;   ///< from 1
  uint32_t column = 0; ///< in bytes, from 1; a byte-order mark does not count
  uint32_t length = 0; ///< of what is replaced, in bytes; 0 inserts
  std::string text;

  IRSCAN_FIELDS(line, column, length, text)
};

struct Finding {
  LintRule rule = LintRule::misspelt_directive;
  uint32_t line = 0;
  uint32_t column = 0;
  std::string message; ///< holds no line number, so that it matches a baseline after edits
  std::string fix;     ///< empty if there is none to suggest
  std::string subject; ///< the FileCheck prefix at fault; another test may turn out to enable it
  std::string source_line;
  /// What `fix` comes to, if it is certain: all of these together, in the order of the text.
  std::vector<LineEdit> edits;

  IRSCAN_FIELDS(rule, line, column, message, fix, subject, source_line, edits)
};

} // namespace irscan
