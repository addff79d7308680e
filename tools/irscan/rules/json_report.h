// The catalogue of rules, as JSON.
#pragma once

#include "rules/verifier/catalogue.h"

#include <span>
#include <string>

namespace irscan {

/// `rules` are those to list; the coverage is that of the whole catalogue.
std::string rules_json(const Catalogue& catalogue, std::span<const CatalogueRule> rules,
                       bool with_triggers);

} // namespace irscan
