// Each command that is given a module is assessed on its own: would it behave as its test expects,
// given LLVM's verdict? The assessments are ranked, and the highest gives the status and the
// reason. So one `opt %s` that the module would break outranks any number of `not llvm-as %s`.
#include "rules/lit/statuses.h"

#include "rules/lit/readings.h"
#include "rules/verifier/rule_id.h"
#include "support/paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

namespace irscan {
namespace {

Status status_of(Assessment::Rank rank) {
  if (rank == Assessment::never_read || rank == Assessment::intended)
    return Status::expected;
  return rank == Assessment::uncertain ? Status::unknown : Status::unexpected;
}

struct UseByTest {
  std::string_view test;
  const ExternalUse* external = nullptr;
};

void judge_by_other_tests(const RecordedFile& file, std::span<const UseByTest> uses,
                          const Limits& limits) {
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
    // The file was verified without this command's flags, such as -mtriple=amdgcn. They may mend a
    // failing file, or be what a valid one is rejected for.
    if (all_are_valid && flags_can_change_verdict(use->reading))
      continue;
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
      judge(module, located_uses, limits);
}

} // namespace

bool needs_checks(const ModuleUse& use, Verdict verdict) {
  return use.depth != ReadDepth::none &&
         (verdict != Verdict::valid || use.must_fail || use.may_fail || use.only_reads_and_writes);
}

void judge(ModuleResult& module, std::span<const LocatedUse> located_uses, const Limits& limits,
           bool are_whole_test) {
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
  bool surely_passes = are_whole_test && !located_uses.empty();
  for (const LocatedUse& located : located_uses) {
    Assessment assessment = assess(module, located, limits);
    surely_passes &= assessment.surely_passes;
    const bool met_limit = assessment.met_limit;
    if (met_limit) // each further use might take as long
      assessment = {Assessment::uncertain, "FileCheck could not finish its test's checks"};
    if (assessment.rank > decisive.rank)
      decisive = std::move(assessment);
    if (decisive.rank == Assessment::violated || met_limit)
      break;
  }
  if (const uint32_t xfail = surely_passes ? located_uses[0].use->xfail_line : 0; xfail != 0)
    decisive = {Assessment::violated,
                fmt::format("line {} marks its test XFAIL, but the test would pass", xfail)};
  module.status =
      is_valid && decisive.rank == Assessment::none ? Status::ok : status_of(decisive.rank);
  module.reason = !is_valid && located_uses.empty() ? "it has no RUN lines, and no test names it"
                                                    : std::move(decisive.reason);
}

void update_cross_file_statuses(std::span<const RecordedFile> files, const Limits& limits) {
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
      judge_by_other_tests(file, found->second, limits);
  }
}

} // namespace irscan
