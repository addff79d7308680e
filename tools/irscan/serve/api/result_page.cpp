// Fills one page of results while reading as few files as it can.
//
// A search's candidates are the files that the index could not rule out; which of them match is
// known only once they are read. They are read in batches, each about as long as the number of
// matches that the page still needs, so `limit=25` reads about 25 files if most candidates match.
// Files before and after the page are only counted: by the index where its answer is exact, and
// otherwise by reading each up to its first hit (or to its end, if lines are counted too).
#include "tools/irscan/serve/api/result_page.h"

#include "support/characters.h"
#include "support/utf8.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <numeric>
#include <ranges>

namespace irscan {
namespace {

/// A query such as `verdict:invalid` finds files but no lines, so their diagnostics are shown.
void write_first_diagnostics(JsonWriter& json, const FileRecord& record) {
  auto all = record.modules | std::views::transform(&ModuleResult::diagnostics) | std::views::join;
  json.objects("diagnostics", all | std::views::take(10),
               [&](const Diagnostic& diagnostic) { write_diagnostic(json, diagnostic); });
}

constexpr size_t longest_batch = 4096;
constexpr size_t longest_kept_batch = 64; // their lines are in memory before their size is checked
constexpr size_t longest_serial_batch = 32;

/// The index's terms are tokens in lower case. So where a query asks only whether such tokens are
/// in a file, the files that the index cannot rule out are those that match. `zext AND sext` is
/// such a query; `zext sext` is not, as both must be on one line.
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

class BatchReader {
public:
  BatchReader(const Call& call, const Query& query, SearchOptions options)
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

  const std::vector<std::string>& notices() const { return search_.notices(); }

  std::vector<FileOutcome> read(Candidates batch) const { return read(batch, options_); }

  std::vector<FileOutcome> count(Candidates batch, bool counts_lines) const {
    SearchOptions options = options_;
    options.lines_per_file = options.before = options.after = 0;
    options.find_spans = false;
    options.files_only = !counts_lines;
    return read(batch, options);
  }

private:
  std::vector<FileOutcome> read(Candidates batch, const SearchOptions& options) const {
    std::vector<FileOutcome> outcomes(batch.size());
    std::vector<size_t> unsettled;
    for (size_t i = 0; i < batch.size(); ++i) {
      outcomes[i].matches = options.files_only && is_settled_ && batch[i]->entry != no_entry &&
                            batch[i]->indexed.document_count == 1;
      if (!outcomes[i].matches)
        unsettled.push_back(i);
    }
    const auto read_one = [&](size_t number) {
      if (call_.deadline.has_passed())
        return;
      FileOutcome& file = outcomes[unsettled[number]];
      file.outcome = search_.search_file_with(*batch[unsettled[number]], options);
      file.matches = !file.outcome.hits.empty();
    };
    // When other requests keep the cores busy, sharing the work out only adds waiting.
    static constinit std::mutex all_cores;
    std::unique_lock has_all_cores(all_cores, std::defer_lock);
    if (unsettled.size() > longest_serial_batch && has_all_cores.try_lock())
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

PageRequest PageRequest::of(const Address& address) {
  constexpr std::string_view countings[] = {"files", "lines", "none"};
  constexpr uint32_t most_context = 100;
  return {Window::of(address, 25), address.number("lines", 10),
          address.number("context", 0, most_context), Counting(address.choice("total", countings))};
}

uint64_t ResultPage::files_until_change() const {
  const Window& window = request_.window;
  if (files_ < window.end())
    return (files_ < window.start ? window.start : window.end()) - files_;
  return request_.counting == Counting::none ? 1 : UINT64_MAX;
}

bool ResultPage::is_complete() const {
  return request_.counting == Counting::none && files_ > request_.window.end();
}

void ResultPage::add_file(std::vector<FileHits> hits) {
  constexpr size_t json_per_line = 64;
  const bool is_kept = keeps_next();
  const Snapshot& snapshot = call_.snapshot;
  if (is_kept && !snapshot.resolve(call_.file(hits.front().path).absolute))
    return;
  ++files_;
  for (FileHits& document : hits) {
    lines_ += document.count();
    if (!is_kept)
      continue;
    for (const HitLine& line : document.lines)
      reply_size_ += line.text.size() + line.spans.size() * sizeof(Span) + json_per_line;
    hits_.push_back(std::move(document));
  }
  if (reply_size_ > max_reply_size)
    throw HttpError(422,
                    fmt::format("the reply would pass the limit of {} MB; ask for fewer files, "
                                "or for fewer lines of each",
                                max_reply_size >> 20));
}

void ResultPage::write(JsonWriter& json) const {
  const auto if_known = [](bool is_known, uint64_t number) {
    return is_known ? std::optional(number) : std::nullopt;
  };
  json.member("start", request_.window.start);
  json.member("next", if_known(files_ > request_.window.end(), request_.window.end()));
  json.key("total").object([&] {
    json.member("files", if_known(!is_complete(), files_));
    json.member("lines", if_known(request_.counting == Counting::lines, lines_));
  });
  json.objects("files", hits_, [&](const FileHits& hits) {
    write_path(json, hits.path);
    json.member_or_null("part", hits.part).member("count", hits.count());
    json.objects("lines", hits.lines, [&](const HitLine& line) { write_line(json, line); });
    if (hits.count() == 0)
      write_first_diagnostics(json, call_.file(hits.path).record);
  });
  write_skipped_files(json, skipped_);
  json.values("notices", notices_);
  json.member("generation", call_.snapshot.generation());
  json.member("milliseconds", call_.deadline.milliseconds_taken());
}

void write_line(JsonWriter& json, const HitLine& line) {
  std::string text;
  size_t copied = 0;
  const auto copy_up_to = [&](size_t end) {
    // An expression can match one byte of a character.
    while (end < line.text.size() && !starts_character(line.text[end]))
      ++end;
    if (end > copied)
      text += as_utf8(Span{std::exchange(copied, end), end}.in(line.text));
    return text.size();
  };
  json.member("line", line.number).member("offset", line.offset);
  json.key("hits").array([&] {
    for (const Span span : line.spans)
      json.array([&] {
        json.value(copy_up_to(span.begin));
        json.value(copy_up_to(span.end));
      });
  });
  copy_up_to(line.text.size());
  json.member("text", text);
  if (line.is_context)
    json.member("context", true);
  if (line.place && !line.place->function.empty())
    json.member("function", line.place->function);
  if (line.place && !line.place->dump.empty())
    json.member("dump", line.place->dump);
  if (!line.related.empty())
    json.objects("related", line.related, [&](const RelatedLine& related) {
      json.member("line", related.number).member("text", related.text);
    });
  if (!line.bindings.empty())
    json.key("bindings").object([&] {
      for (const Binding& binding : line.bindings)
        json.member(binding.name, binding.value);
    });
}

ResultPage search_page(const Call& call, const Query& query, SearchOptions options,
                       const PageRequest& request, SortOrder order) {
  options.lines_per_file = request.lines_per_file;
  options.before = options.after = request.context;
  options.find_places = true;
  const BatchReader reader(call, query, std::move(options));
  const std::vector<const Candidate*> all = reader.candidates_in(order);
  ResultPage page(call, request);
  page.add_notices(reader.notices());
  // Where few candidates match, the batches grow so that threads can share them.
  size_t shortest_batch = 1;
  for (Candidates rest = all; !rest.empty() && !page.is_complete();) {
    const bool is_kept = page.keeps_next();
    const size_t size = std::min({std::max<size_t>(page.files_until_change(), shortest_batch),
                                  is_kept ? longest_kept_batch : longest_batch, rest.size()});
    shortest_batch = std::min(shortest_batch * 2, longest_batch);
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
