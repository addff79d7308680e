// Reads an earlier JSON report, and finds in it what corresponds to the present one's entries.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

struct OldModule {
  std::string_view path, part, variant, status;
  std::string_view first_rule;         ///< of its errors
  std::vector<std::string_view> rules; ///< of its errors, each once and sorted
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

  /// As `Root::below` gave it when the report was written.
  std::string_view below_root(std::string_view path) const;
};

/// Throws Error, naming the file and the cause, if it is not a report of that kind.
OldReport read_old_report(const std::string& path, OldReport::Kind kind);

/// What tells an entry of a report from the others. Put its strings through `as_utf8`, as the
/// baseline's were.
struct Identity {
  std::string path;
  std::string below_root;
  std::string within_file;
};

/// For each of `now`, its place in `before`; none is used twice, and equals pair up in order. They
/// go by the path below the root, so that a tree may move, or else by the path as shown, so that a
/// part of a tree can be held against the whole.
std::vector<std::optional<size_t>> pair_up(const std::vector<Identity>& now,
                                           const std::vector<Identity>& before);

std::vector<std::string_view> sorted_set(std::vector<std::string_view> words);

} // namespace irscan
