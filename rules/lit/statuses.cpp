#include "rules/lit/statuses.h"

#include "rules/lit/judge.h"
#include "rules/lit/readings.h"
#include "support/paths.h"

#include <algorithm>
#include <deque>
#include <unordered_map>

namespace irscan {
namespace {

struct Claimant {
  std::string_view test;
  const Claim* claim = nullptr;
};

void settle(const RecordedFile& file, std::span<const Claimant> claimants) {
  FileRecord& record = *file.record;
  const auto is_like_opt = [](const Claimant& claimant) {
    const Use& use = claimant.claim->use;
    return use.scrutiny == Scrutiny::none || use.reading.reader != Reader::llvm_as;
  };
  const auto reads_it = [](const Claimant& claimant) {
    return claimant.claim->use.scrutiny != Scrutiny::none;
  };
  if (!record.as_opt_reads_it.empty() && std::ranges::all_of(claimants, is_like_opt) &&
      std::ranges::any_of(claimants, reads_it))
    record.modules = record.as_opt_reads_it;

  const bool all_are_valid = std::ranges::all_of(
      record.modules, [](const ModuleResult& module) { return module.verdict == Verdict::valid; });
  std::deque<Use> untraceable;
  std::vector<Witness> witnesses;
  for (const auto& [test, claim] : claimants) {
    const Use* use = &claim->use;
    if (all_are_valid && !needs_checks(*use, Verdict::valid))
      continue;
    // The file was verified without knowing of this command's flags.
    if (!use->must_fail && flags_can_cure(use->reading)) {
      untraceable.push_back(*use);
      untraceable.back().altered_by = use->tool;
      use = &untraceable.back();
    }
    witnesses.push_back({use, relative_path(test, folder_of(file.path))});
  }
  // One failing module is enough to fail a command that reads several.
  for (ModuleResult& module : record.modules)
    if (module.verdict != Verdict::valid || (all_are_valid && !witnesses.empty()))
      judge(module, witnesses);
}

} // namespace

void settle_statuses(std::span<const RecordedFile> files) {
  std::unordered_map<std::string, std::vector<Claimant>> claimants_of;
  for (const auto& [path, record] : files)
    for (const Claim& claim : record->claims)
      claimants_of[normal_path(join_path(folder_of(path), claim.path))].push_back({path, &claim});
  if (claimants_of.empty())
    return;
  for (const RecordedFile& file : files) {
    if (file.record->is_read_by_own_test || file.record->modules.empty())
      continue;
    if (const auto found = claimants_of.find(std::string(file.path)); found != claimants_of.end())
      settle(file, found->second);
  }
}

} // namespace irscan
