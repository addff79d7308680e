// The text of a file that is open in an editor, and the editor's way to name places in it.
#pragma once

#include "support/lines.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// Both count from 0, and the column counts UTF-16 units.
struct EditorPosition {
  size_t line = 0;
  size_t column = 0;
};

struct Replacement {
  Span span;
  std::string text;
};

/// Only one thread may use it at a time, even to read.
class Buffer {
public:
  Buffer(std::string path, std::string text);

  const std::string& path() const { return path_; }
  std::string_view text() const { return text_; }

  void replace(Span span, std::string_view text);

  /// A column past the end of its line stands for that end, and likewise for the text.
  size_t offset_of(EditorPosition position) const;
  /// Quickest when the offsets on a line are asked for in order.
  EditorPosition position_of(size_t offset) const;

  /// For a line and a column as irscan reports them: from 1, in bytes, and after any byte-order
  /// mark.
  size_t offset_of_reported(uint32_t line, uint32_t column) const;
  /// The line that holds `offset`, without its ending.
  Span line_at(size_t offset) const;

private:
  void find_lines();
  size_t line_number_at(size_t offset) const;
  std::vector<size_t> starts_of_lines_in(Span span) const;

  std::string path_;
  std::string text_;
  /// A lone CR ends lines only in a text that has no LF. Elsewhere editors show it as "^M".
  char line_ending_ = '\n';
  std::vector<size_t> line_starts_;
  mutable size_t last_offset_ = 0; ///< the last that `position_of` was given
  mutable size_t last_column_ = 0;
};

} // namespace irscan
