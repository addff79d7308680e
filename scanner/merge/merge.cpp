// A shard is an index of the files whose paths hash to its number. Merging takes four steps:
//
// 1. Open every shard, and check that they are all there and were scanned alike.
// 2. Concatenate their lists of files and segments. Segments are kept as they are, so only each
//    file's segment number changes.
// 3. Rebuild a ScanResult from the files' stored records, and settle the statuses that depend on
//    another file, which may have been in another shard.
// 4. Copy the segments to the destination, and write its manifest.
#include "scanner/merge/merge.h"

#include "scanner/scan/conclude.h"
#include "scanner/scan/refresh.h"
#include "support/paths.h"
#include "support/sort_unique.h"
#include "support/stopwatch.h"
#include "support/terminal.h"
#include "support/text.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <filesystem>

namespace irscan {
namespace {

struct Shard {
  std::string folder;
  std::unique_ptr<Index> index;
  ScanNotes notes;
  uint32_t number = 0;
  uint32_t count = 1;
  std::vector<IndexRoot> roots; ///< as a scan of the whole would record them

  std::string name() const { return fmt::format("shard {}/{} ({})", number, count, folder); }
};

Shard open_shard(const std::string& folder) {
  Shard shard{folder};
  try {
    shard.index = Index::open(folder);
    if (!shard.index)
      throw Error(fmt::format("{} holds no finished index; scan that shard again", folder));
    shard.index->check_all();
    shard.notes = decode<ScanNotes>(shard.index->notes());
  } catch (const DamagedData& damage) {
    throw Error(fmt::format("the index in {} cannot be used: {}; scan that shard again", folder,
                            damage.what()));
  }
  shard.roots = shard.index->roots();
  for (IndexRoot& root : shard.roots) {
    const std::pair share(std::exchange(root.selection.shard, 0),
                          std::exchange(root.selection.shard_count, 1));
    if (&root != &shard.roots.front() && share != std::pair(shard.number, shard.count))
      throw Error(fmt::format("the roots of {} were scanned as different shards", folder));
    std::tie(shard.number, shard.count) = share;
  }
  return shard;
}

std::string list_roots(const Shard& shard) {
  std::string list;
  for (const IndexRoot& root : shard.roots)
    list += (list.empty() ? "" : " ") + root.path;
  return list;
}

bool are_same_llvms(std::span<const LlvmName> some, std::span<const LlvmName> others) {
  return std::ranges::equal(some, others, {}, &LlvmName::identity, &LlvmName::identity);
}

std::string titles_of(std::span<const LlvmName> llvms) {
  std::string titles;
  for (const LlvmName& llvm : llvms)
    append_item(titles, " and ", llvm.title());
  return titles;
}

/// The shards' LLVMs need not be on this machine. But any that the user has named must be they.
void choose_llvms_of(const Shard& shard) {
  std::vector<LlvmName> named;
  for (const Llvm* llvm : chosen_llvms())
    named.push_back(*llvm);
  if ((named.size() > 1 || !named.front().is_builtin()) &&
      !are_same_llvms(named, shard.notes.llvms))
    throw Error(fmt::format("{} was not scanned with this {}, but with {}", shard.name(),
                            titles_of(named), titles_of(shard.notes.llvms)));
  if (shard.notes.llvms.empty() || shard.notes.llvms.size() > most_llvms)
    throw DamagedData(fmt::format("{} names no LLVM", shard.name()));
  choose_llvms_by_name(shard.notes.llvms);
}

/// Why two shards cannot be merged; empty if they can.
std::string difference(const Shard& shard, const Shard& first) {
  if (shard.count != first.count)
    return "the number of shards differs";
  if (!std::ranges::equal(shard.roots, first.roots, {}, &IndexRoot::path, &IndexRoot::path))
    return fmt::format("it covers {}, not {}", list_roots(shard), list_roots(first));
  if (!std::ranges::equal(shard.roots, first.roots, {}, &IndexRoot::selection,
                          &IndexRoot::selection))
    return "it was scanned with other globs or another --no-ignore";
  if (!are_same_llvms(shard.notes.llvms, first.notes.llvms))
    return fmt::format("it was scanned with {}, and the other with {}",
                       titles_of(shard.notes.llvms), titles_of(first.notes.llvms)) +
           (titles_of(shard.notes.llvms) == titles_of(first.notes.llvms) ? " of another build"
                                                                         : "");
  if (shard.notes.fingerprint != first.notes.fingerprint ||
      shard.notes.no_verify != first.notes.no_verify)
    return "it was scanned with other options or limits";
  return {};
}

void check_that_none_is_missing(const std::vector<Shard>& sorted) {
  constexpr uint32_t most_named = 20;
  const uint32_t count = sorted.front().count;
  std::string missing;
  uint32_t named = 0;
  for (uint32_t number = 0; number < count && named < most_named; ++number)
    if (!std::ranges::binary_search(sorted, number, {}, &Shard::number))
      missing += fmt::format("{}{}/{}", named++ > 0 ? ", " : "", number, count);
  if (const size_t unnamed = count - sorted.size() - named; unnamed > 0)
    missing += fmt::format(" and {} more", unnamed);
  if (named > 0)
    throw Error(fmt::format("missing {} {}", named == 1 ? "shard" : "shards", missing));
}

std::vector<Shard> open_shards(const std::vector<std::string>& folders) {
  std::vector<Shard> shards;
  for (const std::string& folder : folders) {
    const Shard& shard = shards.emplace_back(open_shard(folder));
    if (shard.notes.program != name_of_this_program())
      throw Error(fmt::format("{} does not match: it was made by {}, and this is {}", shard.name(),
                              shard.notes.program, name_of_this_program()));
    if (const std::string cause = difference(shard, shards.front()); !cause.empty())
      throw Error(
          fmt::format("{} does not match {}: {}", shard.name(), shards.front().name(), cause));
  }
  std::ranges::stable_sort(shards, {}, &Shard::number);
  if (const auto repeat = std::ranges::adjacent_find(shards, {}, &Shard::number);
      repeat != shards.end())
    throw Error(fmt::format("shard {}/{} is repeated: {} and {}", repeat->number, repeat->count,
                            repeat[0].folder, repeat[1].folder));
  check_that_none_is_missing(shards);
  return shards;
}

IndexContents join_indexes(const std::vector<Shard>& shards, ScanNotes& notes) {
  IndexContents contents{shards.front().roots};
  notes.skipped.clear();
  for (const Shard& shard : shards) {
    const Index& index = *shard.index;
    const uint32_t first_segment = contents.add_segments_of(index);
    for (uint32_t file = 0; file < index.file_count(); ++file) {
      contents.files.push_back({index.path(file), index.file(file), index.record(file)});
      if (FileEntry& entry = contents.files.back().entry; entry.segment != no_entry)
        entry.segment += first_segment;
    }
    notes.skipped.insert(notes.skipped.end(), shard.notes.skipped.begin(),
                         shard.notes.skipped.end());
    std::ranges::copy(shard.notes.ignored_modules, std::back_inserter(notes.ignored_modules));
  }
  // Every shard has walked every folder, so one's listings serve for all.
  for (uint32_t folder = 0; folder < shards.front().index->folder_count(); ++folder)
    contents.folders.push_back(shards.front().index->folder(folder));
  sort_skipped(notes.skipped);
  sort_unique(notes.ignored_modules);
  notes.printers = printers_of(contents);
  contents.notes = encode(notes);
  contents.intrinsics = shards.front().index->intrinsics();
  return contents;
}

/// The roots as the shards' scans were given them, seen from the current folder.
Workspace workspace_for(const IndexContents& contents, const ScanNotes& notes) {
  const std::string current = open_workspace({.no_index = true}).current_folder;
  WorkspaceOptions options{.no_index = true};
  for (const IndexRoot& root : contents.roots)
    options.paths.push_back(std::ranges::binary_search(notes.absolute_roots, root.path)
                                ? root.path
                                : "./" + relative_path(root.path, current));
  return open_workspace(options);
}

/// Of several, the first, which is the one that a walk gives the file to.
const Root* first_root_over(std::string_view path, const RootsByPath& roots) {
  const Root* first = roots.over(path);
  for (const Root* root = first; root != nullptr;) {
    first = std::min(first, root);
    root = root->path == "/" ? nullptr : roots.over(folder_of(root->path));
  }
  return first;
}

void recall_files(ScanResult& result, const IndexContents& contents, const ScanNotes& notes) {
  const std::vector<Root>& roots = result.workspace.roots;
  const RootsByPath by_path(roots);
  const auto root_over = [&](std::string_view path) -> uint32_t {
    const Root* root = first_root_over(path, by_path);
    if (root == nullptr)
      throw DamagedData(fmt::format("{} lies outside the shards' roots", path));
    return root - roots.data();
  };
  for (uint32_t number = 0; number < contents.files.size(); ++number) {
    const IndexContents::File& file = contents.files[number];
    result.tree.files.push_back({file.path, file.entry.stamp, root_over(file.path), number});
  }
  sort_by_shown_path(result.tree.files, roots);

  std::vector<RecordKeeper> keepers;
  for (const Llvm* llvm : result.llvms)
    keepers.emplace_back(ScanOptions{.verify = notes.verify}, *llvm);
  result.files.resize(result.tree.files.size());
  tbb::parallel_for(size_t{0}, result.files.size(), [&](size_t number) {
    const TreeFile& found = result.tree.files[number];
    const auto& [path, entry, stored] = contents.files[found.entry];
    const Root& root = roots[found.root];
    ScannedFile& file = result.files[number];
    file = {root.show(path), path, root.below(path), entry.stamp.size, entry.hash, entry.kind};
    file.others.resize(keepers.size() - 1);
    const auto known = decode<StoredFile>(stored);
    for (size_t llvm = 0; llvm < keepers.size() && !notes.no_verify; ++llvm) {
      const StoredFile::Verdicts* verdicts = keepers[llvm].find(known);
      if (verdicts == nullptr)
        throw Error(fmt::format("{} was scanned with other options than the rest, or on a machine "
                                "that failed it; scan its shard again",
                                path));
      file.record_of(llvm) = decode<FileRecord>(verdicts->record);
    }
  });

  for (SkippedFile skipped : notes.skipped) {
    // A PATH that did not exist was skipped, and lies in no recorded root.
    if (const Root* root = first_root_over(skipped.path, by_path))
      skipped.path = root->show(skipped.path);
    else if (!std::ranges::binary_search(notes.absolute_roots, skipped.path))
      skipped.path = relative_path(skipped.path, result.workspace.current_folder);
    result.skipped.push_back(std::move(skipped));
  }
  for (const std::string& path : notes.ignored_modules)
    result.tree.ignored_modules.push_back(roots[root_over(path)].show(path));
  sort_unique(result.tree.ignored_modules);
  for (size_t number = 0; number < result.files.size(); ++number)
    note_if_skipped(result, result.files[number],
                    contents.files[result.tree.files[number].entry].entry);
}

void write_joined_index(IndexContents contents, const std::string& folder) {
  try {
    IndexWriter writer(folder, [&] { notice("waiting for a scan to finish with " + folder); });
    for (auto& segment : contents.segments)
      segment.file.name = writer.copy_segment(*segment.open);
    writer.commit(std::move(contents));
  } catch (const Error& error) {
    throw Error(fmt::format("cannot write the index in {}: {}", folder, error.what()));
  }
}

} // namespace

ScanResult merge_shards(const std::vector<std::string>& shard_folders,
                        const WorkspaceOptions& destination) {
  const Stopwatch whole;
  Stopwatch stage;
  const auto shards = std::make_shared<std::vector<Shard>>(open_shards(shard_folders));
  const std::string folder = choose_index_folder(destination);
  for (const Shard& shard : *shards)
    if (std::error_code absent; std::filesystem::equivalent(shard.folder, folder, absent))
      throw Error(fmt::format("--index names {}, which the merge would replace", shard.name()));

  choose_llvms_of(shards->front());
  ScanNotes notes = shards->front().notes;
  sort_unique(notes.absolute_roots);
  IndexContents contents = join_indexes(*shards, notes);
  ScanResult result{workspace_for(contents, notes)};
  result.tree.storage = shards;
  result.stages.push_back({"open the shards", stage.lap()});
  recall_files(result, contents, notes);
  conclude(result, notes.verify, Limits{});
  result.stages.push_back({"settle statuses", stage.lap()});
  try {
    if (!folder.empty())
      write_joined_index(std::move(contents), folder);
  } catch (const Error& error) {
    result.notices.emplace_back(error.what());
  }
  result.stages.push_back({"write the index", stage.lap()});
  result.seconds = whole.seconds();
  return result;
}

} // namespace irscan
