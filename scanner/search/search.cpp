// A search has two phases. The constructor plans it (plan.cpp), which gives a sorted list of
// candidate files. `run` then searches each (file_search.cpp). When there is little to read, it
// does so on the calling thread. Otherwise a oneTBB pipeline cuts the list into batches, searches
// them in parallel, and delivers their hits in the list's order, so the output does not depend on
// the number of threads.
#include "scanner/search/search.h"

#include "index/query/narrow.h"
#include "scanner/inputs/intrinsic_names.h"
#include "scanner/search/file_search.h"
#include "scanner/search/plan.h"
#include "support/terminal.h"
#include "support/text.h"

#include <fmt/format.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>

namespace irscan {
namespace {

// Work is measured in bytes to read. Opening a file costs as much as this many.
constexpr uint64_t work_per_file = 32 << 10;
constexpr uint64_t work_per_batch = 1 << 20;
/// Less work than this is done before other threads could have started.
constexpr uint64_t least_parallel_work = 8 << 20;

uint64_t work_of(const Candidate& candidate) {
  uint64_t bytes = candidate.entry == no_entry ? candidate.stamp.size : 0;
  for (const Candidate::Range& range : candidate.ranges)
    bytes += std::min(range.size, candidate.stamp.size);
  return work_per_file + bytes;
}

/// The end of the run of candidates from `first` on that makes up `work`.
size_t end_of_work(const std::vector<Candidate>& candidates, size_t first, uint64_t work) {
  for (uint64_t done = 0; first < candidates.size() && done < work; ++first)
    done += work_of(candidates[first]);
  return first;
}

ScanResult scan_roots(const Workspace& workspace, const Limits& limits) {
  ScanOptions options{.limits = limits};
  options.workspace.index_folder = workspace.index_folder;
  options.workspace.no_index = workspace.index_folder.empty();
  for (const Root& root : workspace.roots) {
    if (root.path == standard_input_path)
      throw Error(
          "standard input has no verdicts, passes or triples to search by; scan it instead");
    options.workspace.paths.push_back(root.name());
    if (!root.indexed)
      options.workspace.selection = root.selection;
  }
  return scan(options);
}

/// Fetching the names may start a worker, so a query that names no intrinsic gets none.
IntrinsicNames intrinsics_for(const Query& query, const Workspace& workspace,
                              const Limits& limits) {
  if (std::ranges::count(query.all_atoms(), Field::intrinsic, &Atom::field) == 0)
    return {};
  return intrinsic_names(limits, workspace.index.get());
}

/// An atom that is written as for machine IR but looks only at IR, such as `operand:$eax` or
/// `op:SUB*`; null if there is none.
const Atom* find_atom_that_lacks_lang_mir(const CompiledQuery& query) {
  for (const Group& group : query.groups())
    for (const Atom& atom : group.source.atoms)
      if (group.machine_ir == MachineIr::unasked &&
          ((atom.field == Field::operand && atom.value.starts_with('$')) ||
           (atom.field == Field::op && std::ranges::any_of(atom.value, ascii::is_upper) &&
            !names_machine_opcode(atom))))
        return &atom;
  return nullptr;
}

} // namespace

bool needs_findings(const Query& query) {
  return std::ranges::any_of(query.all_atoms(),
                             [](const Atom* atom) { return needs_findings(atom->field); });
}

void check_query(const Query& query) {
  const CompiledQuery compiled(query, IntrinsicNames());
  const FileFilters filters(compiled);
}

std::string describe_index_problem(const Workspace& workspace) {
  return fmt::format("the index cannot be used ({}), so the files are read directly; 'irscan scan' "
                     "rebuilds it",
                     workspace.index_problem);
}

struct Search::State {
  State(const Query& source, Workspace roots, SearchOptions settings)
      : intrinsics(intrinsics_for(source, roots, settings.limits)),
        query(source, intrinsics, settings.cancelled), filters(query, settings.visits_machine_ir),
        workspace(std::move(roots)), options(std::move(settings)) {}

  IntrinsicNames intrinsics;
  CompiledQuery query;
  FileFilters filters;
  Workspace workspace;
  SearchOptions options;
  Plan plan;
  std::vector<std::string> notices;
};

Search::Search(const Query& query, Workspace workspace, SearchOptions options)
    : Search(Unchecked{}, query, std::move(workspace), std::move(options)) {
  check_intrinsic_names();
}

Search::Search(Unchecked, const Query& query, Workspace workspace, SearchOptions options)
    : state_(std::make_unique<State>(query, std::move(workspace), std::move(options))) {
  State& state = *state_;
  std::shared_ptr<const ScanResult>& findings = state.options.findings;
  if (!findings && (state.options.wants_records || needs_findings(query)))
    findings = std::make_shared<ScanResult>(scan_roots(state.workspace, state.options.limits));
  const PlanInput input{state.query, state.filters, state.workspace, findings.get(),
                        state.options.cached};
  state.plan = state.workspace.even_if_damaged([&] { return make_plan(input); });
  if (state.options.admits)
    std::erase_if(state.plan.candidates, std::not_fn(state.options.admits));
  if (!state.workspace.index_problem.empty())
    state.notices.push_back(describe_index_problem(state.workspace));
  if (const Atom* atom = find_atom_that_lacks_lang_mir(state.query))
    state.notices.push_back(fmt::format(
        "'{}' is looked for in machine IR only with lang:mir or a machine opcode beside it",
        atom->value));
}

bool Search::may_be_called(const Atom& intrinsic) const {
  const Query calls = Query::group({{Field::intrinsic, intrinsic.value, intrinsic.form},
                                    {Field::in, "code"},
                                    {Field::in, "check"}});
  SearchOptions options = state_->options;
  options.files_only = true;
  const Search search(Unchecked{}, calls, state_->workspace, std::move(options));
  const SearchTotals found = search.run([](FileHits&&) { return false; });
  return found.files > 0 || found.cancelled;
}

void Search::check_intrinsic_names() {
  const bool can_read_twice =
      std::ranges::count(state_->workspace.roots, standard_input_path, &Root::path) == 0;
  for (const Atom* atom : state_->query.query().all_atoms()) {
    if (atom->field != Field::intrinsic || atom->has_wildcard() ||
        state_->intrinsics.knows(full_intrinsic_name(atom->value)) ||
        (can_read_twice && may_be_called(*atom)))
      continue;
    std::string sentence =
        fmt::format("LLVM {} has no intrinsic '{}'", llvm_version(), atom->value);
    if (std::string_view nearest = state_->intrinsics.nearest(full_intrinsic_name(atom->value));
        consume(nearest, intrinsic_prefix)) {
      sentence += fmt::format("; did you mean '{}'?", nearest);
      if (can_read_twice)
        throw QueryError(sentence, atom->source);
    }
    state_->notices.push_back(sentence);
  }
}

Search::~Search() = default;

const std::vector<Candidate>& Search::candidates() const { return state_->plan.candidates; }
const std::vector<std::string>& Search::notices() const { return state_->notices; }

std::string Search::explain() const {
  const Plan& plan = state_->plan;
  std::string text = fmt::format("query  {}\n", to_string(state_->query.query()));
  for (size_t i = 0; i < plan.group_blocks.size(); ++i) {
    const Group& group = state_->query.groups()[i];
    text += fmt::format("group  {}\n       ", to_string(group.source));
    if (!group.reads_lines)
      text += "filters files\n";
    else if (!plan.group_blocks[i])
      text +=
          state_->workspace.index ? "has no term to narrow by\n" : "has no index to narrow by\n";
    else
      text += fmt::format("{}: {}\n", describe_terms(group.requirements),
                          counted(*plan.group_blocks[i], "block"));
  }
  uint64_t bytes = 0;
  for (const Candidate& candidate : plan.candidates)
    bytes += work_of(candidate) - work_per_file;
  return text +
         fmt::format(
             "files  {} of {}, {}\nread   {}; {} not in the index{}\n",
             with_commas(plan.candidates.size()), with_commas(plan.files_seen),
             plan.walked ? "as they are on disk" : "as the index has them", counted(bytes, "byte"),
             counted(std::ranges::count(plan.candidates, no_entry, &Candidate::entry), "file"),
             state_->query.needs_document() ? "; the lexer decides" : "");
}

Search::Outcome Search::search_file(const Candidate& candidate,
                                    const DocumentVisitor& visit) const {
  const State& state = *state_;
  return FileSearcher{state.query, state.filters, state.options, state.workspace.index.get()}
      .search(candidate, visit);
}

Search::Outcome Search::search_file_with(const Candidate& candidate,
                                         const SearchOptions& options) const {
  const State& state = *state_;
  return FileSearcher{state.query, state.filters, options, state.workspace.index.get()}.search(
      candidate, {});
}

SearchTotals Search::run(const std::function<bool(FileHits&&)>& take,
                         const DocumentVisitor& visit) const {
  const std::vector<Candidate>& all = candidates();
  const std::function<bool()>& cancelled = state_->options.cancelled;
  SearchTotals totals{.skipped = state_->plan.skipped};
  size_t delivered = 0;
  std::atomic<bool> stopped = false;

  auto deliver = [&](Outcome& outcome) {
    // A file that was cancelled half way must not pass for searched.
    totals.cancelled |= !stopped && cancelled && cancelled();
    if (totals.cancelled || stopped) {
      stopped = true;
      return;
    }
    const Candidate& candidate = all[delivered++];
    if (!outcome.problem.empty())
      totals.skipped.push_back({candidate.path, std::move(outcome.problem), outcome.is_error});
    totals.files += outcome.hits.empty() ? 0 : 1;
    for (FileHits& hits : outcome.hits)
      if (!take(std::move(hits)))
        stopped = true;
  };

  if (end_of_work(all, 0, least_parallel_work) == all.size()) {
    for (size_t i = 0; i < all.size() && !stopped; ++i) {
      Outcome outcome = search_file(all[i], visit);
      deliver(outcome);
    }
    return totals;
  }

  struct Batch {
    size_t first = 0;
    std::vector<Outcome> outcomes;
  };
  size_t first = 0;
  auto next_batch = [&](tbb::flow_control& flow) {
    if (first == all.size() || stopped)
      flow.stop();
    const size_t begin = std::exchange(first, end_of_work(all, first, work_per_batch));
    return Batch{begin, std::vector<Outcome>(first - begin)};
  };
  auto search_batch = [&](Batch batch) {
    for (size_t i = 0; i < batch.outcomes.size() && !stopped && !(cancelled && cancelled()); ++i)
      batch.outcomes[i] = search_file(all[batch.first + i], visit);
    return batch;
  };
  auto deliver_batch = [&](Batch batch) { std::ranges::for_each(batch.outcomes, deliver); };
  constexpr size_t batches_per_thread = 8;
  tbb::parallel_pipeline(
      batches_per_thread * tbb::this_task_arena::max_concurrency(),
      tbb::make_filter<void, Batch>(tbb::filter_mode::serial_in_order, next_batch) &
          tbb::make_filter<Batch, Batch>(tbb::filter_mode::parallel, search_batch) &
          tbb::make_filter<Batch, void>(tbb::filter_mode::serial_in_order, deliver_batch));
  return totals;
}

} // namespace irscan
