// Joins the indexes of a sharded scan into what one scan would have made, reading no scanned file.
#pragma once

#include "scanner/scan/scan.h"

#include <string>
#include <vector>

namespace irscan {

/// Writes the joined index where `destination` says. Throws Error, naming the shard, if one is
/// missing, repeated, damaged or unlike the others.
ScanResult merge_shards(const std::vector<std::string>& shard_folders,
                        const WorkspaceOptions& destination);

} // namespace irscan
