// What every searching command finds, and what every printer prints.
#pragma once

#include "support/lines.h"

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// A name in a structural pattern, and what it stood for.
struct Binding {
  std::string name;
  std::string value;
};

/// Another line that took part in a hit, such as an inner instruction of a pattern.
struct RelatedLine {
  uint32_t number = 0;
  std::string text;
};

/// What a hit lies in. Either may be empty.
struct HitPlace {
  std::string function; ///< without its `@` and quotes
  std::string dump;     ///< of a log, such as "SROAPass on f"

  bool operator==(const HitPlace&) const = default;
};

struct HitLine {
  uint32_t number = 0;            ///< from 1
  uint64_t offset = 0;            ///< of `text`, in the file or its disassembly
  std::string text;               ///< without line ending or byte-order mark
  std::string_view ending = "\n"; ///< "\n", "\r\n", or "" at the end of some files
  std::vector<Span> spans;        ///< the hits within `text`, in order and apart
  bool is_context = false;        ///< it is only near a hit
  std::vector<RelatedLine> related;
  std::vector<Binding> bindings;
  std::shared_ptr<const HitPlace> place; ///< null unless it was asked for, and has something
};

/// A file that matched, or one module of a file that holds several.
struct FileHits {
  std::string path;           ///< as shown
  std::string part;           ///< the member of an archive, say; else empty
  std::vector<HitLine> lines; ///< in order; none when the file matched as a whole
  uint64_t omitted = 0;       ///< matching lines that were counted and not kept
  uint64_t bytes_searched = 0;

  /// Matching lines, kept or not.
  uint64_t count() const;
  /// "path", or "path(part)".
  std::string title() const;
};

/// The line of `text` that starts at `start`, without spans.
HitLine make_hit_line(std::string_view text, size_t start, uint32_t number);

/// The lines of `text` on which `spans` start. The spans count from its start, and are in order.
std::vector<HitLine> lines_of_spans(std::string_view text, std::span<const Span> spans);

/// Keeps the first `most` matching lines, and counts the others as omitted.
void keep_first_lines(FileHits& hits, uint64_t most);

/// Adds the lines of `text`, the whole document, that lie near those in `hits`.
void add_context(FileHits& hits, std::string_view text, uint32_t before, uint32_t after);

} // namespace irscan
