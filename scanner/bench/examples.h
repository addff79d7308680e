// Picks from a surveyed tree the examples by which constructs are timed, and times them.
#pragma once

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

/// Nothing if the module has no such construct that stays valid when it is repeated.
std::optional<Example> cut_example(const ModuleSource& source, const WantedConstruct& wanted,
                                   const Limits& limits);

/// One repetition: the time for one copy of the construct, net of the control.
Timing time_example(const Example& example, const Limits& limits);

/// One repetition: the time to verify a whole module.
Timing time_module(const TimeVerifierJob& job, std::string_view text, const Limits& limits);

} // namespace irscan
