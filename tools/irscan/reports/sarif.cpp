#include "tools/irscan/reports/sarif.h"

#include "engine/jobs.h"
#include "support/file_contents.h"
#include "support/hash.h"
#include "support/json.h"
#include "support/paths.h"
#include "support/terminal.h"
#include "support/text.h"
#include "support/utf8.h"
#include "support/version.h"
#include "tools/irscan/reports/line_hashes.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <ranges>

namespace irscan {
namespace {

constexpr size_t max_results = 25'000;

/// Services look for the file from the root of the repository, which is where a CI job runs. They
/// follow no links, so a file that really lies within that folder is named by its real path.
std::string relative_uri(const SarifResult& result) {
  const std::string current_folder = std::filesystem::current_path();
  std::error_code absent;
  const std::string real = std::filesystem::canonical(result.path, absent);
  std::string_view path = result.path;
  if (!absent && is_within(real, current_folder))
    path = path_below(real, current_folder);
  else if (path.starts_with('/'))
    path = is_within(path, current_folder) ? path_below(path, current_folder) : result.below_root;
  return percent_encoded(path);
}

/// What the results in one file share.
struct Artifact {
  Artifact(const SarifResult& result, std::string_view stand_in)
      : path(result.path), uri(relative_uri(result)),
        contents(std::string(stand_in.empty() ? path : stand_in), FileContents::Access::sparse),
        line_hashes(contents.bytes()) {}

  std::string_view path;
  std::string uri;
  FileContents contents;
  LineHashes line_hashes;
};

/// Services refuse a result without a line, and count columns in UTF-16 units.
void write_region(JsonWriter& json, const SarifResult& result) {
  if (result.line != 0 && result.column != 0) {
    const std::string_view before = result.source_line.substr(0, result.column - 1);
    json.member("startColumn", result.column - before.size() + utf16_size(before));
  }
  json.member("startLine", std::max(result.line, 1U));
}

/// In SARIF a single brace marks a placeholder, as in "{0}".
void write_text_object(JsonWriter& json, std::string_view name, std::string_view text) {
  std::string escaped;
  for (const char c : text)
    escaped.append(is_one_of(c, "{}") ? 2 : 1, c);
  json.key(name).object([&] { json.member("text", escaped); });
}

/// Services follow an alert from one commit to the next by its fingerprint, so that leaves out the
/// root and the line number. Results that hash alike are numbered.
std::string fingerprint_of(const SarifResult& result, std::map<uint64_t, unsigned>& occurrences) {
  const uint64_t hash = hash_bytes(fmt::format("{}\n{}\n{}\n{}", result.below_root, result.rule,
                                               result.context, trim(result.source_line)));
  return fmt::format("{:016x}:{}", hash, ++occurrences[hash]);
}

void write_location(JsonWriter& json, const SarifResult& result, std::string_view uri) {
  json.key("physicalLocation").object([&] {
    json.key("artifactLocation").object([&] { json.member("uri", uri); });
    json.key("region").object([&] { write_region(json, result); });
  });
}

void write_related_locations(JsonWriter& json, std::span<const Note> notes, std::string_view uri) {
  auto placed = notes | std::views::filter([](const Note& note) { return note.line != 0; });
  if (placed.empty())
    return;
  json.objects("relatedLocations", placed, [&](const Note& note) {
    write_text_object(json, "message", note.text);
    write_location(json, {.line = note.line}, uri);
  });
}

void keep_most_telling(std::vector<SarifResult>& results) {
  std::map<std::pair<std::string_view, std::string_view>, size_t> repeats;
  std::vector<std::tuple<bool, Severity, size_t, size_t>> ranks;
  ranks.reserve(results.size());
  for (const SarifResult& result : results)
    ranks.emplace_back(!result.is_new.value_or(true), result.severity,
                       repeats[{result.path, result.rule}]++, ranks.size());
  std::vector order = ranks;
  std::ranges::nth_element(order, order.begin() + max_results);
  std::vector<SarifResult> kept;
  for (size_t i = 0; i < results.size(); ++i)
    if (ranks[i] < order[max_results])
      kept.push_back(std::move(results[i]));
  results = std::move(kept);
}

/// Returns the ids of the results' rules, in the order that each `ruleIndex` refers to.
std::vector<std::string_view> write_results(JsonWriter& json,
                                            const std::vector<SarifResult>& results,
                                            std::string_view stand_in, Output& output) {
  std::optional<Artifact> file;
  std::vector<std::string_view> rules;
  std::map<std::string_view, size_t> rule_indexes;
  std::map<uint64_t, unsigned> occurrences;
  json.objects("results", results, [&](const SarifResult& result) {
    const auto [rule, is_first] = rule_indexes.try_emplace(result.rule, rules.size());
    if (is_first)
      rules.push_back(result.rule);
    Artifact& artifact = file && file->path == result.path ? *file : file.emplace(result, stand_in);
    if (result.is_new.has_value())
      json.member("baselineState", *result.is_new ? "new" : "unchanged");
    json.member("level", name_of(result.severity));
    json.key("locations").array([&] {
      json.object([&] { write_location(json, result, artifact.uri); });
    });
    write_text_object(json, "message", result.message);
    json.key("partialFingerprints").object([&] {
      const std::string own = fingerprint_of(result, occurrences);
      // Standard input has no lines to go back to.
      const std::string github =
          artifact.contents ? artifact.line_hashes.of_line(std::max(result.line, 1U)) : "";
      json.member("irscan/v1", own)
          .member("primaryLocationLineHash", github.empty() ? own : github);
    });
    write_related_locations(json, result.notes, artifact.uri);
    json.member("ruleId", result.rule).member("ruleIndex", rule->second);
    json.send_if_long(output);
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

void write_sarif(std::vector<SarifResult> results, RuleDescriber describe_rule,
                 std::string_view stand_in, Output& output) {
  if (results.size() > max_results) {
    notice(fmt::format("the SARIF report holds {} of {}, which is the most that services accept",
                       with_commas(max_results), counted(results.size(), "result")));
    keep_most_telling(results);
  }

  JsonWriter json(JsonLayout::indented(1));
  const auto write_run = [&] {
    json.member("columnKind", "utf16CodeUnits");
    const std::vector<std::string_view> rules = write_results(json, results, stand_in, output);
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
