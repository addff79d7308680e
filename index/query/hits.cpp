#include "index/query/hits.h"

#include <algorithm>

namespace irscan {

uint64_t FileHits::count() const {
  return omitted + std::ranges::count(lines, false, &HitLine::is_context);
}

std::string FileHits::title() const { return part.empty() ? path : path + '(' + part + ')'; }

HitLine make_hit_line(std::string_view text, size_t start, uint32_t number) {
  if (number == 1 && start == 0)
    start = byte_order_mark_size(text);
  const std::string_view whole = text.substr(start, next_line_start(text, start) - start);
  const std::string_view line = without_line_ending(whole);
  const std::string_view ending = std::string_view("\r\n").substr(2 - (whole.size() - line.size()));
  return {.number = number, .offset = start, .text = std::string(line), .ending = ending};
}

std::vector<HitLine> lines_of_spans(std::string_view text, std::span<const Span> spans) {
  std::vector<HitLine> lines;
  LineCounter counter(text);
  for (const Span span : spans) {
    const uint32_t number = counter.line_at(span.begin);
    if (lines.empty() || lines.back().number != number)
      lines.push_back(make_hit_line(text, line_start(text, span.begin), number));
    HitLine& line = lines.back();
    auto within_line = [&](size_t offset) {
      return std::clamp<size_t>(offset, line.offset, line.offset + line.text.size()) - line.offset;
    };
    line.spans.push_back({within_line(span.begin), within_line(span.end)});
  }
  return lines;
}

void keep_first_lines(FileHits& hits, uint64_t most) {
  if (hits.lines.size() <= most)
    return;
  hits.omitted += hits.lines.size() - most;
  hits.lines.resize(most);
}

void add_context(FileHits& hits, std::string_view text, uint32_t before, uint32_t after) {
  if (before == 0 && after == 0)
    return;
  std::vector<HitLine> lines;
  auto add_line_at = [&](size_t start, uint32_t number) {
    lines.push_back(make_hit_line(text, start, number));
    lines.back().is_context = true;
  };
  for (size_t i = 0; i < hits.lines.size(); ++i) {
    const uint32_t hit_number = hits.lines[i].number;
    const uint32_t last_shown = lines.empty() ? 0 : lines.back().number;
    size_t start = line_start(text, hits.lines[i].offset);
    uint32_t number = hit_number;
    for (; number - 1 > last_shown && hit_number - number < before && start > 0; --number)
      start = line_start(text, start - 1);
    for (; number < hit_number; ++number, start = next_line_start(text, start))
      add_line_at(start, number);
    lines.push_back(std::move(hits.lines[i]));
    const uint32_t next_hit = i + 1 < hits.lines.size() ? hits.lines[i + 1].number : UINT32_MAX;
    for (++number; number < next_hit && number - hit_number <= after &&
                   (start = next_line_start(text, start)) < text.size();
         ++number)
      add_line_at(start, number);
  }
  hits.lines = std::move(lines);
}

} // namespace irscan
