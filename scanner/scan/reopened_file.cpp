#include "scanner/scan/reopened_file.h"

#include "support/hash.h"

namespace irscan {

ReopenedFile::ReopenedFile(const ScanResult& scan, size_t file, const ScanOptions& options)
    : contents(contents_of(scan.tree.files[file], scan.workspace, options.limits.max_size)),
      error(contents.error()) {
  const ScannedFile& scanned = scan.files[file];
  if (error.empty() && hash_bytes(contents.bytes()) != scanned.hash)
    error = "it changed during the scan";
  if (!error.empty())
    return;
  input = open_input(scanned.absolute, contents.bytes(), scan.tree.files[file].is_named,
                     options.limits);
  error = input.error;
  if (error.empty())
    modules = find_modules(input, options.verify, *scan.tree.files[file].conventions);
  if (error.empty() && modules.sources.size() != scanned.record.modules.size())
    error = "it holds other modules than when it was scanned";
  if (!error.empty())
    modules = {};
}

} // namespace irscan
