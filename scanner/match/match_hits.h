// Turns the matches in a file's modules into the hits that printers take.
#pragma once

#include "index/query/hits.h"
#include "scanner/inputs/find_modules.h"
#include "scanner/match/match.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// Gives the line with a number, without spans.
using LineFinder = llvm::function_ref<HitLine(uint32_t number)>;

/// Adds each line that has a match. It asks for lines in order, and each only once.
void add_matches(FileHits& hits, std::vector<PlacedMatch>& matches, LineFinder find_line,
                 const MatchOptions& options);

struct ModuleMatches {
  std::vector<PlacedMatch> matches;
  std::string_view disassembly; ///< of bitcode that has a match
};

/// The modules of a text file give one FileHits together, in which a line stands once however many
/// variants match on it. Each module of bitcode gives its own. `found` goes with its sources.
std::vector<FileHits> hits_in_file(const std::string& path, const FileModules& modules,
                                   std::span<ModuleMatches> found, const MatchOptions& options);

} // namespace irscan
