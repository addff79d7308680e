// Each command that is given a module is assessed on its own: would it behave as its test expects,
// given LLVM's verdict? The assessments are ranked, and the highest gives the status and the
// reason. So one `opt %s` that the module would break outranks any number of `not llvm-as %s`.
#include "rules/lit/statuses.h"

#include "rules/lit/expectations.h"
#include "rules/lit/readings.h"
#include "rules/verifier/rule_id.h"
#include "support/paths.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

namespace irscan {
namespace {

/// What the verdict means for one command.
struct Assessment {
  /// From the lowest rank to the highest, each with the status that it gives.
  enum Rank {
    none,        ///< ok: the module is valid, and the command has no objection
    never_read,  ///< expected: the command stops short of the fault, as `diff %s %t` does
    tolerated,   ///< unexpected: the tool may go on, but the test does not look for this fault
    untraceable, ///< unknown: a tool such as `awk` changes the module first
    intended,    ///< expected: the test is about this failure, as with `not llvm-as %s`
    violated,    ///< unexpected: the test would fail
  };

  Rank rank = none;
  std::string reason;
};

std::string line_of(const LocatedUse& located, uint32_t line) {
  return located.test.empty() ? fmt::format("line {}", line)
                              : fmt::format("line {} of {}", line, located.test);
}

std::string describe_command(const LocatedUse& located) {
  const ModuleUse& use = *located.use;
  return fmt::format("{} runs '{}{}' on it", line_of(located, use.line),
                     use.must_fail ? "not " : "", use.tool);
}

/// A check of this use that the tool's messages would not satisfy; null if there is none. Where
/// irscan can rebuild all that the checks see, each must match, in order. Elsewhere they may be
/// about text that irscan does not have, and it is enough that one matches.
const Expectation* find_unmet_check(const ModuleResult& module, const LocatedUse& located,
                                    bool has_other_output) {
  const ModuleUse& use = *located.use;
  // The other options of llvm-as turn on checks that irscan's verifier does not make.
  const bool may_say_more = use.tool == "llvm-as" && !use.only_reads_and_writes;
  const bool knows_all_output = knows_wording_of(use.tool) && !may_say_more && !has_other_output;
  const CheckedOutput output(knows_all_output ? tool_messages(module, use, located.hidden_lines)
                                              : bare_messages(module));
  for (const std::vector<Expectation>& checks : use.checks) {
    if (knows_all_output) {
      if (const Expectation* unmet = output.first_unmet(checks))
        return unmet;
    } else if (!checks.empty() && !output.meets_any(checks) && !quotes_a_message(checks, module)) {
      return &checks.front();
    }
  }
  return nullptr;
}

bool has_checks(const ModuleUse& use) {
  return std::ranges::any_of(use.checks, [](const auto& checks) { return !checks.empty(); });
}

Assessment check_messages(const ModuleResult& module, const LocatedUse& located) {
  if (const Expectation* unmet = find_unmet_check(module, located, false))
    return {Assessment::violated, fmt::format("{}, but line {} checks for another message",
                                              describe_command(located), unmet->line)};
  return {Assessment::intended,
          describe_command(located) +
              (located.use->must_fail || located.use->may_fail ? "" : " and checks the warning")};
}

Assessment on_valid(const LocatedUse& located) {
  const ModuleUse& use = *located.use;
  if (use.depth == ReadDepth::none || use.xfail_line != 0 || !use.altered_by.empty())
    return {};
  if (use.must_fail && use.only_reads_and_writes)
    return {Assessment::violated, describe_command(located) + ", but LLVM accepts it"};
  for (const std::vector<Expectation>& checks : use.checks)
    if (const Expectation* check = find_check_for_rejection(checks))
      return {Assessment::violated,
              fmt::format("{} checks that the verifier rejects it, but LLVM accepts it",
                          line_of(located, check->line))};
  return {};
}

/// The tools drop broken debug info with a warning, so a test may pass and never notice.
Assessment on_broken_debug_info(const ModuleResult& module, const LocatedUse& located) {
  const ModuleUse& use = *located.use;
  // With `llvm-as -disable-output %s 2>&1 | FileCheck %s`, every check must be about the warning.
  const bool checks_only_messages =
      has_checks(use) && use.only_reads_and_writes && !use.checks_see_output;
  if (checks_only_messages || (use.must_fail && use.only_reads_and_writes))
    return check_messages(module, located);
  // With `opt -S %s 2>&1 | FileCheck %s`, most are about the output.
  if (has_checks(use) && !find_unmet_check(module, located, true))
    return {Assessment::intended, describe_command(located) + " and checks the warning"};
  return {Assessment::tolerated,
          describe_command(located) + ", which drops its debug info; nothing checks why"};
}

Assessment on_failure(const ModuleResult& module, const LocatedUse& located) {
  const ModuleUse& use = *located.use;
  if (!use.altered_by.empty())
    return {Assessment::untraceable,
            fmt::format("irscan cannot follow what '{}' makes of it for {}", use.altered_by,
                        line_of(located, use.line))};
  if (use.depth == ReadDepth::none)
    return {Assessment::never_read, fmt::format("{} never reads it as IR",
                                                located.test.empty() ? "its test" : located.test)};
  if (use.xfail_line != 0)
    return {Assessment::intended, line_of(located, use.xfail_line) + " marks its test XFAIL"};
  if (module.verdict == Verdict::broken_debug_info) {
    Assessment assessment = on_broken_debug_info(module, located);
    if (assessment.rank == Assessment::intended || use.depth == ReadDepth::verifies)
      return assessment;
  }
  const bool parses = module.verdict != Verdict::parse_error && module.verdict != Verdict::fatal;
  if (use.depth == ReadDepth::parses && parses)
    return {Assessment::never_read, describe_command(located) + ", which does not verify it"};
  if (use.must_fail || use.may_fail)
    return check_messages(module, located);
  return {use.gets_bitcode ? Assessment::tolerated : Assessment::violated,
          describe_command(located) + ", which must succeed"};
}

Status status_of(Assessment::Rank rank) {
  if (rank == Assessment::never_read || rank == Assessment::intended)
    return Status::expected;
  return rank == Assessment::untraceable ? Status::unknown : Status::unexpected;
}

struct UseByTest {
  std::string_view test;
  const ExternalUse* external = nullptr;
};

void judge_by_other_tests(const RecordedFile& file, std::span<const UseByTest> uses) {
  FileRecord& record = *file.record;
  // The file was read as `llvm-as` reads it. If its tests only use `opt` or `llc`, opt's verdict
  // holds.
  const auto is_like_opt = [](const UseByTest& by_test) {
    const ModuleUse& use = by_test.external->use;
    return use.depth == ReadDepth::none || use.reading.reader != Reader::llvm_as;
  };
  const auto reads_it = [](const UseByTest& by_test) {
    return by_test.external->use.depth != ReadDepth::none;
  };
  if (!record.as_opt_reads_it.empty() && std::ranges::all_of(uses, is_like_opt) &&
      std::ranges::any_of(uses, reads_it))
    record.modules = record.as_opt_reads_it;

  const bool all_are_valid = std::ranges::all_of(
      record.modules, [](const ModuleResult& module) { return module.verdict == Verdict::valid; });
  std::deque<ModuleUse> untraceable;
  std::vector<LocatedUse> located_uses;
  for (const auto& [test, external] : uses) {
    const ModuleUse* use = &external->use;
    if (all_are_valid && !needs_checks(*use, Verdict::valid))
      continue;
    // The file was verified without this command's flags, such as -mtriple=amdgcn.
    if (!use->must_fail && flags_can_make_valid(use->reading)) {
      untraceable.push_back(*use);
      untraceable.back().altered_by = use->tool;
      use = &untraceable.back();
    }
    located_uses.push_back({use, relative_path(test, folder_of(file.path))});
  }
  // One failing module is enough to fail `not llvm-dis` on a file of several, so the valid modules
  // beside it are left alone.
  for (ModuleResult& module : record.modules)
    if (module.verdict != Verdict::valid || (all_are_valid && !located_uses.empty()))
      judge(module, located_uses);
}

} // namespace

bool needs_checks(const ModuleUse& use, Verdict verdict) {
  return use.depth != ReadDepth::none &&
         (verdict != Verdict::valid || use.must_fail || use.only_reads_and_writes);
}

void judge(ModuleResult& module, std::span<const LocatedUse> located_uses) {
  if (module.verdict == Verdict::timeout || module.verdict == Verdict::too_large) {
    module.status = Status::unexpected;
    module.reason = "no test accounts for a module past a limit";
    return;
  }
  const bool is_valid = module.verdict == Verdict::valid;
  if (is_valid &&
      std::ranges::count(module.diagnostics, unread_summary_rule, &Diagnostic::rule) > 0) {
    module.status = Status::unknown;
    module.reason = "its summary may have an error";
    return;
  }
  Assessment decisive;
  for (const LocatedUse& located : located_uses) {
    Assessment assessment = is_valid ? on_valid(located) : on_failure(module, located);
    if (assessment.rank > decisive.rank)
      decisive = std::move(assessment);
    if (decisive.rank == Assessment::violated)
      break;
  }
  module.status =
      is_valid && decisive.rank == Assessment::none ? Status::ok : status_of(decisive.rank);
  module.reason = !is_valid && located_uses.empty() ? "it has no RUN lines, and no test names it"
                                                    : std::move(decisive.reason);
}

void update_cross_file_statuses(std::span<const RecordedFile> files) {
  std::unordered_map<std::string, std::vector<UseByTest>> uses_of_file;
  for (const auto& [path, record] : files)
    for (const ExternalUse& external : record->external_uses)
      uses_of_file[normal_path(join_path(folder_of(path), external.path))].push_back(
          {path, &external});
  if (uses_of_file.empty())
    return;
  for (const RecordedFile& file : files) {
    if (file.record->is_read_by_own_test || file.record->modules.empty())
      continue;
    if (const auto found = uses_of_file.find(std::string(file.path)); found != uses_of_file.end())
      judge_by_other_tests(file, found->second);
  }
}

} // namespace irscan
