// Works out what the index should hold after a scan, and writes it.
#pragma once

#include "index/store/index_writer.h"
#include "scanner/scan/examine.h"
#include "scanner/scan/scan.h"

#include <span>
#include <string>
#include <vector>

namespace irscan {

/// What the last scan leaves for `merge`, which has no tree to look at.
struct ScanNotes {
  std::string program;
  uint64_t fingerprint = 0; ///< see RecordKeeper
  VerifyOptions verify;
  bool no_verify = false;
  std::vector<SkippedFile> skipped;        ///< those that have no entry, by their absolute paths
  std::vector<std::string> absolute_roots; ///< those that were typed so

  IRSCAN_FIELDS(program, fingerprint, verify, no_verify, skipped, absolute_roots)
};

/// Its versions and its build.
std::string name_of_this_program();

/// The scanned roots replace what the index had for them, and its other roots stay. Writes nothing
/// if that changes nothing. Throws Error if it cannot write.
void refresh_index(IndexWriter& writer, const ScanOptions& options, const ScanResult& scan,
                   std::span<const FileState> states, std::vector<SegmentFile> new_segments);

/// Whether an index may record it: what a shell passes as `-` or `<(...)` is gone by the next run.
bool is_lasting(const Root& root);

} // namespace irscan
