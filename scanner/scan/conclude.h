// The last step of a scan or a merge, once every file has its record.
#pragma once

#include "scanner/scan/scan.h"

namespace irscan {

/// Lists a file under `skipped` if its kind kept it from being either verified or indexed, or if IR
/// may lie in a part of it that could not be read.
void note_if_skipped(ScanResult& result, const ScannedFile& file, const FileEntry& entry);

/// Settles the statuses that rest on other files, advises on versions, and puts `skipped` in order.
void conclude(ScanResult& result, const VerifyOptions& options, const Limits& limits);

} // namespace irscan
