// The routes that tell what the scan found.
#include "tools/irscan/serve/api/call.h"

#include "engine/jobs.h"
#include "rules/verifier/rule_id.h"
#include "scanner/rules/coverage.h"
#include "support/paths.h"
#include "support/version.h"

#include <map>
#include <set>

namespace irscan {
namespace {

/// Writes how much `files` hold, and how their modules fared.
void write_summary(JsonWriter& json, std::span<const ScannedFile> files) {
  uint64_t bytes = 0;
  std::array<uint64_t, verdict_names.size()> verdicts{};
  std::array<uint64_t, status_names.size()> statuses{};
  for (const ScannedFile& file : files) {
    bytes += file.size;
    for (const ModuleResult& module : file.record.modules) {
      ++verdicts[size_t(module.verdict)];
      ++statuses[size_t(module.status)];
    }
  }
  const auto write_counts = [&](std::string_view name, const auto& names, const auto& counts) {
    json.key(name).object([&] {
      for (size_t i = 0; i < names.size(); ++i)
        if (counts[i] > 0)
          json.member(names[i], counts[i]);
    });
  };
  json.member("files", files.size()).member("bytes", bytes);
  write_counts("verdicts", verdict_names, verdicts);
  write_counts("statuses", status_names, statuses);
}

/// A file or a folder.
struct Entry {
  std::string_view path;
  std::span<const ScannedFile> files;

  bool is_folder() const { return path.size() < files.front().path.size(); }
};

/// Folders first. `files` are those beneath `folder`.
std::vector<Entry> entries_of(const Snapshot& snapshot, std::string_view folder,
                              std::span<const ScannedFile> files) {
  std::vector<Entry> entries;
  for (; !files.empty(); files = files.subspan(entries.back().files.size())) {
    const std::string_view path = files.front().path;
    const size_t slash = path.find('/', folder.size() + 1);
    const std::string_view name = path.substr(0, slash);
    entries.push_back({name, slash == path.npos ? files.first(1) : snapshot.files_in(name)});
  }
  std::ranges::stable_partition(entries, &Entry::is_folder);
  return entries;
}

void write_entry(JsonWriter& json, const Entry& entry) {
  write_path(json, entry.path);
  write_summary(json.member("folder", entry.is_folder()), entry.files);
}

/// The deepest folder that holds every file.
std::string_view top_folder(std::span<const ScannedFile> files) {
  std::string_view folder = files.empty() ? "" : folder_of(files.front().path);
  while (!folder.empty() && !is_within(files.back().path, folder))
    folder = folder_of(folder);
  return folder;
}

/// Why a module is unexpected: the rule of its first error. If it has no error, as when a test
/// expects a valid module to be rejected, its verdict.
struct Cause {
  std::string_view field;
  std::string_view name;

  auto operator<=>(const Cause&) const = default;
};

std::vector<std::pair<Cause, uint64_t>> causes_of_unexpected(std::span<const ScannedFile> files) {
  std::map<Cause, uint64_t> counts;
  for (const ScannedFile& file : files) {
    std::set<Cause> causes;
    for (const ModuleResult& module : file.record.modules) {
      if (module.status != Status::unexpected)
        continue;
      const auto first =
          std::ranges::find(module.diagnostics, Severity::error, &Diagnostic::severity);
      const bool has_rule = first != module.diagnostics.end() && !first->rule.empty();
      causes.insert(has_rule ? Cause{"rule", first->rule}
                             : Cause{"verdict", name_of(module.verdict)});
    }
    for (const Cause& cause : causes)
      ++counts[cause];
  }
  std::vector<std::pair<Cause, uint64_t>> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, std::greater(), &std::pair<Cause, uint64_t>::second);
  return sorted;
}

/// Nothing when the parameter is absent.
template <class Kind>
std::optional<Kind> wanted(const Address& address, std::string_view name,
                           std::span<const std::string_view> names) {
  if (address.text(name).empty())
    return std::nullopt;
  return Kind(address.choice(name, names));
}

void write_coverage(JsonWriter& json, const SiteCounts& counts) {
  json.member("total", counts.total).member("covered", counts.covered);
}

} // namespace

Reply files_route(const Call& call) {
  const Window window = Window::of(call.address, 1000);
  const std::string_view folder = without_slashes(call.address.text("path"));
  const std::vector<Entry> entries = entries_of(call.snapshot, folder, call.files_at_path());
  return json_reply([&](JsonWriter& json) {
    json.objects("entries", window.cut(json, entries),
                 [&](const Entry& entry) { write_entry(json, entry); });
  });
}

Reply diagnostics_route(const Call& call) {
  struct Found {
    const ScannedFile* file;
    const ModuleResult* module;
    const Diagnostic* diagnostic;
  };
  const Window window = Window::of(call.address, 100);
  const auto verdict = wanted<Verdict>(call.address, "verdict", verdict_names);
  const auto status = wanted<Status>(call.address, "status", status_names);
  const std::string_view rule = call.address.text("rule");
  std::vector<Found> all;
  for (const ScannedFile& file : call.files_at_path())
    for (const ModuleResult& module : file.record.modules)
      if (verdict.value_or(module.verdict) == module.verdict &&
          status.value_or(module.status) == module.status)
        for (const Diagnostic& diagnostic : module.diagnostics)
          if (rule.empty() || names_rule(rule, diagnostic.rule))
            all.push_back({&file, &module, &diagnostic});
  return json_reply([&](JsonWriter& json) {
    json.objects("diagnostics", window.cut(json, all), [&](const Found& found) {
      write_path(json, found.file->path);
      write_module(json, *found.module);
      write_diagnostic(json, *found.diagnostic);
    });
  });
}

Reply rules_route(const Call& call) {
  const Window window = Window::of(call.address, 1000);
  const Catalogue& catalogue = call.snapshot.catalogue.get(
      [&] { return catalogue_of(*call.snapshot.scan(), call.verifier_source); });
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
      json.key("sites").object([&] { write_coverage(json, catalogue.counts); });
    json.objects("families", catalogue.families, [&](const FamilyCoverage& family) {
      std::set<std::string_view> rules;
      for (const CatalogueRule& rule : catalogue.rules)
        for (const uint32_t site : rule.sites)
          if (catalogue.sites[site].family == family.family)
            rules.insert(rule.id);
      write_coverage(json.member("name", name_of(family.family)), family);
      json.values("rules", rules);
    });
  });
}

Reply overview_route(const Call& call) {
  const std::span<const ScannedFile> files = call.snapshot.scan()->files;
  const std::string_view top = top_folder(files);
  std::vector<Entry> folders = entries_of(call.snapshot, top, files);
  std::erase_if(folders, std::not_fn(&Entry::is_folder));
  return json_reply([&](JsonWriter& json) {
    json.member("llvm", llvm_version());
    write_path(json, top);
    write_summary(json, files);
    json.objects("causes", causes_of_unexpected(files), [&](const auto& counted) {
      json.member("field", counted.first.field).member("name", counted.first.name);
      json.member("files", counted.second);
    });
    json.objects("folders", folders, [&](const Entry& entry) { write_entry(json, entry); });
  });
}

Reply health_route(const Call& call) {
  return json_reply([&](JsonWriter& json) {
    json.member("status", "ok").member("irscan", irscan_version()).member("llvm", llvm_version());
    json.member("files", call.snapshot.scan()->files.size());
    json.member("generation", call.snapshot.generation()).member("scanning", call.is_scanning);
  });
}

} // namespace irscan
