// Baselines: the JSON reports of earlier runs, and which of today's entries theirs correspond to.
// Those of every earlier release must open: tests/stored/ has one of each kind.
#pragma once

#include "scanner/bench/comparison.h"
#include "scanner/tree/walk.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

struct OldError {
  std::string_view rule, function, detail;
};

struct OldModule {
  std::string_view path, part, variant, status;
  std::vector<OldError> errors;
  std::string_view llvm, which;  ///< the version and the --llvm that judged it
  std::vector<OldModule> others; ///< what further LLVMs found
  bool is_from_passes = false;
};

struct OldFinding {
  std::string_view path, rule, message;
  uint32_t line = 0;
  uint32_t column = 0;
  std::string_view line_hash; ///< 0.1.0 wrote none
};

struct OldReport {
  enum class Kind { scan, lint };

  std::string_view llvm;
  std::string_view pipeline; ///< of --passes
  std::vector<std::string_view> roots;
  std::vector<OldModule> modules;                           ///< of a scan
  std::vector<OldFinding> findings;                         ///< of a lint
  std::optional<std::vector<std::string_view>> known_rules; ///< likewise; 0.1.0 wrote none
  std::shared_ptr<const void> storage;                      ///< keeps the views alive
};

/// Throws Error, naming the file and the cause, if it is not a report of that kind.
OldReport read_old_report(const std::string& path, OldReport::Kind kind);

/// Likewise for a report of `irscan bench`.
std::vector<Series> read_old_benchmarks(const std::string& path);

/// For each of the report's modules or findings, the absolute path that its file would have today,
/// through `as_utf8`. It is empty for one whose root has no counterpart in `workspace`.
std::vector<std::string> locate_today(const OldReport& report, const Workspace& workspace,
                                      const Tree& tree);

/// Identifies a module or a finding across runs. Put its strings through `as_utf8`, because the
/// baseline's lost their malformed bytes when they were written as JSON.
struct Identity {
  std::string path;        ///< absolute; for the baseline's entries, as `locate_today` gives it
  std::string within_file; ///< a module's part and variant, or a finding's rule and message
};

/// For each of `now`, its place in `before`; none is used twice, and equals pair up in order.
std::vector<std::optional<size_t>> pair_up(const std::vector<Identity>& now,
                                           const std::vector<Identity>& before);

} // namespace irscan
