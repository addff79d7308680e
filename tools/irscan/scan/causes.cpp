#include "tools/irscan/scan/causes.h"

#include "scanner/inputs/logs.h"
#include "scanner/scan/disagreements.h"

#include <algorithm>
#include <map>
#include <set>

namespace irscan {
namespace {

std::string rule_of(const ReportedModule& module) {
  const Diagnostic* main = module.main_diagnostic();
  if (module.result->verdict == Verdict::valid && module.result->status == Status::unexpected)
    return "valid, but meant to be rejected";
  return main ? main->rule : std::string(name_of(module.result->verdict));
}

std::string subject_suffix(const ReportedModule& module) {
  const Diagnostic* main = module.main_diagnostic();
  return main ? main->subject_suffix() : "";
}

/// Modules with the same cause are listed under one heading.
std::string cause_of(const ReportedModule& module) {
  std::string rule = rule_of(module);
  // When LLVM changes an intrinsic's signature, old calls fail in the verifier if the file declares
  // the intrinsic, and in the parser if it does not. Both have the same cause.
  if (rule == "parser/invalid-intrinsic-signature" ||
      rule.starts_with("verifier/intrinsic-has-incorrect-"))
    rule = "signature";
  return rule + subject_suffix(module);
}

std::string title_of(const std::vector<const ReportedModule*>& group) {
  std::set<std::string> rules;
  for (const ReportedModule* module : group)
    rules.insert(rule_of(*module));
  std::string title;
  for (const std::string& rule : rules)
    title.append(title.empty() ? "" : " or ").append(rule);
  return title + subject_suffix(*group.front());
}

} // namespace

std::vector<const ReportedModule*> select_modules(const ScanReport& report, bool every_dump,
                                                  const ModuleTest& is_wanted) {
  std::vector<const ReportedModule*> selected;
  for (const ReportedModule& module : report.modules) {
    const bool repeats_log = !every_dump && !module.result->is_from_passes() &&
                             (module.file->record.log || follows_broken_dump(*module.result)) &&
                             !selected.empty() && selected.back()->file == module.file;
    if (is_wanted(module) && !repeats_log)
      selected.push_back(&module);
  }
  return selected;
}

std::vector<const ReportedModule*> agreed_failures(const ScanReport& report, bool every_dump) {
  return select_modules(report, every_dump, [&](const ReportedModule& module) {
    const size_t number = module.result - module.file->record.modules.data();
    return report.fails_with_any(&module - report.modules.data()) &&
           ComparedModule{module.file, number}.is_agreed();
  });
}

std::vector<CauseGroup> group_by_cause(const std::vector<const ReportedModule*>& modules) {
  std::map<std::string, std::vector<const ReportedModule*>> by_cause;
  for (const ReportedModule* module : modules)
    by_cause[cause_of(*module)].push_back(module);
  std::vector<CauseGroup> groups;
  groups.reserve(by_cause.size());
  for (auto& [cause, members] : by_cause)
    groups.push_back({title_of(members), std::move(members)});
  std::ranges::stable_sort(groups, std::greater(),
                           [](const CauseGroup& group) { return group.modules.size(); });
  return groups;
}

} // namespace irscan
