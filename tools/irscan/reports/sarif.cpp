#include "tools/irscan/reports/sarif.h"

#include "support/hash.h"
#include "support/paths.h"
#include "support/terminal.h"
#include "support/version.h"
#include "tools/irscan/reports/json_text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>

#include <algorithm>
#include <filesystem>
#include <map>

namespace irscan {
namespace {

using llvm::json::Array;
using llvm::json::Object;

constexpr size_t max_results = 25'000;

/// Services look for it from the root of the repository, which is where a CI job runs.
std::string relative_uri(const SarifResult& result, std::string_view current_folder) {
  std::string_view path = result.path;
  if (path.starts_with('/'))
    path = is_within(path, current_folder) ? path_below(path, current_folder) : result.below_root;
  std::string uri;
  for (const char c : path) {
    if (llvm::isAlnum(c) || llvm::StringRef("/-._~").contains(c))
      uri += c;
    else
      uri += fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

/// Services refuse a result without a line, and count columns in UTF-16 units.
Object region_of(const SarifResult& result) {
  Object region{{"startLine", std::max(result.line, 1U)}};
  if (result.line == 0 || result.column == 0)
    return region;
  const std::string_view before = result.source_line.substr(0, result.column - 1);
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(as_utf8(before), units);
  region["startColumn"] = result.column - before.size() + units.size();
  return region;
}

Object text_object(std::string_view text) { return Object{{"text", as_utf8(text)}}; }

Object rule_object(std::string_view id, const RuleDescription& rule) {
  return Object{{"id", std::string(id)},
                {"shortDescription", text_object(rule.summary)},
                {"fullDescription", text_object(rule.description)},
                {"help", text_object(rule.help)}};
}

Object result_object(const SarifResult& result, std::string_view current_folder,
                     std::map<uint64_t, unsigned>& occurrences) {
  const uint64_t hash =
      hash_bytes(fmt::format("{}\n{}\n{}\n{}", result.below_root, result.rule, result.context,
                             std::string_view(llvm::StringRef(result.source_line).trim())));
  Object location{{"artifactLocation", Object{{"uri", relative_uri(result, current_folder)}}},
                  {"region", region_of(result)}};
  Object object{{"ruleId", std::string(result.rule)},
                {"level", std::string(name_of(result.severity))},
                {"message", text_object(result.message)},
                {"locations", Array{Object{{"physicalLocation", std::move(location)}}}},
                {"partialFingerprints",
                 Object{{"irscan/v1", fmt::format("{:016x}:{}", hash, ++occurrences[hash])}}}};
  if (result.is_new.has_value())
    object["baselineState"] = *result.is_new ? "new" : "unchanged";
  return object;
}

} // namespace

void write_sarif(std::vector<SarifResult> results,
                 RuleDescription (*describe_rule)(std::string_view id), Output& output) {
  if (results.size() > max_results) {
    notice(fmt::format("the SARIF report holds {} of {}, which is the most that services accept",
                       with_commas(max_results), counted(results.size(), "result")));
    std::ranges::stable_sort(results, {}, [](const SarifResult& result) {
      return std::pair(!result.is_new.value_or(true), result.severity);
    });
    results.resize(max_results);
  }

  const std::string current_folder = std::filesystem::current_path();
  std::map<std::string_view, size_t> rule_indexes;
  std::map<uint64_t, unsigned> occurrences;
  Array rules;
  Array objects;
  for (const SarifResult& result : results) {
    const auto [known, is_first] = rule_indexes.try_emplace(result.rule, rules.size());
    if (is_first)
      rules.push_back(rule_object(result.rule, describe_rule(result.rule)));
    Object object = result_object(result, current_folder, occurrences);
    object["ruleIndex"] = known->second;
    objects.push_back(std::move(object));
  }

  Object driver{{"name", "irscan"},
                {"version", std::string(irscan_version())},
                {"properties", Object{{"llvm", std::string(llvm_version())}}},
                {"rules", std::move(rules)}};
  Array runs;
  runs.push_back(Object{{"tool", Object{{"driver", std::move(driver)}}},
                        {"columnKind", "utf16CodeUnits"},
                        {"results", std::move(objects)}});
  Object log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  log["runs"] = std::move(runs);
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::json::OStream(stream, /*IndentSize=*/1).value(std::move(log));
  output.write(text += '\n');
}

} // namespace irscan
