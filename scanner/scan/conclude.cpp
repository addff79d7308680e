#include "scanner/scan/conclude.h"

#include "rules/lit/statuses.h"
#include "scanner/inputs/unpack.h"
#include "scanner/scan/version_advice.h"
#include "support/text.h"

#include <algorithm>

namespace irscan {
namespace {

/// Any member of a tar or zip archive may be IR. But lit's tests keep their data, which may be
/// broken on purpose, in folders named "Inputs".
bool must_be_read_whole(const ScannedFile& file) {
  return file.record.was_named ||
         (is_named_as_archive(file.absolute) && !contains_text(file.absolute, "/Inputs/"));
}

/// A scan that was pointed at IR, and has verified none at all, must not pass.
void refuse_if_only_quoted(ScanResult& result) {
  if (std::ranges::any_of(result.files, [](auto& file) { return !file.record.modules.empty(); }))
    return;
  for (const ScannedFile& file : result.files)
    if (file.record.was_named &&
        std::ranges::count(file.record.unverified, Unverified::amid_text) > 0)
      result.skipped.push_back({file.path, "unreadable: its IR lies amid other text", true});
}

} // namespace

void note_if_skipped(ScanResult& result, const ScannedFile& file, const FileEntry& entry) {
  const auto lacks = [&](Unverified part) {
    return std::ranges::count(file.record.unverified, part) > 0;
  };
  const auto skip = [&](std::string reason, bool is_error) {
    result.skipped.push_back({file.path, std::move(reason), is_error});
  };
  if (lacks(Unverified::too_large) && must_be_read_whole(file))
    return skip("larger than --max-size", /*is_error=*/true);
  if (lacks(Unverified::damaged_archive) && must_be_read_whole(file))
    return skip("unreadable: " + std::string(damaged_archive_message), /*is_error=*/true);
  if (!file.record.modules.empty() || entry.kind == FileKind::text ||
      entry.kind == FileKind::archive || entry.document_count > 0)
    return;
  const bool is_too_large = entry.kind == FileKind::too_large || lacks(Unverified::too_large);
  skip(is_too_large                     ? "larger than --max-size"
       : entry.kind == FileKind::binary ? "binary"
                                        : "bitcode that was not read",
       /*is_error=*/false);
}

void conclude(ScanResult& result, const VerifyOptions& options, const Limits& limits) {
  for (size_t llvm = 0; llvm < result.llvms.size() && !options.ignore_run_lines; ++llvm) {
    std::vector<RecordedFile> files;
    for (ScannedFile& file : result.files)
      if (affects_cross_file_statuses(file.record_of(llvm)))
        files.push_back({file.absolute, &file.record_of(llvm)});
    update_cross_file_statuses(files, limits);
  }
  advise_on_versions(result);
  refuse_if_only_quoted(result);
  std::ranges::stable_sort(result.skipped, {}, &SkippedFile::path);
}

} // namespace irscan
