#include "tools/irscan/reports/baseline.h"

#include "support/error.h"
#include "support/lines.h"
#include "tools/irscan/reports/json.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/MemoryBuffer.h>
#include <simdjson.h>

#include <map>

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

OldModule read_result(element entry) {
  OldModule module{.status = entry["status"],
                   .llvm = text_or_empty(entry, "llvm"),
                   .which = text_or_empty(entry, "which")};
  for (const element diagnostic : array(entry["diagnostics"]))
    if (text_or_empty(diagnostic, "severity") == "error") {
      module.is_from_passes |= !text_or_empty(diagnostic, "command").empty();
      module.errors.push_back({diagnostic["rule"], text_or_empty(diagnostic, "function"),
                               text_or_empty(diagnostic, "detail")});
    }
  return module;
}

OldModule read_module(element entry) {
  OldModule module = read_result(entry);
  module.path = entry["path"];
  module.part = text_or_empty(entry, "part");
  module.variant = text_or_empty(entry, "variant");
  if (array others; entry["others"].get(others) == simdjson::SUCCESS)
    for (const element other : others)
      module.others.push_back(read_result(other));
  return module;
}

OldFinding read_finding(element entry) {
  return {entry["path"],
          entry["rule"],
          entry["message"],
          number_or_zero(entry, "line"),
          number_or_zero(entry, "column"),
          text_or_empty(entry, "line_hash")};
}

/// The result points into `parser`. The file may be a pipe, as in `--baseline <(git show ...)`.
element parse_file(const std::string& path, simdjson::dom::parser& parser) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    throw Error(file.getError().message());
  std::string_view text = (*file)->getBuffer();
  text.remove_prefix(byte_order_mark_size(text));
  element document;
  if (const simdjson::error_code error = parser.parse(text.data(), text.size()).get(document))
    throw Error(fmt::format("it is not JSON ({})", simdjson::error_message(error)));
  return document;
}

/// The array `key`. Throws if there is none, or if the report's schema is too new.
array entries_of(element document, std::string_view key, std::string_view command) {
  // Google Benchmark's format keeps the program's name in its context.
  element about = document;
  if (document["context"].is_object())
    about = document["context"];
  const std::string_view writer = text_or_empty(about, "irscan");
  if (const uint32_t schema = number_or_zero(document, "schema");
      schema > report_schema && !writer.empty())
    throw Error(fmt::format("irscan {} wrote it with schema {}, and this irscan reads up to schema "
                            "{}; use the newer irscan, or make the baseline again",
                            writer, schema, report_schema));
  array entries;
  if (document[key].get(entries) != simdjson::SUCCESS)
    throw Error(fmt::format("it is not a report of 'irscan {} --report=json'", command));
  return entries;
}

Error unusable(const std::string& path, const std::exception& cause) {
  return Error(fmt::format("cannot use {} as a baseline: {}", path, cause.what()));
}

} // namespace

OldReport read_old_report(const std::string& path, OldReport::Kind kind) try {
  const auto parser = std::make_shared<simdjson::dom::parser>();
  const element document = parse_file(path, *parser);
  OldReport report{.llvm = text_or_empty(document, "llvm"), .storage = parser};
  if (kind == OldReport::Kind::scan)
    for (const element entry : entries_of(document, "modules", "scan"))
      report.modules.push_back(read_module(entry));
  else
    for (const element entry : entries_of(document, "findings", "lint"))
      report.findings.push_back(read_finding(entry));
  if (array rules; document["known_rules"].get(rules) == simdjson::SUCCESS) {
    report.known_rules.emplace();
    for (const std::string_view rule : rules)
      report.known_rules->push_back(rule);
  }
  if (element passes; document["summary"]["passes"].get(passes) == simdjson::SUCCESS)
    report.pipeline = text_or_empty(passes, "pipeline");
  const std::string_view which = text_or_empty(document, "which");
  for (OldModule& module : report.modules)
    std::tie(module.llvm, module.which) =
        std::pair(report.llvm, which.empty() ? builtin_name : which);
  for (const std::string_view root : array(document["roots"]))
    report.roots.push_back(root);
  return report;
} catch (const std::exception& cause) {
  throw unusable(path, cause);
}

std::vector<Series> read_old_benchmarks(const std::string& path) try {
  simdjson::dom::parser parser;
  std::map<std::string_view, Series> by_name;
  for (const element run : entries_of(parse_file(path, parser), "benchmarks", "bench")) {
    if (text_or_empty(run, "run_type") == "aggregate" ||
        !text_or_empty(run, "error_message").empty())
      continue;
    const std::string_view name = text_or_empty(run, "name");
    double nanoseconds = 0;
    double yardstick = 0;
    if (run["real_time"].get(nanoseconds) != simdjson::SUCCESS ||
        run["yardstick"].get(yardstick) != simdjson::SUCCESS || yardstick <= 0 ||
        text_or_empty(run, "time_unit") != "ns")
      throw Error(fmt::format("'{}' lacks a real_time in ns or a yardstick", name));
    Series& series = by_name[name];
    series.name = name;
    series.label = text_or_empty(run, "label");
    series.nanoseconds.push_back(nanoseconds);
    series.yardsticks.push_back(yardstick);
  }
  const auto all = llvm::make_second_range(by_name);
  return {all.begin(), all.end()};
} catch (const std::exception& cause) {
  throw unusable(path, cause);
}

std::vector<std::optional<size_t>> pair_up(const std::vector<Identity>& now,
                                           const std::vector<Identity>& before) {
  const auto key = [](const Identity& entry) { return entry.path + '\0' + entry.within_file; };
  // Filled backwards, so that popping gives equal entries in their order.
  llvm::StringMap<llvm::SmallVector<size_t, 1>> waiting;
  for (size_t i = before.size(); i-- > 0;)
    waiting[key(before[i])].push_back(i);
  std::vector<std::optional<size_t>> partners(now.size());
  for (size_t i = 0; i < now.size(); ++i)
    if (const auto found = waiting.find(key(now[i]));
        found != waiting.end() && !found->second.empty())
      partners[i] = found->second.pop_back_val();
  return partners;
}

} // namespace irscan
