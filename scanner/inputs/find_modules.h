// Decides which modules a file holds, and makes the file's record from their results.
#pragma once

#include "rules/file_record.h"
#include "rules/lit/conventions.h"
#include "scanner/inputs/input.h"

#include <memory>
#include <string_view>
#include <vector>

namespace irscan {

class LitTest;
struct ArchiveModules;

/// The options that a file's record depends on.
struct VerifyOptions {
  bool ignore_run_lines = false;
  bool allow_incomplete_ir = false;

  IRSCAN_FIELDS(ignore_run_lines, allow_incomplete_ir)
};

/// It points into the file's bytes.
struct FileModules {
  std::vector<ModuleSource> sources;
  std::string_view bytes;
  std::shared_ptr<const LitTest> test; ///< null unless its RUN lines, if any, were read
  bool ignores_run_lines = false;
  std::optional<LogSummary> log;
  std::vector<Unverified> unverified;
  bool was_named = false;                        ///< as in FileRecord
  uint32_t conventions = 0;                      ///< likewise
  std::shared_ptr<const ArchiveModules> archive; ///< for a file of that kind

  /// The bytes in which the lines of a source are counted: the file's, or those of its member.
  std::string_view text_around(size_t source) const;
};

FileModules find_modules(const Input& input, const VerifyOptions& options,
                         const Conventions& conventions = no_conventions);

/// Whether the record of an unchanged file still holds. IR under another suffix, as in "a.txt", is
/// a module only while it is given as a PATH.
bool holds_for(const FileRecord& record, std::string_view path, FileKind kind, bool is_named,
               const Conventions& conventions);

/// Whether a scan may find more in the file when it is a PATH than when it lies in a folder.
bool is_read_otherwise_when_named(std::string_view path, FileKind kind);

/// `results` has one for each source. Gives each the status that the file itself accounts for.
/// It may run jobs of its own.
FileRecord make_record(const FileModules& modules, std::vector<ModuleResult> results,
                       const Limits& limits);

} // namespace irscan
