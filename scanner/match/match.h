// Finds a pattern in every module of a workspace. It prints nothing and keeps no global state.
#pragma once

#include "index/match/pattern.h"
#include "index/query/hits.h"
#include "index/query/query.h"
#include "scanner/scan/scan.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace irscan {

struct MatchOptions {
  bool ordered = false;                 ///< never try operands the other way round
  std::optional<Query> where;           ///< only the files that it matches
  uint64_t lines_per_file = UINT64_MAX; ///< further hits are only counted
  uint32_t before = 0;
  uint32_t after = 0;
  bool find_places = false; ///< give hits their function and dump
  VerifyOptions verify;     ///< how to read the files
  bool plan_only = false;   ///< choose the candidates, and parse none
  Limits limits;
  /// A scan of the workspace that is known to be current: its files are taken for the tree's, and
  /// its findings serve `where`. When it is null, the tree is walked.
  std::shared_ptr<const ScanResult> scan;
  /// Asked from any thread between batches of files; `limits` bounds the time that one takes.
  std::function<bool()> cancelled;
};

struct MatchTotals {
  uint64_t files_in_all = 0;
  uint64_t candidates = 0;  ///< those that `where` and the index could not rule out
  uint64_t with_tables = 0; ///< of those, the ones that the index can answer for
  uint64_t files = 0;       ///< with a hit
  /// Modules that LLVM rejected or crashed on while it read them, or that passed a limit.
  uint64_t unparsed_modules = 0;
  std::vector<SkippedFile> skipped; ///< files that could not be read
  std::vector<std::string> notices;
};

/// Parses the candidates in parallel, in workers. `take` gets the hits in the order of their
/// paths, one call at a time, and ends the run by returning false. A hit is the line of the root
/// instruction, with its bindings and related lines. Throws QueryError for a fault in `where`.
MatchTotals match_pattern(const Pattern& pattern, Workspace workspace, const MatchOptions& options,
                          const std::function<bool(FileHits&&)>& take);

} // namespace irscan
