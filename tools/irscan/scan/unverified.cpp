#include "tools/irscan/scan/unverified.h"

#include "support/paths.h"
#include "support/terminal.h"
#include "support/text.h"
#include "tools/irscan/reports/json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <set>

namespace irscan {
namespace {

struct UnverifiedText {
  std::string_view id;
  std::string_view what;
  std::string_view advice;
};

/// In the order of `Unverified`.
constexpr auto unverified_texts = std::to_array<UnverifiedText>({
    {"machine-code", "machine code"},
    {"partial-dump", "a dump of less than a function"},
    {"dx-container", "a DXContainer"},
    {"metal-library", "a Metal library"},
    {"device-code", "embedded device code"},
    {"other-suffix", "IR under another suffix",
     "; to verify such a file, give it as a PATH, outside any archive"},
    {"amid-text", "IR amid other text"},
    {"too-large", "what exceeds --max-size or --max-memory"},
    {"damaged-archive", "the rest of a damaged archive"},
    {"ignored", "IR that git ignores", "; --no-ignore takes it"},
});
static_assert(unverified_texts.size() == size_t(Unverified::ignored) + 1);

using UnverifiedFile = std::pair<std::string_view, Unverified>;

std::vector<UnverifiedFile> unverified_files(const ScanResult& scan) {
  std::vector<UnverifiedFile> files;
  for (const ScannedFile& file : scan.files)
    for (const Unverified kind : file.record.unverified)
      files.emplace_back(file.path, kind);
  for (const std::string& path : scan.tree.ignored_modules)
    files.emplace_back(path, Unverified::ignored);
  return files;
}

/// These keys can hide a failure, and their file may lie far above the PATH.
std::string notes_on_settings(const Workspace& workspace) {
  std::set<std::string> notes;
  for (const Root& root : workspace.roots) {
    const Settings& settings = *root.settings;
    std::string keys;
    if (!settings.selection.include.empty())
      append_item(keys, ", ", "include");
    if (!settings.selection.exclude.empty())
      append_item(keys, ", ", "exclude");
    if (!settings.conventions.substitutions.empty())
      append_item(keys, ", ", "lit.substitutions");
    if (!keys.empty())
      notes.insert(fmt::format("  note:     {} sets {}; --no-config ignores it\n",
                               printable(relative_path(settings.path, workspace.current_folder)),
                               keys));
  }
  return fmt::to_string(fmt::join(notes, ""));
}

} // namespace

std::string notes_on_unverified(const ScanResult& scan) {
  constexpr size_t most_named = 3;
  std::array<uint64_t, unverified_texts.size()> counts{};
  std::array<std::string, unverified_texts.size()> names;
  for (const auto& [path, kind] : unverified_files(scan))
    if (const uint64_t count = ++counts.at(size_t(kind)); count <= most_named + 1)
      append_item(names[size_t(kind)], ", ", count <= most_named ? printable(path) : "…");
  std::string text = notes_on_settings(scan.workspace);
  for (size_t kind = 0; kind < counts.size(); ++kind)
    if (counts[kind] > 0)
      text +=
          fmt::format("  note:     {} is not verified, in {} ({}){}\n", unverified_texts[kind].what,
                      counted(counts[kind], "file"), names[kind], unverified_texts[kind].advice);
  return text;
}

void write_unverified(JsonWriter& json, const ScanResult& scan) {
  const std::vector<UnverifiedFile> rows = unverified_files(scan);
  if (rows.empty())
    return;
  write_rows(json.break_line(section_indent), "not_verified", rows, [&](const auto& row) {
    json.member("path", row.first).member("kind", unverified_texts.at(size_t(row.second)).id);
  });
}

} // namespace irscan
