// Picks from a surveyed tree the examples by which constructs are timed.
#pragma once

#include "scanner/bench/example.h"
#include "scanner/bench/survey.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace irscan {

struct FoundExample {
  std::optional<Example> example; ///< none if no candidate stays valid when it is repeated
  std::string origin;             ///< the path of its file below its root, and a hash of its module
};

/// For each kind, one of its commonest form, from a small function. The same tree gives the same
/// ones, so that runs can be compared.
std::map<ConstructKind, FoundExample> find_examples(const Survey& survey,
                                                    const std::vector<ConstructKind>& kinds,
                                                    const Progress& progress);

} // namespace irscan
