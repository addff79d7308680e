// Tells which stretches of a segment's terms can hold a fragment, so that few need be searched.
//
// Each trigram hashes to one of `trigram_rows` rows, and a row has a bit for each stretch, set
// where one of its trigrams occurs there. A fragment reads only the rows of its own trigrams.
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
