// Matches a pattern in one module, behind the fence.
#pragma once

#include "rules/module.h"
#include "scanner/fence/fence.h"
#include "scanner/match/pattern.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace irscan {

/// Lines and columns count from 1 in the module's text, or for bitcode in its disassembly.
struct PlacedMatch {
  uint32_t line = 0;
  uint32_t column = 0;
  std::vector<uint32_t> related_lines;
  std::vector<std::pair<std::string, std::string>> bindings;

  IRSCAN_FIELDS(line, column, related_lines, bindings)
};

struct ModuleMatches {
  bool parsed = false;
  std::vector<PlacedMatch> matches;
  std::string disassembly; ///< of bitcode that has a match

  IRSCAN_FIELDS(parsed, matches, disassembly)
};

/// Makes the jobs for one pattern. A job's reply is a ModuleMatches.
class MatchJobs {
public:
  MatchJobs(const Pattern& pattern, bool ordered) : pattern_(encode(pattern)), ordered_(ordered) {}

  void add(JobBatch& batch, std::string_view path, const ModuleSource& source) const;

private:
  std::string pattern_;
  bool ordered_;
};

} // namespace irscan
