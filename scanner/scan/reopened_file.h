// Finds the modules of a scanned file again, for work that goes on from the verdicts.
#pragma once

#include "scanner/scan/scan.h"
#include "support/file_contents.h"

#include <string>

namespace irscan {

struct ReopenedFile {
  /// `file` is a place in `scan.files`.
  ReopenedFile(const ScanResult& scan, size_t file, const ScanOptions& options);
  ReopenedFile(const ReopenedFile&) = delete;
  ReopenedFile& operator=(const ReopenedFile&) = delete;

  FileContents contents;
  Input input;
  FileModules modules; ///< a source for each of the record's results, or none after an error
  std::string error;
};

} // namespace irscan
