// Asks a segment of the index which blocks can meet a group's requirements.
#pragma once

#include "index/lex/literal.h"
#include "index/store/segment.h"

#include <optional>
#include <string>

namespace irscan {

/// Nothing when the index cannot narrow them down at all. Throws DamagedData.
std::optional<BlockList> narrow(const Segment& segment, const Requirements& requirements);

/// The terms that `narrow` chooses from: `*call* & (zext | sext*)`.
std::string describe_terms(const Requirements& requirements);

} // namespace irscan
