// Offsets, lines and columns in a text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace irscan {

/// The bytes from `begin` to before `end`.
struct Span {
  size_t begin = 0;
  size_t end = 0;

  /// Where `part`, which points into `whole`, lies in it.
  static Span of(std::string_view part, std::string_view whole) {
    const size_t begin = part.data() - whole.data();
    return {begin, begin + part.size()};
  }

  size_t size() const { return end - begin; }
  bool contains(size_t offset) const { return begin <= offset && offset < end; }
  bool contains(Span other) const { return begin <= other.begin && other.end <= end; }
  std::string_view in(std::string_view text) const { return text.substr(begin, size()); }
  bool operator==(const Span&) const = default;
  bool operator<(const Span& other) const {
    return begin != other.begin ? begin < other.begin : end < other.end;
  }
};

/// Sorts the spans, and joins those that overlap.
void merge_spans(std::vector<Span>& spans);

/// 3 when `text` starts with a byte-order mark, else 0.
inline size_t byte_order_mark_size(std::string_view text) {
  return text.starts_with("\xef\xbb\xbf") ? 3 : 0;
}

/// The start of the line that holds `offset`.
size_t line_start(std::string_view text, size_t offset);

/// The start of the line after the one that holds `offset`, or the end of the text.
size_t next_line_start(std::string_view text, size_t offset);

/// `line` without its final LF or CRLF.
inline std::string_view without_line_ending(std::string_view line) {
  if (line.ends_with('\n'))
    line.remove_suffix(line.ends_with("\r\n") ? 2 : 1);
  return line;
}

size_t count_newlines(std::string_view text);

/// Numbers the lines at a series of offsets; each call costs the distance from the last.
class LineCounter {
public:
  explicit LineCounter(std::string_view text, uint32_t first_line = 1)
      : text_(text), line_(first_line) {}

  uint32_t line_at(size_t offset);

private:
  std::string_view text_;
  size_t offset_ = 0;
  uint32_t line_;
};

/// Finds where lines start, given their numbers in ascending order.
class LineSeeker {
public:
  explicit LineSeeker(std::string_view text, uint32_t first_line = 1)
      : text_(text), line_(first_line) {}

  /// The end of the text if it has no such line.
  size_t start_of(uint32_t line);

private:
  std::string_view text_;
  size_t offset_ = 0;
  uint32_t line_; ///< the one that holds `offset_`
};

} // namespace irscan
