// Candidates are read in waves, each no longer than the page still needs. A file that is not on the
// page is only counted: by the index where that is exact, else by reading up to its first hit.
#include "tools/irscan/serve/api/result_page.h"

#include "support/characters.h"

#include <tbb/parallel_for.h>

#include <numeric>

namespace irscan {
namespace {

constexpr size_t longest_wave = 4096;
constexpr size_t longest_kept_wave = 64; // their lines are in memory before their size is checked
constexpr size_t longest_serial_wave = 32;

/// The index's terms are tokens in lower case. So where a query asks only whether such tokens are
/// in a file, the files that the index cannot rule out are those that match.
bool is_settled_by_index(const Query& query) {
  size_t tokens = 0;
  for (const Atom& atom : query.atoms) {
    const bool is_token = atom.field == Field::full && atom.form != Atom::Form::regex &&
                          !atom.negated && atom.value.size() < max_term_size &&
                          std::ranges::all_of(atom.value, ascii::is_word);
    if (!filters_files(atom.field) && (!is_token || ++tokens > 1))
      return false;
  }
  return query.kind != Query::Kind::negation &&
         std::ranges::all_of(query.children, is_settled_by_index);
}

struct FileOutcome {
  bool matches = false;
  Search::Outcome outcome;
};

using Candidates = std::span<const Candidate* const>;

class WaveReader {
public:
  WaveReader(const Call& call, const Query& query, SearchOptions options)
      : call_(call), options_(std::move(options)), is_settled_(is_settled_by_index(query)),
        search_(query, call.snapshot.scan()->workspace, options_) {}

  std::vector<const Candidate*> candidates_in(SortOrder order) const {
    std::vector<const Candidate*> all;
    all.reserve(search_.candidates().size());
    for (const Candidate& candidate : search_.candidates())
      all.push_back(&candidate);
    if (order == SortOrder::lastmodtime)
      std::ranges::stable_sort(all, std::greater(),
                               [](const Candidate* file) { return file->stamp.modified_ns; });
    if (order == SortOrder::relevancy)
      put_most_lines_first(all);
    return all;
  }

  std::vector<FileOutcome> read(Candidates wave) const { return read(wave, options_); }

  std::vector<FileOutcome> count(Candidates wave, bool counts_lines) const {
    SearchOptions options = options_;
    options.lines_per_file = options.before = options.after = 0;
    options.find_spans = false;
    options.files_only = !counts_lines;
    return read(wave, options);
  }

private:
  std::vector<FileOutcome> read(Candidates wave, const SearchOptions& options) const {
    std::vector<FileOutcome> outcomes(wave.size());
    std::vector<size_t> unsettled;
    for (size_t i = 0; i < wave.size(); ++i) {
      outcomes[i].matches = options.files_only && is_settled_ && wave[i]->entry != no_entry &&
                            wave[i]->indexed.document_count == 1;
      if (!outcomes[i].matches)
        unsettled.push_back(i);
    }
    const auto read_one = [&](size_t number) {
      if (call_.deadline.has_passed())
        return;
      FileOutcome& file = outcomes[unsettled[number]];
      file.outcome = search_.search_file_with(*wave[unsettled[number]], options);
      file.matches = !file.outcome.hits.empty();
    };
    // When other requests keep the cores busy, sharing the work out only adds waiting.
    static constinit std::mutex all_cores;
    std::unique_lock has_all_cores(all_cores, std::defer_lock);
    if (unsettled.size() > longest_serial_wave && has_all_cores.try_lock())
      tbb::parallel_for(size_t{0}, unsettled.size(), read_one);
    else
      std::ranges::for_each(std::views::iota(size_t{0}, unsettled.size()), read_one);
    call_.deadline.check();
    return outcomes;
  }

  void put_most_lines_first(std::vector<const Candidate*>& all) const {
    std::vector<uint64_t> lines;
    for (const FileOutcome& file : count(all, true))
      lines.push_back(std::transform_reduce(file.outcome.hits.begin(), file.outcome.hits.end(),
                                            uint64_t{0}, std::plus(),
                                            std::mem_fn(&FileHits::count)));
    std::ranges::stable_sort(all, std::greater(), [&](const Candidate* file) {
      return lines[file - search_.candidates().data()];
    });
  }

  const Call& call_;
  SearchOptions options_;
  bool is_settled_;
  Search search_;
};

} // namespace

ResultPage search_page(const Call& call, const Query& query, SearchOptions options,
                       const PageRequest& request, SortOrder order) {
  options.lines_per_file = request.lines_per_file;
  options.before = options.after = request.context;
  const WaveReader reader(call, query, std::move(options));
  const std::vector<const Candidate*> all = reader.candidates_in(order);
  ResultPage page(call, request);
  // Where few candidates match, the waves grow so that threads can share them.
  size_t shortest_wave = 1;
  for (Candidates rest = all; !rest.empty() && !page.is_complete();) {
    const bool is_kept = page.keeps_next();
    const size_t size = std::min({std::max<size_t>(page.files_until_change(), shortest_wave),
                                  is_kept ? longest_kept_wave : longest_wave, rest.size()});
    shortest_wave = std::min(shortest_wave * 2, longest_wave);
    for (FileOutcome& file :
         is_kept ? reader.read(rest.first(size))
                 : reader.count(rest.first(size), request.counting == Counting::lines)) {
      if (page.is_complete() || (page.keeps_next() && !is_kept))
        break;
      if (!file.outcome.problem.empty())
        page.add_skipped({rest.front()->path, std::move(file.outcome.problem)});
      if (file.matches)
        page.add_file(std::move(file.outcome.hits));
      rest = rest.subspan(1);
    }
  }
  return page;
}

} // namespace irscan
