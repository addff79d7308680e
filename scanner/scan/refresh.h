// Works out what the index should hold after a scan, and writes it.
#pragma once

#include "index/store/index_writer.h"
#include "scanner/scan/examine.h"
#include "scanner/scan/scan.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace irscan {

/// The `key_of_llvm` of those that have printed every file that needs it; nothing if no file does.
using Printers = std::optional<std::vector<uint32_t>>;
Printers printers_of(const IndexContents& contents);

/// What the last scan leaves for `merge`, which has no tree to look at.
struct ScanNotes {
  Printers printers; ///< first, so that a search can decode it alone
  std::vector<LlvmName> llvms;
  std::string program;
  uint64_t fingerprint = 0; ///< see RecordKeeper
  VerifyOptions verify;
  bool no_verify = false;
  std::vector<SkippedFile> skipped;         ///< those that have no entry, by their absolute paths
  std::vector<std::string> ignored_modules; ///< as in Tree, but by their absolute paths
  std::vector<std::string> absolute_roots;  ///< those that were typed so

  IRSCAN_FIELDS(printers, llvms, program, fingerprint, verify, no_verify, skipped, ignored_modules,
                absolute_roots)
};

/// Its version and its build.
std::string name_of_this_program();

/// The scanned roots replace what the index had for them, and its other roots stay. Writes nothing
/// if that changes nothing. Throws Error if it cannot write.
void refresh_index(IndexWriter& writer, const ScanOptions& options, const ScanResult& scan,
                   std::span<const FileState> states, std::vector<SegmentFile> new_segments);

/// Whether an index may record it: what a shell passes as `-` or `<(...)` is gone by the next run.
bool is_lasting(const Root& root);

} // namespace irscan
