#include "tools/irscan/serve/snapshot.h"

#include "support/paths.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <sys/stat.h>

namespace irscan {
namespace {

std::optional<std::string> real_path(std::string_view path) {
  std::array<char, PATH_MAX> resolved;
  if (realpath(std::string(path).c_str(), resolved.data()) == nullptr)
    return std::nullopt;
  return resolved.data();
}

bool is_link(std::string_view path) {
  struct stat status{};
  return lstat(std::string(path).c_str(), &status) == 0 && S_ISLNK(status.st_mode);
}

} // namespace

Snapshot::Snapshot(ScanResult scanned, const ScanOptions& options, uint64_t generation)
    : options_(options), generation_(generation) {
  for (const Root& root : scanned.workspace.roots)
    if (auto path = real_path(root.path))
      real_roots_.insert(std::move(*path));
  drop_linked_out_files(scanned);
  try {
    adopt_new_index(scanned, options.workspace);
  } catch (const DamagedData& damage) {
    scanned.workspace.drop_index(damage.what());
  }
  scan_ = std::make_shared<const ScanResult>(std::move(scanned));
}

/// A link such as "test/x.ll -> ../../private.txt" must not make its target public. Resolving a
/// path is slow, so it is done once for each folder, and for a file only if it is a link or its
/// folder leads outside the roots.
void Snapshot::drop_linked_out_files(ScanResult& scanned) {
  std::string_view folder;
  bool folder_is_inside = false;
  size_t kept = 0;
  for (size_t number = 0; number < scanned.files.size(); ++number) {
    ScannedFile& file = scanned.files[number];
    if (folder_of(file.absolute) != folder) {
      folder = folder_of(file.absolute);
      folder_is_inside = resolve(folder).has_value();
    }
    if ((!folder_is_inside || is_link(file.absolute)) && !resolve(file.absolute)) {
      linked_out_.push_back(std::move(file.path));
    } else if (kept++ != number) {
      scanned.files[kept - 1] = std::move(file);
      scanned.tree.files[kept - 1] = scanned.tree.files[number];
    }
  }
  scanned.files.resize(kept);
  scanned.tree.files.resize(kept);
}

/// A scan's result refers to the index as it was before the scan. This opens the one that the scan
/// wrote, and renumbers the files. If it holds every file as the scan read it, searches need not
/// walk the tree.
void Snapshot::adopt_new_index(ScanResult& scanned, const WorkspaceOptions& options) {
  scanned.workspace = open_workspace(options);
  const Index* index = scanned.workspace.index.get();
  if (index == nullptr)
    return;
  is_served_.resize(index->file_count());
  bool is_current = true;
  uint32_t previous_entry = no_entry;
  for (size_t number = 0; number < scanned.files.size(); ++number) {
    TreeFile& file = scanned.tree.files[number];
    look_up_in_index(file, *index, previous_entry);
    const FileEntry* entry = file.entry != no_entry ? &index->file(file.entry) : nullptr;
    if (entry != nullptr) {
      is_served_[file.entry] = true;
      previous_entry = file.entry;
    }
    // Hashes are compared, not stamps: a file may be edited between the walk and the reading.
    const ScannedFile& read = scanned.files[number];
    is_current &= (entry != nullptr && entry->hash == read.hash) || read.kind == FileKind::binary;
  }
  index_is_current_ = is_current;
}

const ScannedFile* Snapshot::find(std::string_view path) const {
  const auto file = std::ranges::lower_bound(scan_->files, path, std::less(), &ScannedFile::path);
  return file != scan_->files.end() && file->path == path ? &*file : nullptr;
}

std::span<const ScannedFile> Snapshot::files_in(std::string_view folder) const {
  if (folder.empty())
    return scan_->files;
  const auto from = [&](char last) {
    return std::ranges::lower_bound(scan_->files, std::string(folder) + last, {},
                                    &ScannedFile::path);
  };
  // The files are sorted, and "a0" is the first text past all that start with "a/".
  return {from('/'), from('/' + 1)};
}

std::optional<std::string> Snapshot::resolve(std::string_view absolute) const {
  std::optional<std::string> path = real_path(absolute);
  const auto is_root = [&](std::string_view above) { return real_roots_.contains(above); };
  return path && find_upward(*path, is_root) ? path : std::nullopt;
}

SearchOptions Snapshot::search_options(const Query& query) const {
  SearchOptions options{.cached = index_is_current_, .limits = limits()};
  if (needs_findings(query))
    options.findings = scan_;
  options.admits = [this](const Candidate& candidate) {
    return candidate.entry < is_served_.size() ? is_served_[candidate.entry]
                                               : find(candidate.path) != nullptr;
  };
  return options;
}

} // namespace irscan
