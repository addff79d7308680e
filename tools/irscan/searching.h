// What the commands that take a query share.
#pragma once

#include "scanner/search/search.h"

#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// Runs `work`. A QueryError becomes an Error that shows `text` and a caret.
auto with_caret(std::string_view text, const auto& work) {
  try {
    return work();
  } catch (const QueryError& error) {
    throw Error(text.size() > max_query_size ? error.what() : error.with_caret(text));
  }
}

/// Parses and checks a query. An error shows the query with a caret under the fault.
Query read_query(std::string_view text);

/// Like `open_workspace`, but with neither a PATH nor an index it covers the current folder. If a
/// folder has no index, it tells the user how to make one.
Workspace open_for_search(WorkspaceOptions& options);

/// Whether there is one PATH, and that is no folder.
bool names_one_file(const std::vector<std::string>& paths);

/// Gives notice of the files that could not be searched, and tells whether one is an error.
bool report_unsearched(const std::vector<SkippedFile>& skipped);

} // namespace irscan
