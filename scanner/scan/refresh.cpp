#include "scanner/scan/refresh.h"

#include "scanner/inputs/intrinsic_names.h"
#include "support/hash.h"
#include "support/paths.h"
#include "support/version.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <sys/stat.h>
#include <unistd.h>
#include <unordered_set>

namespace irscan {
namespace {

bool is_gone(const std::string& path) {
  return access(path.c_str(), F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

/// Whether scanning `outer` finds every file that scanning `inner` does. Globs start from their
/// own root, and a root may be one that git ignores, so this is known only in the plain case.
bool covers(const IndexRoot& outer, const IndexRoot& inner, const ScanResult& scan) {
  if (outer.path == inner.path || !is_within(inner.path, outer.path) ||
      outer.selection != FileSelection{.no_ignore = inner.selection.no_ignore})
    return false;
  const Index* index = scan.workspace.index.get();
  return index != nullptr &&
         (index->find_folder(inner.path) != no_entry || index->find_file(inner.path) != no_entry);
}

std::vector<IndexRoot> next_roots(const ScanResult& scan) {
  std::vector<IndexRoot> roots;
  for (const Root& root : scan.workspace.roots)
    if (is_lasting(root))
      roots.push_back({root.path, root.selection});
  const std::vector<IndexRoot>& recorded = scan.workspace.recorded_roots;
  // A scan of a part of a recorded root only refreshes that part.
  std::erase_if(roots, [&](const IndexRoot& root) {
    return std::ranges::none_of(recorded, [&](const auto& old) { return old.path == root.path; }) &&
           std::ranges::any_of(recorded, [&](const auto& old) { return covers(old, root, scan); });
  });
  roots.insert(roots.end(), recorded.begin(), recorded.end());
  std::ranges::stable_sort(roots, {}, &IndexRoot::path);
  roots.erase(std::ranges::unique(roots, {}, &IndexRoot::path).begin(), roots.end());
  return roots;
}

/// Tells which old entries outlive a scan that did not meet them.
class Survivors {
public:
  Survivors(const ScanResult& scan, const std::vector<IndexRoot>& roots) {
    for (const Root& root : scan.workspace.roots)
      scanned_.insert(root.path);
    for (const IndexRoot& root : roots)
      if (!scanned_.contains(root.path))
        others_.insert(root.path);
  }

  /// One beneath a scanned root may have been left out by that root's globs alone.
  bool has(std::string_view path) const {
    return lies_in(others_, path) && (!lies_in(scanned_, path) || !is_gone(std::string(path)));
  }

private:
  using Paths = std::unordered_set<std::string_view>;

  static bool lies_in(const Paths& roots, std::string_view path) {
    for (; !roots.empty() && !roots.contains(path); path = folder_of(path))
      if (path.size() <= 1)
        return false;
    return !roots.empty();
  }

  Paths scanned_;
  Paths others_;
};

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
  IndexContents contents{.roots = next_roots(scan), .folders = scan.tree.folders};
  // A root that is gone has been reported, and is now forgotten.
  std::erase_if(contents.roots, [&](const IndexRoot& root) {
    return std::ranges::count(scan.workspace.roots, root.path, &Root::path) > 0 &&
           is_gone(root.path);
  });
  if (old != nullptr)
    contents.add_segments_of(*old);
  for (SegmentFile& file : new_segments)
    contents.segments.push_back({std::move(file)});

  bool changed = old == nullptr || scan.tree.listings_changed || old->roots() != contents.roots;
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

  const Survivors survivors(scan, contents.roots);
  for (uint32_t file = 0; file < met.size(); ++file) {
    if (met[file])
      continue;
    if (survivors.has(old->path(file)))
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
    if (survivors.has(old->folder(folder).path))
      contents.folders.push_back(old->folder(folder));
  contents.intrinsics = intrinsics_to_store(options.limits, old);
  writer.commit(std::move(contents));
}

} // namespace irscan
