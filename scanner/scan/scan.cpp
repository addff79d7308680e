#include "scanner/scan/scan.h"

#include "scanner/scan/conclude.h"
#include "scanner/scan/examine.h"
#include "scanner/scan/identical_files.h"
#include "scanner/scan/new_segments.h"
#include "scanner/scan/refresh.h"
#include "support/paths.h"
#include "support/stopwatch.h"
#include "support/terminal.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <unistd.h>

namespace irscan {
namespace {

// A batch pays for one round trip to the worker, and the last batch keeps the other threads idle.
constexpr uint64_t batch_bytes = 768 << 10;
constexpr uint64_t cost_of_a_file = 2 << 10; // in bytes that take as long

struct Scan {
  const ScanOptions& options;
  ScanResult result;
  std::optional<IndexWriter> writer;
  std::optional<NewSegments> segments;
  std::optional<Examiner> examiner;
  std::vector<uint32_t> pending; ///< the files that must be read
  Stopwatch stage;

  void end_stage(const char* name) { result.stages.push_back({name, stage.lap()}); }

  std::string index_name() const {
    return relative_path(result.workspace.index_folder, result.workspace.current_folder);
  }
  void give_up_writing(const Error& error) {
    result.notices.push_back(
        fmt::format("cannot write the index in {}: {}", index_name(), error.what()));
  }
};

void lock_index(Scan& scan) {
  Workspace& workspace = scan.result.workspace;
  const bool worth_an_index = std::ranges::any_of(workspace.roots, [](const Root& root) {
    return is_lasting(root) && (root.indexed || access(root.path.c_str(), F_OK) == 0);
  });
  if (!scan.options.write_index || workspace.index_folder.empty() || !worth_an_index)
    return;
  try {
    scan.writer.emplace(workspace.index_folder, [&] {
      notice(fmt::format("waiting for another scan to finish with {}", scan.index_name()));
    });
  } catch (const Error& error) {
    scan.give_up_writing(error);
    return;
  }
  workspace = open_workspace(scan.options.workspace); // as the last writer left it
}

void check_index(Scan& scan) {
  Workspace& workspace = scan.result.workspace;
  try {
    if (workspace.index)
      workspace.index->check_all();
  } catch (const DamagedData& damage) {
    workspace.drop_index(damage.what());
  }
  if (!workspace.index_problem.empty())
    scan.result.notices.push_back(fmt::format("{} the index in {}: {}",
                                              scan.writer ? "rebuilding" : "not using",
                                              scan.index_name(), workspace.index_problem));
}

void recall_unchanged_files(Scan& scan) {
  const Index* index = scan.result.workspace.index.get();
  if (scan.writer)
    scan.segments.emplace(*scan.writer, index != nullptr ? index->segments().size() : 0);
  scan.examiner.emplace(scan.options, scan.result, scan.segments ? &*scan.segments : nullptr);
  std::vector<uint8_t> recalled(scan.result.files.size());
  tbb::parallel_for(tbb::blocked_range<uint32_t>(0, recalled.size(), 1024), [&](const auto& range) {
    for (uint32_t file = range.begin(); file < range.end(); ++file)
      recalled[file] = scan.examiner->recall_unchanged(file);
  });
  for (uint32_t file = 0; file < recalled.size(); ++file)
    if (recalled[file] == 0)
      scan.pending.push_back(file);
  scan.result.files_read = scan.pending.size();
}

/// Large files go first, largest first, so that none is left to run alone at the end. Small ones
/// stay in the order of their paths, as neighbours share their terms and their folder. The last
/// batches shrink, so that threads finish together even if some files are far slower than their
/// size.
std::vector<std::span<const uint32_t>> plan_batches(Scan& scan) {
  auto size_of = [&](uint32_t file) { return scan.result.tree.files[file].stamp.size; };
  uint64_t left = 0;
  for (const uint32_t file : scan.pending)
    left += size_of(file) + cost_of_a_file;
  const uint64_t threads = tbb::this_task_arena::max_concurrency();
  auto limit = [&] { return std::min(batch_bytes, left / 8 / threads); };
  const auto small = std::ranges::stable_partition(
      scan.pending, [&](uint32_t file) { return size_of(file) >= limit() / 2; });
  std::ranges::sort(scan.pending.begin(), small.begin(), std::greater(), size_of);

  std::vector<std::span<const uint32_t>> batches;
  for (auto next = scan.pending.begin(); next != scan.pending.end();) {
    const auto first = next;
    uint64_t bytes = 0;
    for (; next != scan.pending.end() && bytes <= limit(); ++next)
      bytes += size_of(*next) + cost_of_a_file;
    left -= bytes;
    batches.emplace_back(first, next);
  }
  return batches;
}

void examine_pending_files(Scan& scan) {
  auto bytes_in = [&](std::span<const uint32_t> files) {
    uint64_t bytes = 0;
    for (const uint32_t file : files)
      bytes += scan.result.tree.files[file].stamp.size;
    return bytes;
  };
  const uint64_t total = bytes_in(scan.pending);
  const auto runs = take_identical_files(scan.result.tree, scan.pending);
  auto batches = plan_batches(scan);
  batches.insert(batches.begin(), runs.begin(), runs.end());
  std::atomic<uint64_t> done = 0;
  // Whichever task a thread steals, it takes the next batches, which keeps the planned order.
  std::atomic<size_t> next = 0;
  tbb::parallel_for(
      size_t{0}, std::min<size_t>(batches.size(), tbb::this_task_arena::max_concurrency()),
      [&](size_t) {
        const KeepLargeWorkers keep;
        for (size_t number = next++;
             number < batches.size() && !tbb::is_current_task_group_canceling(); number = next++) {
          const auto batch = batches[number];
          if (number < runs.size())
            scan.examiner->examine_identical(batch);
          else
            scan.examiner->examine(batch);
          if (scan.options.on_progress)
            scan.options.on_progress(done += bytes_in(batch), total);
        }
      },
      tbb::simple_partitioner());
}

void write_index(Scan& scan) {
  try {
    refresh_index(*scan.writer, scan.options, scan.result, scan.examiner->states(),
                  scan.segments->finish());
  } catch (const Error& error) {
    scan.give_up_writing(error);
  }
}

void list_skipped_files(Scan& scan) {
  ScanResult& result = scan.result;
  result.skipped = result.tree.skipped;
  for (size_t number = 0; number < result.files.size(); ++number) {
    const FileState& state = scan.examiner->states()[number];
    ScannedFile& file = result.files[number];
    if (state.error.empty()) {
      note_if_skipped(result, file, state.entry);
    } else {
      result.skipped.push_back({file.path, "unreadable: " + state.error, true});
      for (size_t llvm = 0; llvm < result.llvms.size(); ++llvm)
        file.record_of(llvm) = {};
      file.kind = FileKind::binary; // so that no later step tries it again
    }
  }
}

/// One notice stands for all, since a limit of the machine's may hit thousands of files.
void note_files_left_for_later(Scan& scan) {
  const std::vector<FileState>& states = scan.examiner->states();
  const auto is_left = [](const FileState& state) { return !state.notice.empty(); };
  const auto first = std::ranges::find_if(states, is_left);
  if (first == states.end())
    return;
  const size_t others = std::count_if(first + 1, states.end(), is_left);
  scan.result.notices.push_back(fmt::format(
      "{}: {}. The next scan tries {} again", scan.result.files[first - states.begin()].path,
      first->notice, others == 0 ? "it" : "it and " + counted(others, "other file")));
}

/// A scan of some PATHs that has replaced a damaged index leaves the other roots to fill in.
void rebuild_other_roots(const ScanOptions& options, const Workspace& workspace) {
  const RootsByPath scanned(workspace.roots);
  if (std::ranges::all_of(workspace.recorded_roots,
                          [&](const IndexRoot& root) { return scanned.has(root.path); }))
    return;
  ScanOptions all_roots = options;
  all_roots.workspace = {.index_folder = workspace.index_folder};
  scan(all_roots);
}

std::string flags_for_verdicts(const ScanOptions& options) {
  const Limits usual;
  std::string flags;
  if (options.verify.ignore_run_lines)
    flags += " --ignore-run-lines";
  if (options.verify.allow_incomplete_ir)
    flags += " --allow-incomplete-ir";
  if (options.limits.timeout_seconds != usual.timeout_seconds)
    flags += fmt::format(" --timeout {}", options.limits.timeout_seconds);
  if (options.limits.max_size != usual.max_size)
    flags += fmt::format(" --max-size {}", options.limits.max_size);
  if (options.limits.max_memory != usual.max_memory)
    flags += fmt::format(" --max-memory {}", options.limits.max_memory);
  return flags;
}

} // namespace

ScanResult scan(const ScanOptions& options) {
  const Stopwatch whole;
  Scan scan{options, {open_workspace(options.workspace)}};
  lock_index(scan);
  check_index(scan);
  scan.end_stage("open the index");
  scan.result.tree = walk(scan.result.workspace);
  scan.end_stage("walk");
  recall_unchanged_files(scan);
  scan.end_stage("recall unchanged files");
  examine_pending_files(scan);
  scan.end_stage("examine the others");
  std::ranges::move(scan.examiner->thread_times(), std::back_inserter(scan.result.stages));
  if (scan.writer) {
    write_index(scan);
    scan.writer.reset();
    if (!scan.result.workspace.index_problem.empty())
      rebuild_other_roots(options, scan.result.workspace);
    scan.end_stage("write the index");
  }
  list_skipped_files(scan);
  note_files_left_for_later(scan);
  conclude(scan.result, options.verify, options.limits);
  scan.end_stage("settle statuses");
  scan.result.flags = flags_for_verdicts(options);
  scan.result.seconds = whole.seconds();
  return std::move(scan.result);
}

} // namespace irscan
