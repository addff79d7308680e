// What the commands that take a query share.
#pragma once

#include "scanner/search/search.h"

#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// Parses and checks a query. A fault is thrown as an Error that shows the query and a caret.
Query read_query(std::string_view text);

/// Without PATH and index it covers the current folder. Says how to make an index if that would
/// help.
Workspace open_for_search(WorkspaceOptions& options);

/// Whether there is one PATH, and that is no folder.
bool names_one_file(const std::vector<std::string>& paths);

/// Gives a notice for each file that could not be searched, and tells whether one is an error.
bool report_unsearched(const std::vector<SkippedFile>& skipped);

/// For a query that found nothing: throws Error if that looks due to a misspelt intrinsic.
void check_intrinsic_spelling(const Query& query, std::string_view text);

} // namespace irscan
