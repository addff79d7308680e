// Searches one candidate: only the blocks that the index named, if the file is as it was indexed.
#pragma once

#include "scanner/search/file_filters.h"
#include "scanner/search/search.h"

namespace irscan {

struct FileSearcher {
  const CompiledQuery& query;
  const FileFilters& filters;
  const SearchOptions& options;
  const Index* index;

  Search::Outcome search(const Candidate& candidate, const Search::DocumentVisitor& visit) const;
};

} // namespace irscan
