#include "support/lines.h"

#include <algorithm>
#include <cstring>

namespace irscan {

void merge_spans(std::vector<Span>& spans) {
  if (spans.size() < 2)
    return;
  std::sort(spans.begin(), spans.end());
  size_t last = 0;
  for (const Span span : spans) {
    if (span.begin < spans[last].end || span.begin == spans[last].begin)
      spans[last].end = std::max(spans[last].end, span.end);
    else
      spans[++last] = span;
  }
  spans.resize(last + 1);
}

size_t line_start(std::string_view text, size_t offset) {
  const void* newline = offset == 0 ? nullptr : memrchr(text.data(), '\n', offset);
  return newline ? static_cast<const char*>(newline) - text.data() + 1 : 0;
}

size_t next_line_start(std::string_view text, size_t offset) {
  const size_t newline = text.find('\n', offset);
  return newline == std::string_view::npos ? text.size() : newline + 1;
}

size_t count_newlines(std::string_view text) {
  using Bytes = char __attribute__((vector_size(16)));
  size_t count = 0;
  while (text.size() >= sizeof(Bytes)) {
    // Each lane counts in one byte, so the lanes are added up before one can overflow.
    const size_t rounds = std::min<size_t>(text.size() / sizeof(Bytes), 127);
    Bytes lanes = {};
    for (size_t round = 0; round < rounds; ++round) {
      Bytes bytes;
      std::memcpy(&bytes, text.data() + round * sizeof(Bytes), sizeof(Bytes));
      lanes -= bytes == '\n';
    }
    for (size_t lane = 0; lane < sizeof(Bytes); ++lane)
      count += lanes[lane];
    text.remove_prefix(rounds * sizeof(Bytes));
  }
  return count + std::ranges::count(text, '\n');
}

uint32_t LineCounter::line_at(size_t offset) {
  if (offset >= offset_)
    line_ += count_newlines(text_.substr(offset_, offset - offset_));
  else
    line_ -= count_newlines(text_.substr(offset, offset_ - offset));
  offset_ = offset;
  return line_;
}

size_t LineSeeker::start_of(uint32_t line) {
  // Counting a stretch's newlines is far quicker than finding them one by one.
  constexpr size_t stride = 1024;
  constexpr uint32_t lines_worth_a_stride = 16;
  while (line_ + lines_worth_a_stride < line && offset_ + stride < text_.size()) {
    const size_t count = count_newlines(text_.substr(offset_, stride));
    if (line_ + count >= line)
      break;
    line_ += count;
    offset_ += stride;
  }
  for (; line_ < line; ++line_)
    offset_ = next_line_start(text_, offset_);
  return offset_;
}

} // namespace irscan
