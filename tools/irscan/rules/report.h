// The catalogue of rules, as text and as JSON.
#pragma once

#include "rules/verifier/catalogue.h"
#include "support/json.h"
#include "support/output.h"
#include "support/terminal.h"

#include <functional>
#include <span>

namespace irscan {

/// Every rule that is triggered, and the coverage by family if the source is known.
void print_rules(Output& output, const Catalogue& catalogue, const Palette& palette);

/// One rule: its message, what triggers it, and its checks.
void print_rule(Output& output, const Catalogue& catalogue, const CatalogueRule& rule,
                const Palette& palette);

/// The checks that nothing triggers, a line each as grep would print them, and the coverage.
void print_uncovered(Output& output, const Catalogue& catalogue, const Palette& palette);

/// A check's place, family, cases and coverage, as members of a JSON object.
void write_site(JsonWriter& json, const CatalogueSite& site);

/// The report in JSON. `rules` are those to list; the coverage is that of the whole catalogue.
void write_rules_json(Output& output, const Catalogue& catalogue,
                      std::span<const CatalogueRule> rules, bool with_triggers,
                      const std::function<void(JsonWriter&)>& write_more = {});

} // namespace irscan
