#include "scanner/match/match.h"

#include "scanner/inputs/archive_modules.h"
#include "scanner/match/candidates.h"
#include "scanner/match/match_hits.h"
#include "scanner/match/table_match.h"
#include "scanner/search/search.h"
#include "support/paths.h"
#include "support/terminal.h"

#include <fmt/format.h>
#include <llvm/ADT/StringSet.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <deque>

namespace irscan {
namespace {

// A batch pays for one round trip to the worker, and the last batch keeps the other threads idle.
constexpr uint64_t batch_bytes = 256 << 10;
constexpr uint64_t cost_of_a_file = 4 << 10; // in bytes that take as long
// Batches may run this far ahead of a slow one whose hits must be printed first.
constexpr size_t batches_per_thread = 64;

using Files = std::span<const MatchCandidate>;

struct BatchResult {
  std::vector<FileHits> hits;
  uint64_t unparsed_modules = 0;
  std::vector<SkippedFile> skipped;
};

class Run {
public:
  Run(const Pattern& pattern, Workspace workspace, const MatchOptions& options)
      : pattern_(pattern), workspace_(std::move(workspace)), options_(options),
        encoded_pattern_(encode(pattern)) {}

  MatchTotals run(const std::function<bool(FileHits&&)>& take) {
    if (options_.where)
      find_wanted_paths();
    workspace_.even_if_damaged([&] { choose_files(); });
    if (const std::string damage = describe_index_problem(workspace_);
        !workspace_.index_problem.empty() && std::ranges::count(totals_.notices, damage) == 0)
      totals_.notices.push_back(damage);
    totals_.with_tables = std::ranges::count_if(candidates_, &MatchCandidate::has_tables);
    totals_.candidates = candidates_.size();
    if (!options_.plan_only)
      match_candidates(take);
    return std::move(totals_);
  }

private:
  std::string shown(const TreeFile& file) const {
    return workspace_.roots[file.root].show(file.path);
  }

  void find_wanted_paths() {
    const Search search(*options_.where, workspace_,
                        {.cached = options_.scan != nullptr,
                         .find_spans = false,
                         .files_only = true,
                         .limits = options_.limits,
                         .findings = options_.scan,
                         .cancelled = options_.cancelled});
    const SearchTotals found = search.run([&](FileHits&& hits) {
      wanted_paths_.insert(hits.path);
      return true;
    });
    totals_.skipped = found.skipped;
    totals_.notices = search.notices();
  }

  void choose_files() {
    if (!options_.scan)
      walked_ = walk(workspace_);
    const Tree& tree = options_.scan ? options_.scan->tree : walked_;
    totals_.files_in_all = tree.files.size();
    candidates_.clear();
    candidates_.reserve(tree.files.size());
    for (const TreeFile& file : tree.files)
      if (!options_.where || wanted_paths_.contains(shown(file)))
        candidates_.push_back({&file});
    if (workspace_.index)
      narrow_candidates();
    if (!options_.where) // whose search has walked the same tree
      std::ranges::copy_if(tree.skipped, std::back_inserter(totals_.skipped),
                           &SkippedFile::is_error);
  }

  void narrow_candidates() {
    MatchCandidates chosen = choose_candidates(
        candidates_, *workspace_.index, facts_needed(pattern_), options_.limits, options_.verify);
    candidates_ = std::move(chosen.files);
    totals_.unparsed_modules = chosen.unparsed_modules;
    const bool is_plain = !options_.verify.allow_incomplete_ir;
    if (chosen.scanned_otherwise > 0)
      totals_.notices.push_back(
          fmt::format("the index cannot speed this up for {} scanned with other options, or by "
                      "another irscan or LLVM; "
                      "{}'irscan scan{}{}' mends that",
                      counted(chosen.scanned_otherwise, "file"), is_plain ? "a plain " : "",
                      first_llvm().flag(), is_plain ? "" : " --allow-incomplete-ir"));
  }

  void match_candidates(const std::function<bool(FileHits&&)>& take) {
    Files rest = candidates_;
    std::atomic<bool> stopped = false;
    const auto cut_batch = [&](tbb::flow_control& control) {
      if (!rest.empty() && options_.cancelled && options_.cancelled())
        stopped = true;
      if (rest.empty() || stopped)
        control.stop();
      size_t count = 0;
      for (uint64_t bytes = 0; count < rest.size() && bytes < batch_bytes; ++count)
        bytes += rest[count].file->stamp.size + cost_of_a_file;
      return std::exchange(rest, rest.subspan(count)).first(count);
    };
    const auto match = [&](Files files) { return match_batch(files); };
    bool taking = true;
    const auto deliver = [&](BatchResult result) {
      totals_.unparsed_modules += result.unparsed_modules;
      std::ranges::move(result.skipped, std::back_inserter(totals_.skipped));
      for (auto hits = result.hits.begin(); taking && hits != result.hits.end(); ++hits) {
        ++totals_.files;
        taking = take(std::move(*hits));
      }
      if (!taking)
        stopped = true;
    };
    using tbb::filter_mode;
    tbb::parallel_pipeline(
        batches_per_thread * tbb::this_task_arena::max_concurrency(),
        tbb::make_filter<void, Files>(filter_mode::serial_in_order, cut_batch) &
            tbb::make_filter<Files, BatchResult>(filter_mode::parallel, match) &
            tbb::make_filter<BatchResult, void>(filter_mode::serial_in_order, deliver));
  }

  struct OpenFile {
    const TreeFile& file;
    FileContents contents;
    Input input;
    FileModules modules;
  };

  BatchResult match_batch(Files files) const {
    BatchResult result;
    while (!files.empty())
      files = files.subspan(match_by_tables(files.front(), result) ? 1 : match_some(files, result));
    return result;
  }

  bool match_by_tables(const MatchCandidate& candidate, BatchResult& result) const {
    if (!candidate.has_tables)
      return false;
    const std::string path = shown(*candidate.file);
    std::optional<TableHits> found =
        match_tables(*workspace_.index, candidate, path, encoded_pattern_, options_);
    if (!found)
      return false;
    std::ranges::move(found->hits, std::back_inserter(result.hits));
    if (!found->limit.empty())
      result.skipped.push_back({path, found->limit, true});
    return true;
  }

  /// Has LLVM parse the first file, and perhaps more. Returns how many it took.
  size_t match_some(Files files, BatchResult& result) const {
    std::deque<OpenFile> open; // their modules point into them, so they must not move
    JobBatch batch(options_.limits);
    for (uint64_t unpacked = 0;
         open.size() < files.size() && unpacked < most_unpacked_in_a_batch;) {
      if (!open.empty() && files[open.size()].has_tables)
        break;
      const TreeFile* file = files[open.size()].file;
      OpenFile& opened = open.emplace_back(*file);
      read(opened, result);
      unpacked += opened.input.unpacked_size();
      for (const ModuleSource& source : opened.modules.sources)
        batch.add(
            MatchJob{source.form(), encoded_pattern_, options_.ordered, file_name(file->path)},
            source.bytes(), source.transfer());
    }
    const std::vector<JobOutcome> outcomes = batch.run();
    std::span<const JobOutcome> rest = outcomes;
    for (const OpenFile& opened : open) {
      const size_t count = opened.modules.sources.size();
      finish(opened, std::exchange(rest, rest.subspan(count)).first(count), result);
    }
    return open.size();
  }

  void read(OpenFile& opened, BatchResult& result) const {
    const TreeFile& file = opened.file;
    if (file.stamp.size > options_.limits.max_size) {
      result.skipped.push_back(
          {shown(file), "larger than --max-size", is_named_as_module(file.path)});
      return;
    }
    opened.contents = file.path == standard_input_path
                          ? FileContents::standard_input(options_.limits.max_size)
                          : FileContents(std::string(file.path));
    if (!opened.contents) {
      result.skipped.push_back({shown(file), "unreadable: " + opened.contents.error(), true});
      return;
    }
    opened.input = open_input(file.path, opened.contents.bytes(), file.is_named, options_.limits);
    if (!opened.input.error.empty()) {
      result.skipped.push_back({shown(file), "unreadable: " + opened.input.error, true});
      return;
    }
    opened.modules = find_modules(opened.input, options_.verify, *file.conventions);
    if (const auto& unpacked = opened.input.unpacked; unpacked && !unpacked->losses.empty()) {
      result.skipped.push_back({shown(file), unpacked->problem(), file.is_named});
      return;
    }
    if (!file.is_named)
      return;
    // Of a file that is named outright, no hits must not pass for "it is not there".
    if (const auto& log = opened.modules.log; log && log->partial_dumps > 0)
      result.skipped.push_back({shown(file), counted(log->partial_dumps, "dump") +
                                                 " of less than a function cannot be matched"});
    else if (opened.modules.sources.empty())
      result.skipped.push_back({shown(file), "no module was found in it"});
  }

  void finish(const OpenFile& opened, std::span<const JobOutcome> outcomes,
              BatchResult& result) const {
    std::vector<ModuleMatches> found;
    for (const JobOutcome& outcome : outcomes) {
      MatchJob::Reply reply = outcome.reply_or_empty<MatchJob>();
      result.unparsed_modules += !reply.parsed && !outcome.met_limit();
      found.push_back({std::move(reply.matches), outcome.attachment});
    }
    // Such a module may well have hits, so the answer is not complete.
    if (const auto cut = std::ranges::find_if(outcomes, &JobOutcome::met_limit);
        cut != outcomes.end())
      result.skipped.push_back({shown(opened.file), cut->text, true});
    std::vector<FileHits> hits = hits_in_file(shown(opened.file), opened.modules, found, options_);
    if (opened.contents.shrank())
      result.skipped.push_back({shown(opened.file), FileContents::shrank_reason, true});
    else
      std::ranges::move(hits, std::back_inserter(result.hits));
  }

  const Pattern& pattern_;
  Workspace workspace_;
  const MatchOptions& options_;
  std::string encoded_pattern_;
  llvm::StringSet<> wanted_paths_; ///< as shown, when there is a `where`
  Tree walked_;
  std::vector<MatchCandidate> candidates_;
  MatchTotals totals_;
};

} // namespace

MatchTotals match_pattern(const Pattern& pattern, Workspace workspace, const MatchOptions& options,
                          const std::function<bool(FileHits&&)>& take) {
  return Run(pattern, std::move(workspace), options).run(take);
}

} // namespace irscan
