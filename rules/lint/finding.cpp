#include "rules/lint/finding.h"

#include "index/query/spelling.h"
#include "rules/verifier/rule_id.h"
#include "support/error.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace irscan {
namespace {

// In the order of LintRule.
constexpr std::array<LintRuleText, lint_rule_count> texts = {{
    {"lint/misspelt-directive", true, "FileCheck ignores a misspelt directive",
     "Correct the spelling, and see whether the check still holds."},
    {"lint/misspelt-run", true, "lit ignores a misspelt RUN line",
     "Correct the spelling, and see whether the command still passes."},
    {"lint/unused-prefix", true, "No RUN line enables a check's prefix",
     "Add the prefix to a FileCheck command, or delete its lines."},
    {"lint/no-filecheck", true, "A test has CHECK lines and never runs FileCheck",
     "Pipe the output into FileCheck %s, or delete the lines."},
    {"lint/stale-check-not", true, "A CHECK-NOT names a spelling that LLVM no longer prints",
     "Write what LLVM prints today."},
    {"lint/unknown-intrinsic", true, "A called llvm.* function is no intrinsic",
     "Call the intrinsic that was meant: passes treat this one as an unknown function."},
    {"lint/wrong-intrinsic-suffix", true, "An intrinsic's suffix names other types than it has",
     "Correct the suffix or the types: LLVM goes by the types."},
    {"lint/upgraded-intrinsic", true, "A retired intrinsic is replaced before any pass sees it",
     "Write what it is upgraded to, unless the upgrade is what is tested."},
    {"lint/debug-info-dropped", true, "Debug info is dropped on load for want of a version flag",
     "Add the module flag \"Debug Info Version\" with the value 3, or delete the debug info."},
    {"lint/unchecked-failure", true, "A command under `not` passes whatever makes it fail",
     "Pipe its standard error into FileCheck, and check the message."},
    {"lint/xfail-dies-early", true, "An XFAIL test fails in the parser or the verifier",
     "Mend the IR, so that the test reaches what it is about."},
    {"lint/identical-test", true, "Two tests have the same bytes",
     "Delete one, or make the change that the copy was meant to have."},
    {"lint/disabled-run", false,
     "A RUN line is switched off, as with XUN: or RUN-TODO:", "See whether it passes by now."},
    {"lint/disabled-check", false,
     "A check is switched off, as with XCHECK: or FIXME-CHECK:", "See whether it holds by now."},
    {"lint/made-up-intrinsic", false, "A test calls an llvm.* name that is like no intrinsic",
     "Leave it if any intrinsic will do; else call a real one."},
    {"lint/outdated-intrinsic", false,
     "An intrinsic has an old suffix or signature, or is a debug intrinsic",
     "Write it as LLVM prints it; its meaning stays the same."},
    {"lint/stale-check", true, "A check wants IR that LLVM never prints",
     "Regenerate the checks, or write what LLVM prints today."},
    {"lint/prefix-without-checks", true, "FileCheck refuses an enabled prefix that has no check",
     "Write its checks, or take it off the FileCheck command."},
    {"lint/misspelt-ignore", true, "An irscan-ignore comment names no rule",
     "Correct the rule's id, or delete the comment."},
}};

} // namespace

const LintRuleText& text_of(LintRule rule) { return texts.at(size_t(rule)); }

std::optional<LintRule> find_lint_rule(std::string_view id) {
  for (size_t rule = 0; rule < texts.size(); ++rule)
    if (names_rule(id, texts[rule].id))
      return LintRule(rule);
  return std::nullopt;
}

std::string advice_on_unknown_rule(std::string_view id) {
  std::vector<std::string_view> ids;
  ids.reserve(texts.size());
  for (const LintRuleText& text : texts)
    ids.push_back(id.starts_with("lint/") ? text.id : text.id.substr(text.id.find('/') + 1));
  const std::string_view nearest = nearest_name(id, ids);
  return nearest.empty() ? "`irscan lint --help` lists them"
                         : fmt::format("did you mean '{}'?", nearest);
}

void RuleSwitches::add(std::string_view id, bool is_on) {
  if (id == "all")
    (is_on ? enables_all_ : disables_all_) = true;
  else if (const std::optional<LintRule> rule = find_lint_rule(id))
    (is_on ? enabled_ : disabled_).set(*rule, true);
  else
    throw Error(fmt::format("'{}' is no lint rule; {}", id, advice_on_unknown_rule(id)));
}

LintRuleSet RuleSwitches::applied_to(LintRuleSet rules) const {
  if (enables_all_)
    rules.rules_.set();
  if (disables_all_)
    rules.rules_.reset();
  rules.rules_ = (rules.rules_ | enabled_.rules_) & ~disabled_.rules_;
  return rules;
}

LintRuleSet LintRuleSet::all() {
  LintRuleSet set;
  set.rules_.set();
  return set;
}

LintRuleSet LintRuleSet::defaults() {
  LintRuleSet set;
  for (size_t rule = 0; rule < texts.size(); ++rule)
    set.rules_[rule] = texts[rule].is_default;
  return set;
}

void sort_findings(std::vector<Finding>& findings) {
  std::ranges::sort(findings, {}, [](const Finding& found) {
    return std::tie(found.line, found.column, found.rule, found.message);
  });
}

} // namespace irscan
