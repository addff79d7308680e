// A diagnostic does not say which check of the verifier printed it, so it is matched by its text
// against the message of every check in the source. If several fit, the intrinsic or the kind of
// debug node that it is about may tell them apart. One check that is left is covered; several are
// ambiguous.
#include "rules/verifier/catalogue.h"

#include "rules/verifier/rule_id.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>
#include <set>
#include <unordered_map>

namespace irscan {
namespace {

using llvm::StringRef;
using SiteNumbers = std::vector<uint32_t>;

constexpr size_t most_same_message_lines = 100;

/// Whether a site's message, with its gaps, can be printed as `text`.
bool can_print(StringRef pattern, StringRef text) {
  return pattern != StringRef(message_gap) && fits_template(text, pattern, message_gap);
}

/// "DISubrange" if the first line is `!3 = !DISubrange(...)`.
StringRef first_node_kind(StringRef detail) {
  const StringRef line = detail.split('\n').first;
  const size_t at = line.find("!DI");
  return at == StringRef::npos ? "" : line.drop_front(at + 1).take_while(llvm::isAlnum);
}

/// Those with the most fixed text win, as "…: bad argument" could print almost anything.
SiteNumbers sites_printing(const std::vector<CatalogueSite>& sites, StringRef message) {
  SiteNumbers best;
  size_t most_fixed = 0;
  for (const auto [number, site] : llvm::enumerate(sites)) {
    // A site's message was trimmed, so a diagnostic that ends in a blank may fit only once it is
    // trimmed too. Untrimmed, it fits "bad name: …" with nothing in the gap.
    if (!can_print(site.message, message) && !can_print(site.message, message.rtrim()))
      continue;
    const size_t fixed =
        site.message.size() - StringRef(site.message).count(message_gap) * message_gap.size();
    if (fixed > most_fixed)
      best.clear();
    most_fixed = std::max(most_fixed, fixed);
    if (fixed == most_fixed)
      best.push_back(number);
  }
  return best;
}

std::vector<CatalogueSite> catalogue_sites(std::vector<CheckSite> sites) {
  std::unordered_map<std::string, std::vector<uint32_t>> lines_by_message;
  for (const CheckSite& site : sites)
    if (auto& lines = lines_by_message[site.file + site.message];
        lines.size() < most_same_message_lines)
      lines.push_back(site.line);

  std::vector<CatalogueSite> result;
  for (CheckSite& site : sites) {
    llvm::SmallVector<StringRef> fixed_parts;
    StringRef(site.message).split(fixed_parts, message_gap);
    std::string rule = rule_id(Stage::verifier, llvm::join(fixed_parts, "?"));
    std::vector<uint32_t> others = lines_by_message[site.file + site.message];
    if (const auto own = std::ranges::find(others, site.line); own != others.end())
      others.erase(own);
    result.push_back({std::move(site), std::move(rule), Coverage::uncovered, std::move(others)});
  }
  return result;
}

std::vector<CatalogueRule> group_by_rule(std::vector<Trigger> triggers) {
  std::map<std::string, CatalogueRule> by_id;
  for (Trigger& trigger : triggers) {
    CatalogueRule& rule = by_id[trigger.diagnostic.rule];
    if (rule.triggers.empty())
      rule = {trigger.diagnostic.rule, trigger.diagnostic.message};
    rule.files += rule.triggers.empty() || rule.triggers.back().path != trigger.path;
    rule.triggers.push_back(std::move(trigger));
  }
  std::vector<CatalogueRule> rules;
  rules.reserve(by_id.size());
  for (auto& [id, rule] : by_id)
    rules.push_back(std::move(rule));
  std::ranges::stable_sort(rules, std::greater{},
                           [](const CatalogueRule& rule) { return rule.triggers.size(); });
  return rules;
}

void tie_to_sites(Catalogue& catalogue) {
  SiteFinder finder(catalogue.sites);
  for (CatalogueRule& rule : catalogue.rules) {
    if (!rule.id.starts_with("verifier/"))
      continue;
    std::set<uint32_t> tied;
    for (Trigger& trigger : rule.triggers) {
      const SiteNumbers& found = trigger.sites = finder.find(trigger.diagnostic);
      ++catalogue.verifier_diagnostics;
      catalogue.tied_diagnostics += !found.empty();
      for (const uint32_t number : found) {
        CatalogueSite& site = catalogue.sites[number];
        site.coverage =
            std::max(site.coverage, found.size() == 1 ? Coverage::covered : Coverage::ambiguous);
        site.rule = rule.id;
        tied.insert(number);
      }
    }
    rule.sites.assign(tied.begin(), tied.end());
    if (!tied.empty())
      rule.message = catalogue.sites[*tied.begin()].message;
  }
}

void count_coverage(Catalogue& catalogue) {
  std::map<Family, FamilyCoverage> by_family;
  for (const CatalogueSite& site : catalogue.sites) {
    FamilyCoverage& family = by_family[site.family];
    family.family = site.family;
    for (SiteCounts* counts : {&catalogue.counts, static_cast<SiteCounts*>(&family)}) {
      ++counts->total;
      counts->covered += site.coverage != Coverage::uncovered;
      counts->ambiguous += site.coverage == Coverage::ambiguous;
    }
  }
  llvm::append_range(catalogue.families, llvm::make_second_range(by_family));
  std::ranges::stable_sort(catalogue.families, std::greater{}, &FamilyCoverage::total);
}

} // namespace

const SiteNumbers& SiteFinder::with_message(const std::string& message) {
  const auto [known, is_new] = by_message_.try_emplace(message);
  if (is_new)
    known->second = sites_printing(sites_, message);
  return known->second;
}

SiteNumbers SiteFinder::find(const Diagnostic& diagnostic) {
  SiteNumbers found = with_message(diagnostic.message);
  const auto narrow_unless_none_fits = [&](const auto& fits) {
    const auto misfits = [&](uint32_t number) { return !fits(sites_[number]); };
    if (!std::ranges::all_of(found, misfits))
      std::erase_if(found, misfits);
  };
  // Sites that share a message can often be told apart by what the diagnostic is about.
  narrow_unless_none_fits(
      [&](const CheckSite& site) { return llvm::is_contained(site.cases, diagnostic.intrinsic); });
  const std::string visitor = "::visit" + first_node_kind(diagnostic.detail).str();
  narrow_unless_none_fits([&](const CheckSite& site) {
    return visitor != "::visit" && site.function.ends_with(visitor);
  });
  return found;
}

std::vector<CatalogueRule> Catalogue::uncovered_rules() const {
  std::vector<CatalogueRule> uncovered;
  std::unordered_map<std::string_view, size_t> places;
  for (const auto [number, site] : llvm::enumerate(sites)) {
    if (site.coverage != Coverage::uncovered)
      continue;
    const auto [place, is_new] = places.try_emplace(site.rule, uncovered.size());
    if (is_new)
      uncovered.push_back({site.rule, site.message});
    uncovered[place->second].sites.push_back(number);
  }
  return uncovered;
}

Catalogue make_catalogue(std::vector<Trigger> triggers, std::vector<CheckSite> sites) {
  Catalogue catalogue{.rules = group_by_rule(std::move(triggers)),
                      .sites = catalogue_sites(std::move(sites))};
  tie_to_sites(catalogue);
  count_coverage(catalogue);
  return catalogue;
}

} // namespace irscan
