// Chooses the files in which a pattern must be looked for, with the index's help.
#pragma once

#include "index/match/facts.h"
#include "scanner/scan/scan.h"

#include <cstdint>
#include <span>
#include <vector>

namespace irscan {

struct MatchCandidate {
  const TreeFile* file = nullptr;
  bool has_tables = false; ///< in the index, one for each of its modules
};

struct MatchCandidates {
  std::vector<MatchCandidate> files;
  /// In the files that were ruled out, as the scan found them.
  uint64_t unparsed_modules = 0;
  /// Candidates only because their scan did not verify them with these options and this program.
  uint64_t scanned_otherwise = 0;
};

/// Keeps the order of `files`. Throws DamagedData if the index is damaged.
MatchCandidates choose_candidates(std::span<const MatchCandidate> files, const Index& index,
                                  const FactQuery& needed, const Limits& limits,
                                  const VerifyOptions& verify);

} // namespace irscan
