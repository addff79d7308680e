#include "tools/irscan/serve/scan_outline.h"

#include "support/terminal.h"
#include "support/text.h"
#include "tools/irscan/scan/causes.h"

#include <fmt/format.h>

#include <algorithm>

namespace irscan {
namespace {

std::vector<std::string> caveats_of(const Snapshot& snapshot, const ScanReport& report) {
  const ScanResult& scan = report.scan;
  std::vector<std::string> caveats;
  if (!scan.skipped.empty()) {
    const SkippedFile& worst = *std::ranges::max_element(scan.skipped, {}, &SkippedFile::is_error);
    caveats.push_back(fmt::format("the scan skipped {}, such as {} ({})",
                                  counted(scan.skipped.size(), "file"), worst.path, worst.reason));
  }
  if (!snapshot.linked_out().empty())
    caveats.push_back(fmt::format("the counts leave out {} behind links that leave the tree",
                                  counted(snapshot.linked_out().size(), "file")));
  if (const auto mixed = std::ranges::find_if(scan.files, is_mixed_log); mixed != scan.files.end())
    caveats.push_back(fmt::format("threads have mixed their dumps in {}, such as {}",
                                  counted(std::ranges::count_if(scan.files, is_mixed_log), "log"),
                                  mixed->path));
  const std::string summary = text_summary(report, Palette{});
  for (std::string_view rest = summary; !rest.empty();)
    if (std::string_view line = take_until(rest, '\n'); consume(line, "  note:"))
      caveats.emplace_back(trim(line));
  if (!scan.version_advice.empty())
    caveats.push_back(scan.version_advice);
  return caveats;
}

ScanOutline make_outline(const Snapshot& snapshot) {
  const ScanReport report(*snapshot.scan(), nullptr);
  ScanOutline outline{.caveats = caveats_of(snapshot, report)};
  for (const auto& [title, modules] : group_by_cause(agreed_failures(report, false))) {
    outline.groups.push_back({title, modules.size()});
    for (const ReportedModule* module : modules)
      outline.groups.back().paths.insert(module->file->path);
  }
  return outline;
}

} // namespace

const ScanOutline& outline_of(const Snapshot& snapshot) {
  return snapshot.outline.get([&] { return make_outline(snapshot); });
}

} // namespace irscan
