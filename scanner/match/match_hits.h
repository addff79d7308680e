// Turns the matches in a file's modules into the hits that printers take.
#pragma once

#include "index/query/hits.h"
#include "scanner/inputs/find_modules.h"
#include "scanner/match/match.h"

#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// The modules of a text file give one FileHits together, in which a line stands once however many
/// variants match on it. Each module of bitcode gives its own. `found` goes with its sources.
std::vector<FileHits> hits_in_file(const std::string& path, const FileModules& modules,
                                   std::vector<MatchJob::Reply> found, const MatchOptions& options);

} // namespace irscan
