// Decides which files a search must read, and which of their lines.
#pragma once

#include "scanner/search/file_filters.h"
#include "scanner/search/search.h"

#include <optional>
#include <vector>

namespace irscan {

struct Plan {
  std::vector<Candidate> candidates; ///< in the order of their shown paths
  std::vector<SkippedFile> skipped;
  /// For each group, how many blocks the index left; nothing when it could not narrow them down.
  std::vector<std::optional<uint64_t>> group_blocks;
  uint64_t files_seen = 0;
  bool walked = false;
};

struct PlanInput {
  const CompiledQuery& query;
  const FileFilters& filters;
  const Workspace& workspace;
  const ScanResult* findings;
  bool cached;
};

/// Makes all the reads of the index that the search depends on, so it may throw DamagedData.
Plan make_plan(const PlanInput& input);

} // namespace irscan
