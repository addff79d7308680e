// Reads the JSON reports that users keep as baselines. Those of every earlier release must open:
// tests/stored/ has one of each kind.
#pragma once

#include "scanner/bench/comparison.h"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

struct OldModule {
  std::string_view path, part, variant, status;
  std::vector<std::string_view> rules; ///< of its errors, in order
};

struct OldFinding {
  std::string_view path, rule, message;
  uint32_t line = 0;
  uint32_t column = 0;
};

struct OldReport {
  enum class Kind { scan, lint };

  std::string_view llvm;
  std::vector<std::string_view> roots;
  std::vector<OldModule> modules;      ///< of a scan
  std::vector<OldFinding> findings;    ///< of a lint
  std::shared_ptr<const void> storage; ///< keeps the views alive
};

/// Throws Error, naming the file and the cause, if it is not a report of that kind.
OldReport read_old_report(const std::string& path, OldReport::Kind kind);

/// Likewise for a report of `irscan bench`.
std::vector<Series> read_old_benchmarks(const std::string& path);

} // namespace irscan
