#include "tools/irscan/reports/sarif.h"

#include "engine/jobs.h"
#include "support/hash.h"
#include "support/json.h"
#include "support/paths.h"
#include "support/terminal.h"
#include "support/text.h"
#include "support/utf8.h"
#include "support/version.h"

#include <algorithm>
#include <filesystem>
#include <map>

namespace irscan {
namespace {

constexpr size_t max_results = 25'000;

/// Services look for the file from the root of the repository, which is where a CI job runs.
std::string relative_uri(const SarifResult& result, std::string_view current_folder) {
  std::string_view path = result.path;
  if (path.starts_with('/'))
    path = is_within(path, current_folder) ? path_below(path, current_folder) : result.below_root;
  return percent_encoded(path);
}

/// Services refuse a result without a line, and count columns in UTF-16 units.
void write_region(JsonWriter& json, const SarifResult& result) {
  if (result.line != 0 && result.column != 0) {
    const std::string_view before = result.source_line.substr(0, result.column - 1);
    json.member("startColumn", result.column - before.size() + utf16_size(before));
  }
  json.member("startLine", std::max(result.line, 1U));
}

void write_text_object(JsonWriter& json, std::string_view name, std::string_view text) {
  json.key(name).object([&] { json.member("text", text); });
}

/// Services follow an alert from one commit to the next by its fingerprint, so that leaves out the
/// root and the line number. Results that hash alike are numbered.
std::string fingerprint_of(const SarifResult& result, std::map<uint64_t, unsigned>& occurrences) {
  const uint64_t hash = hash_bytes(fmt::format("{}\n{}\n{}\n{}", result.below_root, result.rule,
                                               result.context, trim(result.source_line)));
  return fmt::format("{:016x}:{}", hash, ++occurrences[hash]);
}

void write_location(JsonWriter& json, const SarifResult& result, std::string_view current_folder) {
  json.key("physicalLocation").object([&] {
    json.key("artifactLocation").object([&] {
      json.member("uri", relative_uri(result, current_folder));
    });
    json.key("region").object([&] { write_region(json, result); });
  });
}

/// Returns the ids of the results' rules, in the order that each `ruleIndex` refers to.
std::vector<std::string_view> write_results(JsonWriter& json,
                                            const std::vector<SarifResult>& results) {
  const std::string current_folder = std::filesystem::current_path();
  std::vector<std::string_view> rules;
  std::map<std::string_view, size_t> rule_indexes;
  std::map<uint64_t, unsigned> occurrences;
  json.objects("results", results, [&](const SarifResult& result) {
    const auto [rule, is_first] = rule_indexes.try_emplace(result.rule, rules.size());
    if (is_first)
      rules.push_back(result.rule);
    if (result.is_new.has_value())
      json.member("baselineState", *result.is_new ? "new" : "unchanged");
    json.member("level", name_of(result.severity));
    json.key("locations").array([&] {
      json.object([&] { write_location(json, result, current_folder); });
    });
    write_text_object(json, "message", result.message);
    json.key("partialFingerprints").object([&] {
      json.member("irscan/v1", fingerprint_of(result, occurrences));
    });
    json.member("ruleId", result.rule).member("ruleIndex", rule->second);
  });
  return rules;
}

void write_driver(JsonWriter& json, const std::vector<std::string_view>& rules,
                  RuleDescriber describe_rule) {
  json.member("name", "irscan");
  json.key("properties").object([&] { json.member("llvm", llvm_version()); });
  json.objects("rules", rules, [&](std::string_view id) {
    const RuleDescription rule = describe_rule(id);
    write_text_object(json, "fullDescription", rule.description);
    write_text_object(json, "help", rule.help);
    json.member("id", id);
    write_text_object(json, "shortDescription", rule.summary);
  });
  json.member("version", irscan_version());
}

} // namespace

void write_sarif(std::vector<SarifResult> results, RuleDescriber describe_rule, Output& output) {
  if (results.size() > max_results) {
    notice(fmt::format("the SARIF report holds {} of {}, which is the most that services accept",
                       with_commas(max_results), counted(results.size(), "result")));
    std::ranges::stable_sort(results, {}, [](const SarifResult& result) {
      return std::pair(!result.is_new.value_or(true), result.severity);
    });
    results.resize(max_results);
  }

  JsonWriter json(JsonLayout::indented(1));
  const auto write_run = [&] {
    json.member("columnKind", "utf16CodeUnits");
    const std::vector<std::string_view> rules = write_results(json, results);
    json.key("tool").object(
        [&] { json.key("driver").object([&] { write_driver(json, rules, describe_rule); }); });
  };
  json.document([&] {
    json.member("$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    json.key("runs").array([&] { json.object(write_run); });
    json.member("version", "2.1.0");
  });
  json.send(output);
}

} // namespace irscan
