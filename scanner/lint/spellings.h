// Asks LLVM whether it still prints a spelling.
#pragma once

#include "engine/jobs.h"
#include "rules/lint/negative_checks.h"

#include <map>
#include <set>
#include <string>
#include <utility>

namespace irscan {

using SpellingKey = std::pair<Spelling::Kind, std::string>;

/// Those that it never prints, each with what it prints instead, which may be unknown and empty.
std::map<SpellingKey, std::string> find_stale_spellings(const std::set<SpellingKey>& spellings,
                                                        const Limits& limits);

} // namespace irscan
