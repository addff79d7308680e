// Everything that a scan keeps about one file. It depends on that file's name and bytes, on
// whether it was given as a PATH and on the settings, but on no other file.
#pragma once

#include "rules/lit/use.h"
#include "rules/module.h"
#include "rules/unverified.h"
#include "support/codec.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace irscan {

/// What a log of -print-after-all holds besides its modules.
struct LogSummary {
  uint32_t machine_code_dumps = 0;
  uint32_t partial_dumps = 0; ///< of less than a function: a loop, or a diff
  uint32_t mixed_at_line = 0; ///< where threads are first seen to have mixed their dumps

  IRSCAN_FIELDS(machine_code_dumps, partial_dumps, mixed_at_line)
};

struct FileRecord {
  std::vector<ModuleResult> modules;
  /// What its RUN lines name, sorted, each once, with one blank between names. One string rather
  /// than a list, since every scan decodes every record.
  std::string passes;
  std::string triples;
  std::string generators; ///< the script that wrote its checks; an archive may have several

  /// What it does with other files, if it is a test.
  std::vector<ExternalUse> external_uses;
  /// Whether its own RUN lines read it as IR. If not, the tests that name it decide its status.
  bool is_read_by_own_test = false;
  /// Those tests may read it with `opt`. This is opt's result, kept only if `llvm-as` rejects the
  /// text and `opt` has another verdict.
  std::vector<ModuleResult> as_opt_reads_it;

  std::optional<LogSummary> log;      ///< if its modules are the dumps of -print-after-all
  std::vector<Unverified> unverified; ///< sorted, each once
  /// It was given as a PATH, and its name alone does not make it a module.
  bool was_named = false;
  uint32_t conventions = 0; ///< the digest of those under which it was read

  IRSCAN_FIELDS(modules, passes, triples, external_uses, is_read_by_own_test, as_opt_reads_it, log,
                unverified, was_named, generators, conventions)
};

} // namespace irscan
