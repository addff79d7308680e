#include "tools/irscan/rules/json_report.h"

#include "support/version.h"
#include "tools/irscan/reports/json_text.h"

#include <llvm/Support/JSON.h>

namespace irscan {
namespace {

using llvm::json::OStream;
using llvm::json::Value;

Value text_or_null(std::string_view text) { return text.empty() ? Value(nullptr) : as_utf8(text); }
Value number_or_null(uint32_t number) { return number == 0 ? Value(nullptr) : number; }

template <class Items, class Write>
void write_objects(OStream& json, const char* key, const Items& items, const Write& write) {
  json.attributeArray(key, [&] {
    for (const auto& item : items)
      json.object([&] { write(item); });
  });
}

void write_site(OStream& json, const CatalogueSite& site) {
  constexpr const char* coverage_names[] = {"uncovered", "ambiguous", "covered"};
  json.attribute("line", site.line);
  json.attribute("function", as_utf8(site.function));
  json.attribute("family", std::string(name_of(site.family)));
  json.attribute("cases", llvm::json::Array(llvm::map_range(site.cases, as_utf8)));
  json.attribute("coverage", coverage_names[size_t(site.coverage)]);
  json.attribute("same_message_lines", llvm::json::Array(site.same_message_lines));
}

void write_trigger(OStream& json, const Trigger& trigger) {
  json.attribute("path", as_utf8(trigger.path));
  json.attribute("part", text_or_null(trigger.part));
  json.attribute("variant", text_or_null(trigger.variant));
  json.attribute("line", number_or_null(trigger.diagnostic.line));
  json.attribute("column", number_or_null(trigger.diagnostic.column));
  json.attribute("message", as_utf8(trigger.diagnostic.message));
}

void write_counts(OStream& json, const SiteCounts& counts) {
  json.attribute("total", counts.total);
  json.attribute("covered", counts.covered);
  json.attribute("ambiguous", counts.ambiguous);
}

void write_coverage(OStream& json, const Catalogue& catalogue) {
  json.attribute("source", text_or_null(catalogue.source_path));
  json.attributeObject("sites", [&] { write_counts(json, catalogue.counts); });
  write_objects(json, "families", catalogue.families, [&](const FamilyCoverage& family) {
    json.attribute("name", std::string(name_of(family.family)));
    write_counts(json, family);
  });
  json.attributeObject("verifier_diagnostics", [&] {
    json.attribute("total", catalogue.verifier_diagnostics);
    json.attribute("tied", catalogue.tied_diagnostics);
  });
}

} // namespace

std::string rules_json(const Catalogue& catalogue, std::span<const CatalogueRule> rules,
                       bool with_triggers) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  OStream json(stream, 2);
  json.object([&] {
    json.attribute("schema", report_schema);
    json.attribute("irscan", std::string(irscan_version()));
    json.attribute("llvm", std::string(llvm_version()));
    write_objects(json, "rules", rules, [&](const CatalogueRule& rule) {
      json.attribute("id", rule.id);
      json.attribute("message", as_utf8(rule.message));
      json.attribute("hits", rule.triggers.size());
      json.attribute("files", rule.files);
      write_objects(json, "sites", rule.sites,
                    [&](uint32_t site) { write_site(json, catalogue.sites[site]); });
      if (with_triggers)
        write_objects(json, "triggers", rule.triggers,
                      [&](const Trigger& trigger) { write_trigger(json, trigger); });
    });
    write_coverage(json, catalogue);
  });
  return text + "\n";
}

} // namespace irscan
