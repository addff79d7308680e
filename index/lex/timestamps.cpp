#include "index/lex/timestamps.h"

#include "support/characters.h"
#include "support/text.h"

#include <re2/re2.h>

namespace irscan {

static const RE2& timestamp_pattern() {
  static const RE2 pattern(
      // `gh run view --log` adds the job and the step. GitHub's logs have a byte-order mark.
      R"((?:[^\t\n]*\t[^\t\n]*\t)?(?:\xEF\xBB\xBF)?(?:)"
      // GitHub and Azure: "2026-01-02T03:04:05.6789012Z ". GitLab and Kubernetes add the stream.
      R"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[-+]\d\d:?\d\d)?)"
      R"((?: [0-9a-f]{2}[OE][ +]| std(?:out|err) [FP] | |\b))"
      // Jenkins and TeamCity: "[2026-01-02T03:04:05.678Z] ", "[03:04:05] " and "03:04:05  ".
      R"(|\[(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[-+]\d\d:?\d\d)?\] ?)"
      R"(|\d\d:\d\d:\d\d(?:[.,]\d+)?(?: {1,2}|\b))"
      // Buildkite's escape sequence, and the "#12 3.456 " of `docker build`, which may follow any.
      R"(|\x1B_bk;t=\d+\x07|#\d+ \d+\.\d+(?: |\b))+)",
      RE2::Latin1);
  return pattern;
}

size_t timestamp_size(std::string_view text) {
  constexpr size_t longest = 512;
  const std::string_view line = rest_of_line(text.substr(0, longest), 0);
  // Most texts are spared the compiling of the pattern.
  if (line.empty() || !(ascii::is_digit(line[0]) || is_one_of(line[0], "[#\x1B\xEF") ||
                        line.find('\t') != line.npos))
    return 0;
  re2::StringPiece rest(line.data(), line.size());
  return RE2::Consume(&rest, timestamp_pattern()) ? line.size() - rest.size() : 0;
}

std::string without_timestamps(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    text.remove_prefix(timestamp_size(text));
    const size_t size = next_line_start(text, 0);
    plain += text.substr(0, size);
    text.remove_prefix(size);
  }
  return plain;
}

std::string with_blank_timestamps(std::string_view text) {
  std::string blanked(text);
  for (size_t start = 0; start < text.size(); start = next_line_start(text, start))
    std::fill_n(&blanked[start], timestamp_size(text.substr(start)), ' ');
  return blanked;
}

} // namespace irscan
