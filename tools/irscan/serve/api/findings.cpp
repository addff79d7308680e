// The routes that tell what the scan found.
#include "tools/irscan/serve/api/call.h"

#include "engine/jobs.h"
#include "rules/verifier/rule_id.h"
#include "support/paths.h"
#include "support/version.h"
#include "tools/irscan/serve/scan_outline.h"

#include <map>
#include <set>

namespace irscan {
namespace {

/// Counts modules by their verdict or status, and the files that have such modules.
template <class Kind, size_t KindCount>
void write_kinds(JsonWriter& json, std::span<const ScannedFile> files, Kind ModuleResult::* kind,
                 const std::array<std::string_view, KindCount>& names,
                 std::string_view modules_member, std::string_view files_member) {
  std::array<uint64_t, KindCount> modules{};
  std::array<uint64_t, KindCount> files_with{};
  for (const ScannedFile& file : files) {
    std::array<bool, KindCount> seen{};
    for (const ModuleResult& module : file.record.modules) {
      ++modules[size_t(module.*kind)];
      files_with[size_t(module.*kind)] += !std::exchange(seen[size_t(module.*kind)], true);
    }
  }
  const auto write = [&](std::string_view member, const auto& counts) {
    json.key(member).object([&] {
      for (size_t i = 0; i < KindCount; ++i)
        if (counts[i] > 0)
          json.member(names[i], counts[i]);
    });
  };
  write(modules_member, modules);
  write(files_member, files_with);
}

/// Writes how much `files` hold, and how their modules fared.
void write_summary(JsonWriter& json, std::span<const ScannedFile> files) {
  uint64_t bytes = 0;
  for (const ScannedFile& file : files)
    bytes += file.size;
  json.member("files", files.size()).member("bytes", bytes);
  write_kinds(json, files, &ModuleResult::verdict, verdict_names, "verdicts", "verdict_files");
  write_kinds(json, files, &ModuleResult::status, status_names, "statuses", "status_files");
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

/// Why a module is unexpected: the rule of its first error. If it has no error, as when a test
/// expects a valid module to be rejected, its verdict.
struct Cause {
  std::string_view field;
  std::string_view name;

  auto operator<=>(const Cause&) const = default;
};

std::set<Cause> causes_of(const ScannedFile& file) {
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
  return causes;
}

std::vector<std::pair<Cause, uint64_t>> causes_of_unexpected(std::span<const ScannedFile> files) {
  std::map<Cause, uint64_t> counts;
  for (const ScannedFile& file : files)
    for (const Cause& cause : causes_of(file))
      ++counts[cause];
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

Reply overview_route(const Call& call) {
  const std::span<const ScannedFile> files = call.snapshot.scan()->files;
  const std::string_view top =
      files.empty() ? "" : common_folder(files.front().path, files.back().path);
  std::vector<Entry> folders = entries_of(call.snapshot, top, files);
  std::erase_if(folders, std::not_fn(&Entry::is_folder));
  const ScanOutline& outline = outline_of(call.snapshot);
  return json_reply([&](JsonWriter& json) {
    json.member("llvm", llvm_version());
    json.values("notices", outline.caveats);
    write_path(json, top);
    write_summary(json, files);
    json.objects("causes", causes_of_unexpected(files), [&](const auto& counted) {
      json.member("field", counted.first.field).member("name", counted.first.name);
      json.member("files", counted.second);
    });
    json.objects("groups", outline.groups, [&](const ScanOutline::Group& group) {
      json.member("name", group.title).member("modules", group.modules);
      json.member("files", group.paths.size());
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
