// Works on 64 bytes at a time. Adding the mask of semicolons to the mask of bytes that end no line
// sends a carry from each semicolon to the end of its line, which marks all the comments at once.
// That holds up to the first quote or slash in code, where strings are skipped one at a time.
#include "engine/host/strip_comments.h"

#include "support/simd.h"

#include <algorithm>
#include <cstring>

namespace irscan {

/// Copies the bytes whose bits are set. Reads and writes up to 64 more.
static inline char* copy_runs(const char* in, uint64_t keep, char* out) {
  while (keep != 0) {
    const int start = std::countr_zero(keep);
    std::memcpy(out, in + start, mask_width);
    out += std::countr_one(keep >> start);
    keep &= keep + (keep & -keep);
  }
  return out;
}

size_t strip_comments(std::string_view text, char* out) {
  char* const first = out;
  // What is left at the end is copied as it is, so the end of the file keeps its column too.
  const size_t last_line_end = text.find_last_of("\n\r");
  const size_t limit = last_line_end == text.npos ? 0 : last_line_end;
  size_t at = 0;
  uint64_t in_comment = 0;
  while (at + 2 * mask_width <= limit) {
    const char* in = text.data() + at;
    const uint64_t inside_lines = ~mask_of<'\n', '\r'>(in);
    const uint64_t starts = (mask_of<';'>(in) | in_comment) & inside_lines;
    const uint64_t code = ~((((starts + inside_lines) ^ inside_lines) | starts) & inside_lines);
    const uint64_t special = mask_of<'"', '/'>(in) & code;
    if (special == 0) {
      out = copy_runs(in, code, out);
      in_comment = ~code >> 63;
      at += mask_width;
      continue;
    }
    const int before = std::countr_zero(special);
    out = copy_runs(in, code & ((uint64_t{1} << before) - 1), out);
    at += before;
    in_comment = 0;
    // LLVM is left to find the end of a block comment, and of a string that has none.
    const size_t close = text[at] == '"' ? text.find('"', at + 1) : text.npos;
    if (close == text.npos)
      break;
    out = std::copy(text.data() + at, text.data() + close + 1, out);
    at = close + 1;
  }
  if (in_comment != 0)
    at = std::min(text.find_first_of("\n\r", at), text.size());
  return std::copy(text.data() + at, text.data() + text.size(), out) - first;
}

} // namespace irscan
