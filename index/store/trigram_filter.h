// Speeds up the search of a segment's terms for a fragment, such as the "ext" of `*ext*`.
//
// The sorted terms are cut into stretches of 256. The filter is a table of bits with a column for
// each stretch, and 2,048 rows to which trigrams (three bytes in a row) are hashed. A bit is set if
// the stretch has a trigram of that row. ANDing the rows of a fragment's trigrams leaves the
// stretches that may hold it, and only those are searched.
#pragma once

#include "index/store/checked_file.h"
#include "index/store/segment_format.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

constexpr uint32_t groups_per_stretch = 16;

/// `terms` and `groups` are those sections of a segment.
std::string make_trigram_filter(std::string_view terms, std::span<const TermGroup> groups);

/// The first group of each stretch whose terms, with the newlines between them, may hold `text`.
std::vector<uint32_t> stretches_that_may_hold(const CheckedFile& segment, std::string_view text);

} // namespace irscan
