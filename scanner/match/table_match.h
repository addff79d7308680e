// Matches a file against the tables that the index has for it, so that LLVM need not read it.
#pragma once

#include "scanner/match/candidates.h"
#include "scanner/match/match.h"

#include <optional>
#include <string>
#include <vector>

namespace irscan {

struct TableHits {
  std::vector<FileHits> hits;
  std::string limit; ///< the one that a module met, if any
};

/// `candidate` must have tables, and `pattern` is encoded. Gives nothing if the file has to be
/// parsed after all: it has changed, the index is damaged, or a table lacks what a match needs.
std::optional<TableHits> match_tables(const Index& index, const MatchCandidate& candidate,
                                      const std::string& shown_path, std::string_view pattern,
                                      const MatchOptions& options);

} // namespace irscan
