// Prints the hits of any searching command, in the format that its flags ask for.
#pragma once

#include "index/query/hits.h"
#include "support/output.h"
#include "support/terminal.h"
#include "tools/irscan/command_line.h"

#include <cstdint>
#include <memory>
#include <string>

namespace irscan {

/// --format, -l, -c, -A, -B, -C and --max-per-file. Use it only once the line is parsed.
class PrintFlags {
public:
  explicit PrintFlags(CommandLine& line);

  /// What the command should hand to `keep_first_lines`, and then to `add_context`.
  uint64_t lines_per_file() const;
  uint32_t before() const;
  uint32_t after() const;

  std::string format; ///< empty for the default
  bool files_only = false;
  bool count_only = false;

private:
  static constexpr uint32_t not_given = UINT32_MAX;

  uint32_t max_per_file_ = not_given;
  uint32_t before_ = not_given;
  uint32_t after_ = not_given;
  uint32_t around_ = 0;
};

struct PrintSetting {
  Output& output;
  Palette palette;
  std::string subject;         ///< what was asked, for the heading of a listing
  bool one_named_file = false; ///< the command was given one PATH, and that is a file
};

class Printer {
public:
  virtual ~Printer() = default;

  /// Files must come in the order of their paths.
  virtual void print(const FileHits& hits) = 0;
  /// Prints what follows the last file. The caller flushes the output.
  virtual void finish() {}
  /// Whether it looks at the spans of a line, which a search can otherwise leave out.
  virtual bool shows_spans() const { return true; }
  /// Likewise for its function and dump.
  virtual bool shows_places() const { return true; }
};

std::unique_ptr<Printer> make_printer(const PrintFlags& flags, const PrintSetting& setting);

} // namespace irscan
