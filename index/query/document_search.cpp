// Each group starts as `maybe`, unless a filter on the file has decided it, and becomes `yes` at
// its first matching line. Groups that are still `maybe` at the end become `no`. Reading stops once
// the query as a whole is `no`, or is `yes` and no lines are wanted. Lines are collected on the
// way, and thrown away if the document turns out not to match.
#include "index/query/document_search.h"

#include "index/query/hit_places.h"

#include <algorithm>

namespace irscan {
namespace {

/// Gives the start of each line that holds one of a group's leads.
class LeadScan {
public:
  LeadScan(const std::vector<LiteralFinder>& leads, std::string_view text)
      : leads_(leads), text_(text) {
    for (const LiteralFinder& lead : leads)
      next_.push_back(lead.find(text, 0));
  }

  /// `from` starts a line. Gives the size of the text when there is no further line.
  size_t next_line(size_t from) {
    if (leads_.empty())
      return from;
    size_t first = std::string_view::npos;
    for (size_t i = 0; i < leads_.size(); ++i) {
      if (next_[i] < from)
        next_[i] = leads_[i].find(text_, from);
      first = std::min(first, next_[i]);
    }
    return first == std::string_view::npos ? text_.size() : line_start(text_, first);
  }

private:
  const std::vector<LiteralFinder>& leads_;
  std::string_view text_;
  std::vector<size_t> next_;
};

} // namespace

DocumentSearch::DocumentSearch(const CompiledQuery& query, std::vector<Truth> truths,
                               const LineOptions& options)
    : query_(query), truths_(std::move(truths)), options_(options) {}

void DocumentSearch::set_document(std::string_view text, Language language) {
  if (query_.needs_document())
    document_.emplace(text, language);
}

bool DocumentSearch::wants_more() const {
  const Truth truth = query_.evaluate(truths_);
  return truth == Truth::maybe ||
         (truth == Truth::yes && !options_.files_only && query_.reads_lines());
}

void DocumentSearch::read(const Passage& passage) {
  result_.bytes_searched += passage.text.size();
  for (size_t i = 0; i < truths_.size() && wants_more(); ++i) {
    const Group& group = query_.groups()[i];
    const bool is_open = truths_[i] == Truth::maybe ||
                         (truths_[i] == Truth::yes && group.reads_lines && keeps_lines(group));
    if (is_open && scan(group, passage))
      truths_[i] = Truth::yes;
  }
  keep_found_lines(passage);
}

void DocumentSearch::read_alone(const Passage& passage) {
  // As in a disassembly, all of it is known to be one module.
  set_document(passage.text, Language::bc);
  read(passage);
}

bool DocumentSearch::scan(const Group& group, const Passage& passage) {
  constexpr size_t lines_between_polls = 4096;
  const std::string_view text = passage.text;
  const size_t mark_size = passage.offset == 0 ? byte_order_mark_size(text) : 0;
  const bool finds_hits = options_.find_spans && keeps_lines(group);
  const size_t known_lines = found_.size();
  LeadScan leads(group.leads, text);
  size_t tried = 0;
  for (size_t start = leads.next_line(0); start < text.size();) {
    if (++tried % lines_between_polls == 0 && options_.cancelled && (*options_.cancelled)())
      break;
    const size_t next = next_line_start(text, start);
    const size_t first = std::max(start, mark_size);
    const Line line{without_line_ending(text.substr(first, next - first)),
                    document_ ? &*document_ : nullptr};
    const size_t known_hits = hits_.size();
    if (!group.matches(line, finds_hits ? &hits_ : nullptr))
      hits_.resize(known_hits);
    else if (keeps_lines(group))
      found_.push_back({start, known_hits, hits_.size() - known_hits});
    else
      return true;
    start = leads.next_line(next);
  }
  return found_.size() > known_lines;
}

void DocumentSearch::keep_found_lines(const Passage& passage) {
  if (truths_.size() > 1)
    std::ranges::stable_sort(found_, {}, &Found::line);
  std::vector<HitLine>& lines = result_.lines;
  if (lines.empty())
    lines.reserve(std::min<uint64_t>(found_.size(), options_.lines_per_file));
  LineCounter counter(passage.text, passage.first_line);
  for (auto found = found_.begin(); found != found_.end();) {
    const size_t start = found->line;
    const auto line_end =
        std::find_if(found, found_.end(), [&](const Found& other) { return other.line != start; });
    if (lines.size() >= options_.lines_per_file) {
      ++result_.omitted;
      found = line_end;
      continue;
    }
    HitLine& line = lines.emplace_back(make_hit_line(passage.text, start, counter.line_at(start)));
    for (; found != line_end; ++found)
      for (const std::string_view hit :
           std::span(hits_).subspan(found->first_hit, found->hit_count))
        line.spans.push_back(Span::of(hit, passage.text.substr(line.offset)));
    merge_spans(line.spans);
    line.offset += passage.offset;
  }
  found_.clear();
  hits_.clear();
}

void DocumentSearch::add_places(FileHits& hits) {
  if (document_)
    irscan::add_places(hits.lines, document_->regions());
}

std::optional<FileHits> DocumentSearch::finish() {
  std::ranges::replace(truths_, Truth::maybe, Truth::no);
  if (query_.evaluate(truths_) != Truth::yes)
    return std::nullopt;
  return std::move(result_);
}

} // namespace irscan
