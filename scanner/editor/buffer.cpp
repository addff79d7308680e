#include "scanner/editor/buffer.h"

#include "support/utf8.h"

#include <algorithm>

namespace irscan {
namespace {

char line_ending_of(std::string_view text) {
  return text.find('\n') == text.npos && text.find('\r') != text.npos ? '\r' : '\n';
}

bool has_lf_without_cr(std::string_view text) {
  for (size_t at = 0; (at = text.find('\n', at)) != text.npos; ++at)
    if (at == 0 || text[at - 1] != '\r')
      return true;
  return false;
}

} // namespace

Buffer::Buffer(std::string path, std::string text)
    : path_(std::move(path)), text_(std::move(text)) {
  find_lines();
}

void Buffer::find_lines() {
  line_ending_ = line_ending_of(text_);
  line_starts_ = starts_of_lines_in({0, text_.size()});
  line_starts_.insert(line_starts_.begin(), 0);
}

/// Those that follow a line ending within `span`.
std::vector<size_t> Buffer::starts_of_lines_in(Span span) const {
  const std::string_view head = text().substr(0, span.end);
  std::vector<size_t> starts;
  for (size_t at = span.begin; (at = head.find(line_ending_, at)) != head.npos;)
    starts.push_back(++at);
  return starts;
}

void Buffer::replace(Span span, std::string_view text) {
  text_.replace(span.begin, span.size(), text);
  last_offset_ = last_column_ = 0;
  if (line_ending_ != line_ending_of(text_))
    return find_lines();
  const auto after = line_starts_.erase(std::ranges::upper_bound(line_starts_, span.begin),
                                        std::ranges::upper_bound(line_starts_, span.end));
  std::for_each(after, line_starts_.end(),
                [&](size_t& start) { start = start - span.size() + text.size(); });
  const std::vector<size_t> added = starts_of_lines_in({span.begin, span.begin + text.size()});
  line_starts_.insert(after, added.begin(), added.end());
}

size_t Buffer::line_number_at(size_t offset) const {
  return std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin() - 1;
}

Span Buffer::line_at(size_t offset) const {
  const size_t line = line_number_at(offset);
  if (line + 1 == line_starts_.size())
    return {line_starts_[line], text_.size()};
  const Span whole{line_starts_[line], line_starts_[line + 1]};
  return {whole.begin, whole.end - (whole.in(text_).ends_with("\r\n") ? 2 : 1)};
}

size_t Buffer::offset_of(EditorPosition position) const {
  if (position.line >= line_starts_.size())
    return text_.size();
  Span rest = line_at(line_starts_[position.line]);
  size_t column = 0;
  while (column < position.column && rest.size() > 0) {
    const size_t size = first_character(rest.in(text_)).size;
    column += utf16_size(text().substr(rest.begin, size));
    rest.begin += size;
  }
  // Where line endings are mixed, Vim and Emacs show each CR as a character that can be edited.
  const bool passes_cr = column < position.column && text().substr(rest.end).starts_with("\r\n") &&
                         has_lf_without_cr(text_);
  return rest.begin + passes_cr;
}

EditorPosition Buffer::position_of(size_t offset) const {
  // LLVM may point into a character.
  while (offset > 0 && offset < text_.size() && !starts_character(text_[offset]))
    --offset;
  const size_t line = line_number_at(offset);
  if (last_offset_ < line_starts_[line] || last_offset_ > offset) {
    last_offset_ = line_starts_[line];
    last_column_ = 0;
  }
  last_column_ += utf16_size(Span{last_offset_, offset}.in(text_));
  last_offset_ = offset;
  return {line, last_column_};
}

size_t Buffer::offset_of_reported(uint32_t line, uint32_t column) const {
  const size_t before = std::max(column, 1U) - 1;
  if (line <= 1 && line_ending_ == '\r') // to irscan, as to lit, all of it is one line
    return std::min(before, text_.size());
  if (line > line_starts_.size())
    return text_.size();
  const size_t start = line <= 1 ? byte_order_mark_size(text_) : line_starts_[line - 1];
  return std::min(start + before, line_at(start).end);
}

} // namespace irscan
