#include "tools/irscan/printers/shorten.h"

#include "support/characters.h"

#include <algorithm>

namespace irscan {
namespace {

constexpr std::string_view ellipsis = "…";
/// A cut on the left leaves at least this many columns before the middle of the hits.
constexpr size_t columns_before_hits = 76;

bool starts_character(char c) { return (c & 0xc0) != 0x80; }

size_t column_at(std::string_view text, size_t offset) {
  return std::ranges::count_if(text.substr(0, offset), starts_character);
}

size_t offset_at(std::string_view text, size_t column) {
  size_t offset = 0;
  for (; offset < text.size(); ++offset)
    if (starts_character(text[offset]) && column-- == 0)
      break;
  return offset;
}

/// The first column to show of a line that is too long even without its `blanks`.
size_t choose_first_column(const HitLine& line, size_t blanks, size_t width) {
  if (line.spans.empty())
    return blanks;
  const size_t hits_begin = column_at(line.text, line.spans.front().begin);
  const size_t hits_end = column_at(line.text, line.spans.back().end);
  if (hits_end < listing_width)
    return blanks;
  const size_t middle = (hits_begin + hits_end) / 2;
  const size_t enough = width - (listing_width - 1);
  return std::max(blanks,
                  std::min({enough, hits_begin, middle - std::min(middle, columns_before_hits)}));
}

} // namespace

ShownLine shorten(const HitLine& line, Indent indent) {
  const std::string_view text = line.text;
  const size_t width = column_at(text, text.size());
  const size_t blanks = width > listing_width || indent == Indent::drop
                            ? ascii::run_end(text, 0, ascii::is_blank)
                            : 0;
  const size_t first =
      width - blanks > listing_width ? choose_first_column(line, blanks, width) : blanks;
  const size_t room = listing_width - (first > blanks ? 1 : 0);
  const bool is_cut_right = width - first > room;
  const Span kept{first == blanks ? blanks : offset_at(text, first),
                  is_cut_right ? offset_at(text, first + room - 1) : text.size()};

  ShownLine shown{std::string(first > blanks ? ellipsis : "")};
  auto moved = [&](size_t offset) {
    return std::clamp(offset, kept.begin, kept.end) - kept.begin + shown.text.size();
  };
  for (const Span span : line.spans)
    if (moved(span.begin) < moved(span.end))
      shown.spans.push_back({moved(span.begin), moved(span.end)});
  shown.text.append(kept.in(text)).append(is_cut_right ? ellipsis : "");
  return shown;
}

} // namespace irscan
