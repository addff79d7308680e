#include "tools/reports/baseline.h"

#include "support/error.h"
#include "support/file_contents.h"
#include "support/paths.h"

#include <fmt/core.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>
#include <simdjson.h>

#include <algorithm>

namespace irscan {
namespace {

using simdjson::dom::array;
using simdjson::dom::element;

std::string_view text_or_empty(element object, std::string_view key) {
  std::string_view text;
  return object[key].get(text) == simdjson::SUCCESS ? text : std::string_view();
}

uint32_t number_or_zero(element object, std::string_view key) {
  uint64_t number = 0;
  return object[key].get(number) == simdjson::SUCCESS ? number : 0;
}

OldModule read_module(element entry) {
  OldModule module{.path = entry["path"],
                   .part = text_or_empty(entry, "part"),
                   .variant = text_or_empty(entry, "variant"),
                   .status = entry["status"]};
  for (const element diagnostic : array(entry["diagnostics"]))
    if (text_or_empty(diagnostic, "severity") == "error")
      module.rules.push_back(diagnostic["rule"]);
  if (!module.rules.empty())
    module.first_rule = module.rules.front();
  module.rules = sorted_set(std::move(module.rules));
  return module;
}

OldFinding read_finding(element entry) {
  return {entry["path"], entry["rule"], entry["message"], number_or_zero(entry, "line"),
          number_or_zero(entry, "column")};
}

OldReport parse_report(std::string_view text, OldReport::Kind kind) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw Error("it is UTF-16, not UTF-8");
  if (text.starts_with("\xEF\xBB\xBF"))
    text.remove_prefix(3);
  const auto parser = std::make_shared<simdjson::dom::parser>();
  const element document = parser->parse(text.data(), text.size());
  if (text_or_empty(document, "irscan").empty())
    throw Error("it was not written by irscan --report=json");
  if (const uint32_t schema = number_or_zero(document, "schema"); schema != 1)
    throw Error(fmt::format("its schema is {}, and this irscan reads 1", schema));

  const bool is_scan = kind == OldReport::Kind::scan;
  array entries;
  if (document[is_scan ? "modules" : "findings"].get(entries) != simdjson::SUCCESS)
    throw Error(fmt::format("it is not the report of irscan {}", is_scan ? "scan" : "lint"));
  OldReport report{.llvm = text_or_empty(document, "llvm"), .storage = parser};
  for (const std::string_view root : array(document["roots"]))
    report.roots.push_back(root);
  for (const element entry : entries) {
    if (is_scan)
      report.modules.push_back(read_module(entry));
    else
      report.findings.push_back(read_finding(entry));
  }
  return report;
}

} // namespace

std::string_view OldReport::below_root(std::string_view path) const {
  std::string_view below = path; // as it is for the root "."
  for (const std::string_view root : roots) {
    if (root == path)
      return file_name(path);
    if (is_within(path, root) && path_below(path, root).size() < below.size())
      below = path_below(path, root);
  }
  return below;
}

OldReport read_old_report(const std::string& path, OldReport::Kind kind) {
  try {
    const FileContents contents(path);
    if (!contents)
      throw Error(contents.error());
    return parse_report(contents.bytes(), kind);
  } catch (const std::exception& error) {
    throw Error(fmt::format("cannot use {} as a baseline: {}", path, error.what()));
  }
}

std::vector<std::optional<size_t>> pair_up(const std::vector<Identity>& now,
                                           const std::vector<Identity>& before) {
  std::vector<std::optional<size_t>> partners(now.size());
  std::vector<bool> is_taken(before.size());
  const auto pair_by = [&](auto place_of) {
    llvm::StringMap<llvm::SmallVector<size_t, 1>> waiting;
    for (size_t i = before.size(); i-- > 0;)
      if (!is_taken[i])
        waiting[place_of(before[i]) + '\0' + before[i].within_file].push_back(i);
    for (size_t i = 0; i < now.size(); ++i) {
      if (partners[i])
        continue;
      const auto found = waiting.find(place_of(now[i]) + '\0' + now[i].within_file);
      if (found == waiting.end() || found->second.empty())
        continue;
      partners[i] = found->second.pop_back_val();
      is_taken[*partners[i]] = true;
    }
  };
  // Two roots may hold the same path below them; those that did not move go first.
  pair_by([](const Identity& entry) { return entry.path + '\0' + entry.below_root; });
  pair_by([](const Identity& entry) { return entry.below_root; });
  pair_by([](const Identity& entry) { return entry.path; });
  return partners;
}

std::vector<std::string_view> sorted_set(std::vector<std::string_view> words) {
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  return words;
}

} // namespace irscan
