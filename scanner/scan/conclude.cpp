#include "scanner/scan/conclude.h"

#include "rules/lit/statuses.h"
#include "scanner/scan/version_advice.h"

#include <algorithm>

namespace irscan {

void note_if_skipped(ScanResult& result, const ScannedFile& file, const FileEntry& entry) {
  if (!file.record.modules.empty() || entry.kind == FileKind::text ||
      entry.kind == FileKind::archive || entry.document_count > 0)
    return;
  const bool is_too_large = entry.kind == FileKind::too_large ||
                            std::ranges::count(file.record.unverified, Unverified::too_large) > 0;
  const char* reason = is_too_large                     ? "larger than --max-size"
                       : entry.kind == FileKind::binary ? "binary"
                                                        : "bitcode that was not read";
  result.skipped.push_back({file.path, reason});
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
  std::ranges::stable_sort(result.skipped, {}, &SkippedFile::path);
}

} // namespace irscan
