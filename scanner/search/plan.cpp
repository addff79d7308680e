#include "scanner/search/plan.h"

#include "index/query/narrow.h"
#include "support/paths.h"

#include <algorithm>
#include <unordered_map>

namespace irscan {
namespace {

/// A block that a group may match.
struct Sighting {
  uint32_t file;
  uint32_t block;
  uint32_t group;

  auto operator<=>(const Sighting&) const = default;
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
    std::vector<Truth> unsighted;
    for (uint32_t group = 0; group < groups().size(); ++group) {
      plan_.group_blocks[group] = find_blocks(group);
      unsighted.push_back(plan_.group_blocks[group] ? Truth::no : Truth::maybe);
    }
    std::sort(sightings_.begin(), sightings_.end());
    needs_sighting_ = input_.query.evaluate(unsighted) == Truth::no;
  }

  std::optional<uint64_t> find_blocks(uint32_t group) {
    const Requirements& requirements = groups()[group].requirements;
    const std::vector<Segment>& segments = index_->segments();
    std::vector<std::optional<BlockList>> blocks;
    blocks.reserve(segments.size());
    for (const Segment& segment : segments)
      blocks.push_back(narrow(segment, requirements));
    if (!std::ranges::all_of(blocks, [](const auto& found) { return found.has_value(); }))
      return std::nullopt;

    const size_t known = sightings_.size();
    for (uint32_t number = 0; number < segments.size(); ++number)
      for (const uint32_t block : *blocks[number])
        if (const uint32_t file = index_->file_of(number, segments[number].block(block).document);
            file != no_entry)
          sightings_.push_back({file, block, group});
    return sightings_.size() - known;
  }

  /// Only a walk knows the files of a PATH that the index lacks, or of globs that it did not use.
  bool can_trust_index() const {
    auto is_covered = [&](const Root& root) {
      const auto selects_otherwise = [&](const IndexRoot& recorded) {
        if (!is_within(root.path, recorded.path) && !is_within(recorded.path, root.path))
          return false;
        return recorded.selection != root.selection ||
               (root.selection != FileSelection{} && recorded.path != root.selection_base);
      };
      if (!root.indexed || std::ranges::any_of(index_->roots(), selects_otherwise))
        return false;
      const auto [first, end] = index_->files_within(root.path);
      return first < end;
    };
    return input_.cached && index_ && std::ranges::all_of(input_.workspace.roots, is_covered);
  }

  void add_indexed_files() {
    for (const Root& root : input_.workspace.roots) {
      const auto [first, end] = index_->files_within(root.path);
      plan_.files_seen += end - first;
      for (uint32_t file = next_possible(first); file < end; file = next_possible(file + 1))
        consider(root, index_->path(file), index_->file(file).stamp, file);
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
    std::vector<bool> is_possible(index_ ? index_->file_count() : 0, !needs_sighting_);
    for (const Sighting& sighting : sightings_)
      is_possible.at(sighting.file) = true;
    for (const TreeFile& file : tree.files) {
      const Root& root = input_.workspace.roots[file.root];
      // A file that is named outright and gave no text is tried again, so as to say why.
      const bool is_known = index_ && file.unchanged && file.entry != no_entry &&
                            (root.path != file.path || index_->file(file.entry).document_count > 0);
      if (!is_known || is_possible[file.entry] || !is_described(index_->file(file.entry)))
        consider(root, file.path, file.stamp, is_known ? file.entry : no_entry);
    }
  }

  /// The first file from `file` on that the index does not rule out at a glance.
  uint32_t next_possible(uint32_t file) const {
    if (!needs_sighting_)
      return file;
    const auto sighting = std::ranges::lower_bound(sightings_, file, {}, &Sighting::file);
    return sighting == sightings_.end() ? no_entry : sighting->file;
  }

  /// Whether the index's terms tell what a search would find in the file.
  static bool is_described(const FileEntry& entry) {
    return !entry.racy && entry.kind != FileKind::too_large;
  }

  void consider(const Root& root, std::string_view absolute, FileStamp stamp, uint32_t entry) {
    Candidate candidate{root.show(absolute), std::string(absolute), stamp, root.path == absolute};
    if (const auto record = records_.find(absolute); record != records_.end())
      candidate.record = record->second;
    if (entry != no_entry && is_described(index_->file(entry))) {
      candidate.entry = entry;
      candidate.indexed = index_->file(entry);
    }
    if (candidate.entry != no_entry ? choose_ranges(candidate) : may_pass_filters(candidate))
      plan_.candidates.push_back(std::move(candidate));
  }

  std::vector<Truth> filter(const Candidate& candidate, bool is_bitcode) const {
    return input_.filters.apply(
        {candidate.path, language_of(candidate.absolute, is_bitcode), candidate.record});
  }

  bool may_pass_filters(const Candidate& candidate) const {
    return input_.query.evaluate(filter(candidate, false)) != Truth::no ||
           input_.query.evaluate(filter(candidate, true)) != Truth::no;
  }

  /// False if the file cannot match.
  bool choose_ranges(Candidate& candidate) const {
    const FileEntry& entry = candidate.indexed;
    if (entry.kind == FileKind::binary)
      return false;
    const auto sightings =
        std::ranges::equal_range(sightings_, candidate.entry, {}, &Sighting::file);
    std::vector<Truth> truths = filter(candidate, entry.kind == FileKind::bitcode);
    bool reads_all = false;
    for (uint32_t group = 0; group < truths.size(); ++group) {
      if (truths[group] == Truth::maybe && !plan_.group_blocks[group])
        reads_all = true;
      else if (truths[group] == Truth::maybe &&
               std::ranges::find(sightings, group, &Sighting::group) == sightings.end())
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
    for (const Sighting& sighting : sightings)
      if (truths[sighting.group] == Truth::maybe)
        add_block(index_->segments()[entry.segment].block(sighting.block), candidate);
    return true;
  }

  /// Neighbours are read together, up to a size that stays in the processor's cache.
  static void add_block(const Block& block, Candidate& candidate) {
    constexpr uint64_t largest_joined = 128 << 10;
    const uint32_t document = block.document - candidate.indexed.first_document;
    if (!candidate.ranges.empty() && candidate.ranges.back().document == document) {
      Candidate::Range& last = candidate.ranges.back();
      if (block.offset < last.offset + last.size)
        return;
      if (block.offset == last.offset + last.size && last.size + block.size <= largest_joined) {
        last.size += block.size;
        return;
      }
    }
    candidate.ranges.push_back({document, block.first_line, block.offset, block.size});
  }

  const PlanInput& input_;
  const Index* index_;
  std::unordered_map<std::string_view, const FileRecord*> records_;
  std::vector<Sighting> sightings_;
  bool needs_sighting_ = false; ///< a file in which no group was sighted cannot match
  Plan plan_;
};

} // namespace

Plan make_plan(const PlanInput& input) { return Planner(input).run(); }

} // namespace irscan
