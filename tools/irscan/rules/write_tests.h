// `irscan rules --write-tests`: its flags, the files that it writes, and its part of the report.
#pragma once

#include "scanner/mutate/campaign.h"
#include "support/json.h"
#include "support/output.h"
#include "support/stopwatch.h"
#include "support/terminal.h"
#include "tools/irscan/command_line.h"

#include <string>
#include <vector>

namespace irscan {

class TestWriter {
public:
  explicit TestWriter(CommandLine& line);

  /// Call it once the line is parsed. Throws Error if the flags do not go together.
  bool is_wanted(const CommandLine& line) const;

  /// Writes each file as soon as it is found. Afterwards `catalogue` counts the new tests too.
  void run(const ScanResult& scan, const ScanOptions& options, Catalogue& catalogue);

  void print(Output& output, const Catalogue& catalogue, const Palette& palette) const;
  /// As members of the report's object.
  void write_json(JsonWriter& json, const Catalogue& catalogue) const;

private:
  struct Written : mutate::FoundTest {
    std::string path;
  };

  Written write(mutate::FoundTest test, const std::string& folder, std::string_view suffix) const;

  std::string folder_;
  double seconds_ = 0;
  uint32_t seed_ = 1;
  uint32_t most_tries_ = 0;
  Stopwatch since_start_;

  uint64_t tries_ = 0;
  SiteCounts before_;
  std::vector<Written> tests_;
  std::vector<Written> crashes_;
};

} // namespace irscan
