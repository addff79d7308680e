// Joins segments into one, leaving out the documents that no file owns any more.
#pragma once

#include "index/store/segment_format.h"

#include <span>
#include <string>
#include <vector>

namespace irscan {

struct MergeInput {
  const Segment* segment;
  std::vector<bool> live; ///< by document
};

/// Live documents keep their order, input after input. Throws Error if it cannot write.
SegmentFile merge_segments(std::span<const MergeInput> inputs, const std::string& path);

} // namespace irscan
