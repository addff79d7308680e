// Tells which constructs a rule of the verifier guards, for `irscan bench --rule`.
#pragma once

#include "rules/verifier/catalogue.h"
#include "scanner/bench/constructs.h"

#include <set>
#include <string>

namespace irscan {

/// The names of their benchmarks. There are none for a rule on globals or metadata nodes, which
/// cannot be timed by themselves.
std::set<std::string> benchmarks_for(const CatalogueRule& rule, const Catalogue& catalogue,
                                     const ConstructKinds& kinds);

} // namespace irscan
