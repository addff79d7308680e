#include "scanner/scan/disagreements.h"

#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace irscan {
namespace {

std::string outcome_of(const ModuleResult& result) {
  const auto error = std::ranges::find(result.diagnostics, Severity::error, &Diagnostic::severity);
  const bool is_valid = result.verdict == Verdict::valid;
  std::string outcome(name_of(result.verdict));
  if (!is_valid && error != result.diagnostics.end())
    outcome = error->rule + error->subject_suffix();
  if (result.status != (is_valid ? Status::ok : Status::unexpected))
    outcome += fmt::format(" ({})", name_of(result.status));
  return outcome;
}

} // namespace

bool ComparedModule::is_agreed() const {
  return std::ranges::all_of(file->others, [&](const FileRecord& other) {
    return agree(other.modules.at(number), result(0));
  });
}

std::string Disagreement::cause(const ScanResult& scan) const {
  std::string text;
  for (size_t llvm = 0; llvm < outcomes.size(); ++llvm)
    if (llvm > 0 && outcomes[llvm] == outcomes[llvm - 1])
      text += ", " + scan.llvms[llvm]->which;
    else
      append_item(text, "; ", outcomes[llvm] + " with " + scan.llvms[llvm]->which);
  return text;
}

std::vector<Disagreement> find_disagreements(const ScanResult& scan) {
  if (scan.llvms.size() < 2)
    return {};
  std::map<std::vector<std::string>, Disagreement> by_outcomes;
  for (const ScannedFile& file : scan.files)
    for (ComparedModule module{&file}; module.number < file.record.modules.size();
         ++module.number) {
      if (module.is_agreed())
        continue;
      std::vector<std::string> outcomes;
      bool is_unexpected = false;
      for (size_t llvm = 0; llvm < scan.llvms.size(); ++llvm) {
        outcomes.push_back(outcome_of(module.result(llvm)));
        is_unexpected |= module.result(llvm).status == Status::unexpected;
      }
      by_outcomes.try_emplace(outcomes, Disagreement{outcomes, {}, is_unexpected})
          .first->second.modules.push_back(module);
    }
  std::vector<Disagreement> groups;
  groups.reserve(by_outcomes.size());
  for (auto& [outcomes, group] : by_outcomes)
    groups.push_back(std::move(group));
  std::ranges::stable_sort(groups, std::greater(), [](const Disagreement& group) {
    return std::pair(group.is_unexpected, group.modules.size());
  });
  return groups;
}

} // namespace irscan
