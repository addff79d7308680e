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
  stale_check,
  prefix_without_checks,
  misspelt_ignore,
};
constexpr size_t lint_rule_count = size_t(LintRule::misspelt_ignore) + 1;
/// Release 0.1.0 had the rules up to this one. Its reports do not list them, as later ones do.
constexpr LintRule last_rule_of_first_release = LintRule::outdated_intrinsic;

struct LintRuleText {
  std::string_view id;
  bool is_default; ///< it is on unless disabled
  std::string_view summary;
  std::string_view help;
};

const LintRuleText& text_of(LintRule rule);

/// "lint/" may be left out.
std::optional<LintRule> find_lint_rule(std::string_view id);

/// "did you mean 'x'?", or else where the rules are listed.
std::string advice_on_unknown_rule(std::string_view id);

class LintRuleSet {
public:
  static LintRuleSet defaults();
  static LintRuleSet all();

  void set(LintRule rule, bool is_on) { rules_[size_t(rule)] = is_on; }
  bool has(LintRule rule) const { return rules_[size_t(rule)]; }
  void operator|=(const LintRuleSet& other) { rules_ |= other.rules_; }

private:
  friend class RuleSwitches;
  std::bitset<lint_rule_count> rules_;
};

/// The rules that one source turns on and off, such as the flags or a table of the settings. An id
/// wins over "all", so `--disable all --enable ID` leaves one rule. Otherwise off wins over on.
class RuleSwitches {
public:
  /// `id` may be "all". Throws Error if it names no rule.
  void add(std::string_view id, bool is_on);

  LintRuleSet applied_to(LintRuleSet rules) const;
  bool enables_by_name(LintRule rule) const { return enabled_.has(rule); }

private:
  LintRuleSet enabled_;
  LintRuleSet disabled_;
  bool enables_all_ = false;
  bool disables_all_ = false;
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

/// By place, and then by rule and message.
void sort_findings(std::vector<Finding>& findings);

} // namespace irscan
