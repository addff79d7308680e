// The routes that tell which of LLVM's rules the tree triggers, and which checks it leaves out.
#include "tools/irscan/serve/api/call.h"

#include "scanner/rules/coverage.h"
#include "tools/irscan/rules/report.h"

#include <map>
#include <set>

namespace irscan {
namespace {

const Catalogue& catalogue_for(const Call& call) {
  return call.snapshot.catalogue.get([&] {
    return catalogue_of(*call.snapshot.scan(), call.verifier_source, call.snapshot.limits());
  });
}

void write_share(JsonWriter& json, const SiteCounts& counts) {
  json.member("total", counts.total).member("covered", counts.covered);
  json.member("ambiguous", counts.ambiguous);
}

/// For each check, its first trigger in each file, by path.
using TestsOfCheck = std::map<std::string_view, const Trigger*>;

std::vector<TestsOfCheck> tests_of_checks(const Catalogue& catalogue) {
  std::vector<TestsOfCheck> tests(catalogue.sites.size());
  for (const CatalogueRule& rule : catalogue.rules)
    for (const Trigger& trigger : rule.triggers)
      for (const uint32_t site : trigger.sites)
        tests[site].try_emplace(trigger.path, &trigger);
  return tests;
}

} // namespace

Reply rules_route(const Call& call) {
  const Window window = Window::of(call.address, 1000);
  const Catalogue& catalogue = catalogue_for(call);
  return json_reply([&](JsonWriter& json) {
    json.objects("rules", window.cut(json, catalogue.rules), [&](const CatalogueRule& rule) {
      json.member("id", rule.id).member("message", rule.message);
      json.member("hits", rule.triggers.size()).member("files", rule.files);
      json.objects("sites", rule.sites, [&](uint32_t site) {
        json.member("line", catalogue.sites[site].line);
        json.member("function", catalogue.sites[site].function);
      });
    });
    if (catalogue.source_path.empty())
      json.member("sites", std::nullopt);
    else
      json.key("sites").object([&] { write_share(json, catalogue.counts); });
    json.objects("families", catalogue.families, [&](const FamilyCoverage& family) {
      std::set<std::string_view> rules;
      for (const CatalogueRule& rule : catalogue.rules)
        for (const uint32_t site : rule.sites)
          if (catalogue.sites[site].family == family.family)
            rules.insert(rule.id);
      write_share(json.member("name", name_of(family.family)), family);
      json.values("rules", rules);
    });
  });
}

Reply checks_route(const Call& call) {
  const Window window = Window::of(call.address, max_results);
  const std::string_view family = call.address.text("family");
  if (!family.empty())
    call.address.choice("family", family_names); // throws for an unknown one
  const std::string_view intrinsic = call.address.text("intrinsic");
  const bool has_coverage = !call.address.text("covered").empty();
  const bool is_covered = call.address.flag("covered");

  const Catalogue& catalogue = catalogue_for(call);
  std::vector<const CatalogueSite*> sites;
  for (const CatalogueSite& site : catalogue.sites)
    if ((family.empty() || name_of(site.family) == family) &&
        (intrinsic.empty() || std::ranges::count(site.cases, intrinsic) > 0) &&
        (!has_coverage || (site.coverage != Coverage::uncovered) == is_covered))
      sites.push_back(&site);
  const std::vector<TestsOfCheck> tests = tests_of_checks(catalogue);
  return json_reply([&](JsonWriter& json) {
    json.member_or_null("source", catalogue.source_path);
    json.objects("checks", window.cut(json, sites), [&](const CatalogueSite* site) {
      write_site(json, *site);
      json.member("rule", site->rule).member("message", site->message).member("code", site->code);
      json.objects("tests", tests[site - catalogue.sites.data()], [&](const auto& test) {
        write_path(json, test.first);
        json.member_or_null("line", test.second->diagnostic.line);
      });
    });
  });
}

} // namespace irscan
