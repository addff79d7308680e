#include "scanner/scan/refresh.h"

#include "scanner/inputs/find_modules.h"
#include "scanner/inputs/intrinsic_names.h"
#include "support/hash.h"
#include "support/paths.h"
#include "support/version.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <sys/stat.h>
#include <unordered_set>

namespace irscan {
namespace {

/// Whether a scan with `outer` takes all that one of a folder within, with `inner`, does. Globs
/// start from their own root, so this is known only in the plain case.
bool takes_all_of(const FileSelection& outer, const FileSelection& inner) {
  return outer == FileSelection{.no_ignore = outer.no_ignore} &&
         (outer.no_ignore || !inner.no_ignore);
}

/// Decides which roots the index records after a scan. Each costs every later command a little, so
/// one that another root covers is left out. Lying within it is not enough, as git may ignore it.
class RootChooser {
public:
  /// `met` tells which of the old index's files the scan has met.
  RootChooser(const ScanResult& scan, const RootsByPath& scanned, const std::vector<bool>& met)
      : scan_(scan), old_(scan.workspace.index.get()), scanned_(scanned), met_(met) {}

  std::vector<IndexRoot> choose() {
    std::vector<IndexRoot> roots;
    // A root that is gone has been reported, and is now forgotten.
    for (const Root& root : scan_.workspace.roots)
      if (!is_part_of_recorded(root) && is_lasting(root) && !is_gone(root.path))
        roots.push_back({root.path, root.selection, root.shown == root.path});
    for (const IndexRoot& root : scan_.workspace.recorded_roots)
      if (!scanned_.has(root.path) && !is_taken_over(root))
        roots.push_back(root);
    std::ranges::stable_sort(roots, {}, &IndexRoot::path);
    roots.erase(std::ranges::unique(roots, {}, &IndexRoot::path).begin(), roots.end());
    return roots;
  }

private:
  /// `irscan t/a.ll` after `irscan t` only refreshes that part of "t".
  bool is_part_of_recorded(const Root& root) const {
    const std::vector<IndexRoot>& recorded = scan_.workspace.recorded_roots;
    const auto is_covering = [&](std::string_view path) {
      const IndexRoot* outer = find_root(recorded, path);
      return outer != nullptr && takes_all_of(outer->selection, root.selection);
    };
    return old_ != nullptr && find_root(recorded, root.path) == nullptr &&
           find_upward(root.path, is_covering) &&
           (old_->find_folder(root.path) != no_entry || old_->find_file(root.path) != no_entry);
  }

  /// `irscan t` after `irscan t/*.ll` leaves only "t".
  bool is_taken_over(const IndexRoot& root) {
    const Root* outer = scanned_.over(root.path);
    // Each shard meets other files, but all must record the same roots.
    if (old_ == nullptr || outer == nullptr || outer->selection.shard_count > 1)
      return false;
    if (const uint32_t file = old_->find_file(root.path); file != no_entry && met_[file])
      return !is_read_otherwise_when_named(root.path, old_->file(file).kind);
    if (!takes_all_of(outer->selection, root.selection) || !has_entered(root.path))
      return is_gone(root.path);
    // A walk enters an ignored folder for the files in it that git tracks, and takes only those.
    const auto [first, end] = old_->files_within(root.path);
    return std::ranges::all_of(std::views::iota(first, end), [&](uint32_t file) {
      return met_[file] || is_gone(std::string(old_->path(file)));
    });
  }

  bool has_entered(std::string_view folder) {
    if (entered_.empty())
      for (const Index::Folder& entered : scan_.tree.folders)
        entered_.insert(entered.path);
    return entered_.contains(folder);
  }

  const ScanResult& scan_;
  const Index* old_;
  const RootsByPath& scanned_;
  const std::vector<bool>& met_;
  std::unordered_set<std::string_view> entered_; ///< filled on first use
};

/// Whether an old entry outlives a scan that did not meet it. One beneath a scanned root may have
/// been left out by that root's globs alone.
bool survives(std::string_view path, const RootsByPath& scanned,
              const std::vector<IndexRoot>& roots) {
  const auto is_other_root = [&](std::string_view above) {
    return !scanned.has(above) && find_root(roots, above) != nullptr;
  };
  return find_upward(path, is_other_root) &&
         (scanned.over(path) == nullptr || !is_gone(std::string(path)));
}

ScanNotes notes_on(const ScanOptions& options, const ScanResult& scan,
                   std::span<const FileState> states) {
  ScanNotes notes{.program = name_of_this_program(),
                  .fingerprint = RecordKeeper(options, first_llvm()).fingerprint(),
                  .verify = options.verify,
                  .no_verify = options.no_verify,
                  .skipped = scan.tree.skipped};
  for (const Llvm* llvm : scan.llvms)
    notes.llvms.push_back(*llvm);
  for (const Root& root : scan.workspace.roots)
    if (root.shown == root.path)
      notes.absolute_roots.push_back(root.path);
  for (size_t file = 0; file < states.size(); ++file)
    if (!states[file].error.empty())
      notes.skipped.push_back({scan.files[file].path, "unreadable: " + states[file].error, true});
  for (SkippedFile& skipped : notes.skipped)
    skipped.path = absolute_path(skipped.path, scan.workspace.current_folder);
  for (const std::string& path : scan.tree.ignored_modules)
    notes.ignored_modules.push_back(absolute_path(path, scan.workspace.current_folder));
  return notes;
}

} // namespace

Printers printers_of(const IndexContents& contents) {
  Printers printers;
  for (const IndexContents::File& file : contents.files) {
    if (!needs_printing(file.entry.kind))
      continue;
    std::vector<uint32_t> common;
    for (const StoredFile::Printed& printed : decode<StoredFile>(file.record).printed)
      if (!printers || std::ranges::count(*printers, printed.llvm) > 0)
        common.push_back(printed.llvm);
    printers = std::move(common);
  }
  return printers;
}

bool is_lasting(const Root& root) {
  struct stat status{};
  const bool is_special =
      stat(root.path.c_str(), &status) == 0 && !S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode);
  return !is_special && root.path != standard_input_path && root.path != "/dev/stdin" &&
         !is_within(root.path, "/dev/fd") && !is_within(root.path, "/proc/self");
}

std::string name_of_this_program() {
  return fmt::format("irscan {} (build {:08x})", irscan_version(),
                     static_cast<uint32_t>(hash_bytes(builtin_llvm().identity)));
}

void refresh_index(IndexWriter& writer, const ScanOptions& options, const ScanResult& scan,
                   std::span<const FileState> states, std::vector<SegmentFile> new_segments) {
  const Index* old = scan.workspace.index.get();
  IndexContents contents{.folders = scan.tree.folders};
  if (old != nullptr)
    contents.add_segments_of(*old);
  for (SegmentFile& file : new_segments)
    contents.segments.push_back({std::move(file)});

  bool changed = old == nullptr || scan.tree.listings_changed;
  std::vector<bool> met(old != nullptr ? old->file_count() : 0);
  contents.files.reserve(states.size());
  for (size_t file = 0; file < states.size(); ++file) {
    const TreeFile& found = scan.tree.files[file];
    const FileState& state = states[file];
    if (found.entry != no_entry)
      met[found.entry] = true;
    if (!state.error.empty() || found.path == standard_input_path) {
      changed |= found.entry != no_entry;
      continue;
    }
    changed |= state.is_new || !found.unchanged;
    contents.files.push_back(
        {found.path, state.entry, state.is_new ? state.new_record : old->record(found.entry)});
  }

  const RootsByPath scanned(scan.workspace.roots);
  contents.roots = RootChooser(scan, scanned, met).choose();
  changed = changed || old->roots() != contents.roots;
  for (uint32_t file = 0; file < met.size(); ++file) {
    if (met[file])
      continue;
    if (survives(old->path(file), scanned, contents.roots))
      contents.files.push_back({old->path(file), old->file(file), old->record(file)});
    else
      changed = true;
  }
  ScanNotes notes = notes_on(options, scan, states);
  notes.printers = printers_of(contents);
  contents.notes = encode(notes);
  if (!changed && old->notes() == contents.notes) {
    writer.keep_roots(contents.roots);
    return;
  }
  for (uint32_t folder = 0; old != nullptr && folder < old->folder_count(); ++folder)
    if (survives(old->folder(folder).path, scanned, contents.roots))
      contents.folders.push_back(old->folder(folder));
  contents.intrinsics = intrinsics_to_store(options.limits, old);
  writer.commit(std::move(contents));
}

} // namespace irscan
