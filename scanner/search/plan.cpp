// Uses the index to rule out files, and blocks of lines within the others. It opens none of them.
//
// A query is a tree of AND, OR and NOT over groups, and a group is a set of atoms that must hold on
// one line. Take `zext i1 AND NOT sext`, which has the groups `zext i1` and `sext`:
//
// 1. For each group, the index gives the blocks that hold its terms. A group that has no term to
//    look up, such as `/./`, could match in any block.
// 2. The files are listed by a walk, or with --cached by the index.
// 3. In each file, a group is `no` if it has no block there or a filter such as `path:` fails, and
//    otherwise `maybe` (or `yes`, if it has only filters). The query is evaluated on these, and the
//    file is dropped if that gives `no`. So a file with no block for `zext i1` is dropped, but one
//    with a block for `sext` is not: the index only says that `sext` may match there.
// 4. The blocks of the groups that are still `maybe` become the file's ranges to read.
//
// A file that is new or has changed since the scan is read whole, unless a filter rules it out.
#include "scanner/search/plan.h"

#include "index/query/narrow.h"
#include "scanner/scan/refresh.h"
#include "support/paths.h"

#include <algorithm>
#include <unordered_map>

namespace irscan {
namespace {

/// A block in which a group's terms occur.
struct GroupBlock {
  uint32_t file;
  uint32_t block;
  uint32_t group;

  auto operator<=>(const GroupBlock&) const = default;
};

class Planner {
public:
  explicit Planner(const PlanInput& input) : input_(input), index_(input.workspace.index.get()) {
    plan_.group_blocks.resize(groups().size());
    if (input.findings)
      for (const ScannedFile& file : input.findings->files)
        records_.emplace(file.absolute, &file.record);
  }

  Plan run() {
    if (index_)
      consult_index();
    if (can_trust_index())
      add_indexed_files();
    else
      add_files_of(walk(input_.workspace));
    return std::move(plan_);
  }

private:
  const std::vector<Group>& groups() const { return input_.query.groups(); }

  void consult_index() {
    std::vector<Truth> without_blocks;
    for (uint32_t group = 0; group < groups().size(); ++group) {
      plan_.group_blocks[group] = find_blocks(group);
      without_blocks.push_back(plan_.group_blocks[group] ? Truth::no : Truth::maybe);
    }
    std::sort(found_blocks_.begin(), found_blocks_.end());
    needs_a_block_ = input_.query.evaluate(without_blocks) == Truth::no;
  }

  /// Returns how many it added, or nothing if the index cannot narrow the group down.
  std::optional<uint64_t> find_blocks(uint32_t group) {
    const Requirements& requirements = groups()[group].requirements;
    const std::vector<Segment>& segments = index_->segments();
    std::vector<std::optional<BlockList>> blocks;
    blocks.reserve(segments.size());
    for (const Segment& segment : segments)
      blocks.push_back(narrow(segment, requirements));
    if (segments.empty() ||
        !std::ranges::all_of(blocks, [](const auto& found) { return found.has_value(); }))
      return std::nullopt;

    const size_t known = found_blocks_.size();
    for (uint32_t number = 0; number < segments.size(); ++number)
      for (const uint32_t block : *blocks[number])
        if (const uint32_t file = index_->file_of(number, segments[number].block(block).document);
            file != no_entry)
          found_blocks_.push_back({file, block, group});
    return found_blocks_.size() - known;
  }

  /// Whether the index's list of files can stand in for a walk. Even with --cached it cannot, if a
  /// PATH is not in the index, or was scanned with other globs than the search has.
  bool can_trust_index() const {
    auto is_covered = [&](const Root& root) {
      if (!root.indexed || has_other_selection(root))
        return false;
      const auto [first, end] = index_->files_within(root.path);
      return first < end;
    };
    return input_.cached && index_ && std::ranges::all_of(input_.workspace.roots, is_covered);
  }

  /// Whether a recorded root above `root` or within it chooses files in another way.
  bool has_other_selection(const Root& root) const {
    const std::vector<IndexRoot>& all = index_->roots();
    const auto differs = [&](const IndexRoot& recorded) {
      return recorded.selection != root.selection ||
             (root.selection != FileSelection{} && recorded.path != root.selection_base);
    };
    const auto differs_at = [&](std::string_view path) {
      const IndexRoot* recorded = find_root(all, path);
      return recorded != nullptr && differs(*recorded);
    };
    const auto from = [&](char last) {
      return std::ranges::lower_bound(all, (root.path == "/" ? "" : root.path) + last, {},
                                      &IndexRoot::path);
    };
    return find_upward(root.path, differs_at) || std::any_of(from('/'), from('/' + 1), differs);
  }

  void add_indexed_files() {
    // Bitcode that this LLVM has not printed has no blocks to go by, so every file is looked at.
    if (const auto printers = decode<Printers>(index_->notes());
        printers && std::ranges::count(*printers, key_of_llvm(first_llvm())) == 0)
      needs_a_block_ = false;
    for (const Root& root : input_.workspace.roots) {
      const auto [first, end] = index_->files_within(root.path);
      plan_.files_seen += end - first;
      for (uint32_t file = next_possible(first); file < end; file = next_possible(file + 1))
        add_if_possible(root, index_->path(file), index_->file(file).stamp, file);
    }
    std::vector<Candidate>& candidates = plan_.candidates;
    if (!std::ranges::is_sorted(candidates, {}, &Candidate::path))
      std::ranges::sort(candidates, {}, &Candidate::path);
    const auto repeats = std::ranges::unique(candidates, {}, &Candidate::path);
    candidates.erase(repeats.begin(), repeats.end());
  }

  void add_files_of(const Tree& tree) {
    plan_.walked = true;
    std::ranges::copy_if(tree.skipped, std::back_inserter(plan_.skipped), &SkippedFile::is_error);
    plan_.files_seen = tree.files.size();
    std::vector<bool> is_possible(index_ ? index_->file_count() : 0, !needs_a_block_);
    for (const GroupBlock& found : found_blocks_)
      is_possible.at(found.file) = true;
    for (const TreeFile& file : tree.files) {
      const Root& root = input_.workspace.roots[file.root];
      // In `irscan search x broken.bc`, the index has no text for the file. It is read again, so
      // that the user is told why.
      bool is_known = index_ && file.unchanged && file.entry != no_entry;
      if (is_known && root.path == file.path)
        is_known = reliable_entry(file.entry).value_or(FileEntry{}).document_count > 0;
      const std::optional<FileEntry> entry = is_known ? reliable_entry(file.entry) : std::nullopt;
      if (!entry || is_possible[file.entry])
        add_if_possible(root, file.path, file.stamp, is_known ? file.entry : no_entry);
      if (entry && entry->kind == FileKind::bitcode && entry->document_count == 0)
        note_unread_bitcode(root, file.path);
    }
  }

  /// It may well have hits, above all if a later LLVM wrote it.
  void note_unread_bitcode(const Root& root, std::string_view absolute) {
    Candidate candidate{root.show(absolute), std::string(absolute)};
    if (const auto record = records_.find(absolute); record != records_.end())
      candidate.record = record->second;
    if (input_.query.reads_lines() &&
        input_.query.evaluate(filter(candidate, Language::bc)) != Truth::no)
      plan_.skipped.push_back(
          {candidate.path, "LLVM " + first_llvm().version + " cannot read it; a scan says why"});
  }

  /// The first file from `file` on that is not ruled out for having no block.
  uint32_t next_possible(uint32_t file) const {
    if (!needs_a_block_)
      return file;
    const auto found = std::ranges::lower_bound(found_blocks_, file, {}, &GroupBlock::file);
    return found == found_blocks_.end() ? no_entry : found->file;
  }

  /// Nothing if its terms cannot be relied on. A racy file may have changed since it was indexed,
  /// one that was too large has no terms, and another LLVM may have printed bitcode otherwise.
  std::optional<FileEntry> reliable_entry(uint32_t file) const {
    const FileEntry& entry = index_->file(file);
    if (entry.racy || entry.kind == FileKind::too_large)
      return std::nullopt;
    return entry_for(first_llvm(), *index_, file);
  }

  void add_if_possible(const Root& root, std::string_view absolute, FileStamp stamp,
                       uint32_t entry) {
    Candidate candidate{root.show(absolute), std::string(absolute), stamp, root.path == absolute};
    if (const auto record = records_.find(absolute); record != records_.end())
      candidate.record = record->second;
    if (const auto indexed = entry != no_entry ? reliable_entry(entry) : std::nullopt) {
      candidate.entry = entry;
      candidate.indexed = *indexed;
    }
    if (candidate.entry != no_entry ? choose_ranges(candidate) : may_pass_filters(candidate))
      plan_.candidates.push_back(std::move(candidate));
  }

  std::vector<Truth> filter(const Candidate& candidate, Language language) const {
    return input_.filters.apply({candidate.path, language, candidate.record});
  }

  /// What the filters say of a file whose documents may each have any language.
  std::vector<Truth> filter_any_language(const Candidate& candidate) const {
    std::vector<Truth> truths = filter(candidate, Language{});
    for (size_t language = 1; names_language_ && language < language_names.size(); ++language) {
      const std::vector<Truth> others = filter(candidate, Language(language));
      for (size_t group = 0; group < truths.size(); ++group)
        truths[group] = truths[group] == others[group] ? truths[group] : Truth::maybe;
    }
    return truths;
  }

  std::vector<Truth> filter_indexed(const Candidate& candidate) const {
    const FileEntry& entry = candidate.indexed;
    if (entry.kind == FileKind::archive)
      return filter_any_language(candidate);
    return filter(candidate,
                  entry.kind == FileKind::text
                      ? entry.language
                      : language_of(candidate.absolute, entry.kind == FileKind::bitcode));
  }

  /// `lang:` depends on what the file holds, which is unknown until it is read.
  bool may_pass_filters(const Candidate& candidate) const {
    const Language by_name = language_of(candidate.absolute, /*is_bitcode=*/false);
    if (by_name == Language::text)
      return input_.query.evaluate(filter_any_language(candidate)) != Truth::no;
    return input_.query.evaluate(filter(candidate, by_name)) != Truth::no ||
           input_.query.evaluate(filter(candidate, Language::bc)) != Truth::no;
  }

  /// False if the file cannot match.
  bool choose_ranges(Candidate& candidate) const {
    const FileEntry& entry = candidate.indexed;
    if (entry.kind == FileKind::binary && !candidate.has_modules())
      return false;
    const auto in_file =
        std::ranges::equal_range(found_blocks_, candidate.entry, {}, &GroupBlock::file);
    std::vector<Truth> truths = filter_indexed(candidate);
    bool reads_all = false;
    for (uint32_t group = 0; group < truths.size(); ++group) {
      if (truths[group] == Truth::maybe && !plan_.group_blocks[group])
        reads_all = true;
      else if (truths[group] == Truth::maybe &&
               std::ranges::find(in_file, group, &GroupBlock::group) == in_file.end())
        truths[group] = Truth::no;
    }
    if (input_.query.evaluate(truths) == Truth::no)
      return false;
    if (entry.document_count == 0)
      return !input_.query.reads_lines();
    if (entry.segment >= index_->segments().size())
      throw DamagedData("a file lies in no segment");
    if (reads_all) {
      for (uint32_t document = 0; document < entry.document_count; ++document)
        candidate.ranges.push_back({document, 1, 0, Candidate::Range::to_the_end});
      return true;
    }
    for (const GroupBlock& found : in_file)
      if (truths[found.group] == Truth::maybe)
        add_block(index_->segments()[entry.segment].block(found.block), candidate);
    return true;
  }

  /// Adjacent blocks become one range, up to a size that stays in the processor's cache.
  static void add_block(const Block& block, Candidate& candidate) {
    constexpr uint64_t largest_joined = 128 << 10;
    const uint32_t document = block.document - candidate.indexed.first_document;
    if (document >= candidate.indexed.document_count)
      return; // another LLVM printed it
    if (!candidate.ranges.empty() && candidate.ranges.back().document == document) {
      Candidate::Range& last = candidate.ranges.back();
      if (block.offset < last.offset + last.size)
        return; // another group has added it
      if (block.offset == last.offset + last.size && last.size + block.size <= largest_joined) {
        last.size += block.size;
        return;
      }
    }
    candidate.ranges.push_back({document, block.first_line, block.offset, block.size});
  }

  const PlanInput& input_;
  const Index* index_;
  const bool names_language_ =
      std::ranges::count(input_.query.query().all_atoms(), Field::lang, &Atom::field) > 0;
  std::unordered_map<std::string_view, const FileRecord*> records_;
  std::vector<GroupBlock> found_blocks_; ///< sorted, so that a file's are together
  bool needs_a_block_ = false; ///< a file cannot match unless it has one of `found_blocks_`
  Plan plan_;
};

} // namespace

Plan make_plan(const PlanInput& input) { return Planner(input).run(); }

} // namespace irscan
