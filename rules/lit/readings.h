// A reading is the way in which one command reads a module: its tool, triple and data layout. A
// test may run `llc` with ten triples, and verifying it ten times would nearly always give one
// verdict. This groups the readings that must end alike, so that each group is verified once.
#pragma once

#include "rules/module.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

struct ReadingGroup {
  std::vector<size_t> members; ///< indexes into the readings given
  /// What to call the group, such as "-mtriple=amdgcn"; empty if its flags change nothing.
  std::string variant;
};

std::vector<ReadingGroup> group_readings(std::span<const Reading* const> readings,
                                         std::string_view module_text);

/// Those that have `opt` or `llc` read a module so, each after a blank.
std::string flags_of(const Reading& reading);

/// Whether the flags of a reading can make a failing module valid, as -allow-incomplete-ir does for
/// one that calls an undeclared function.
bool flags_can_make_valid(const Reading& reading);

/// Whether they can do that, or make a valid module fail, as any triple can.
bool flags_can_change_verdict(const Reading& reading);

} // namespace irscan
