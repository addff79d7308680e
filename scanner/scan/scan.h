// The scan: walks the roots, verifies and indexes what changed, and gives every module its status.
#pragma once

#include "engine/jobs.h"
#include "rules/file_record.h"
#include "scanner/inputs/find_modules.h"
#include "scanner/tree/walk.h"

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace irscan {

struct ScanOptions {
  WorkspaceOptions workspace;
  VerifyOptions verify;
  Limits limits;
  bool no_verify = false;
  /// Without it the scan reuses the index's verdicts and changes nothing on disk, which is how
  /// every other command gets verdicts that are current.
  bool write_index = false;
  /// Without it, even a scan that writes takes the index's word for a module that ran into a limit.
  bool retries_limited_modules = true;
  /// Called from any thread with the bytes done so far and in all.
  std::function<void(uint64_t done, uint64_t total)> on_progress;
};

struct ScannedFile {
  std::string path;          ///< as shown
  std::string_view absolute; ///< owned by the result's tree
  std::string_view below_root;
  uint64_t size = 0;
  uint64_t hash = 0;
  FileKind kind = FileKind::text;
  FileRecord record;              ///< by the first LLVM, with final statuses
  std::vector<FileRecord> others; ///< likewise by each further one, with the same modules

  /// `llvm` is a place in `ScanResult::llvms`.
  FileRecord& record_of(size_t llvm) { return llvm == 0 ? record : others[llvm - 1]; }
  const FileRecord& record_of(size_t llvm) const { return llvm == 0 ? record : others[llvm - 1]; }
};

struct StageTime {
  std::string name;
  double seconds = 0;
};

/// What --passes came to with one LLVM.
struct PipelineRun {
  std::string pipeline;
  std::string version;         ///< of the library that had the passes
  uint64_t modules = 0;        ///< that it ran on
  uint64_t without_target = 0; ///< valid modules for whose target the pipeline does not parse
  uint64_t unreadable = 0;     ///< valid modules that this library rejects before any pass
};

struct ScanResult {
  Workspace workspace;
  Tree tree;
  std::vector<ScannedFile> files;   ///< one for each of `tree.files`, in the same order
  std::vector<SkippedFile> skipped; ///< in the order of their paths
  std::vector<std::string> notices; ///< for standard error
  uint64_t files_read = 0;          ///< the others were known from the index
  std::vector<StageTime> stages;
  double seconds = 0;
  std::span<const Llvm* const> llvms = chosen_llvms();
  std::string version_advice; ///< a sentence, if failures point to another LLVM
  std::string flags; ///< those that another command needs for the same verdicts, each after a blank
  std::vector<PipelineRun> pipeline_runs; ///< with --passes, one for each LLVM
};

/// Finds nothing when there is neither a PATH nor an index: `workspace.roots` is then empty.
ScanResult scan(const ScanOptions& options);

} // namespace irscan
