// The work of a scan on one batch of files: read, hash, verify, index.
#pragma once

#include "scanner/scan/scan.h"
#include "scanner/scan/stored_file.h"

#include <atomic>
#include <bitset>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

namespace irscan {

class NewSegments;
class LastFileCache;

/// What the index is to know of a file.
struct FileState {
  FileEntry entry;
  std::string new_record; ///< an encoded StoredFile, if `is_new`
  std::string error;      ///< why it could not be read
  std::string notice;     ///< what a limit has kept out of the index
  bool is_new = false;    ///< it was examined, rather than recalled
};

/// Threads may share it as long as no two are given the same file.
class Examiner {
public:
  /// `result` holds the tree, and receives a file for each of its files. Without `segments`
  /// nothing is indexed.
  Examiner(const ScanOptions& options, ScanResult& result, NewSegments* segments);

  /// Takes a file's result from the index, if its stamp is unchanged and its record holds.
  bool recall_unchanged(uint32_t file);
  void examine(std::span<const uint32_t> files);
  /// The same, but LLVM is spared those that have the contents of the one before.
  void examine_identical(std::span<const uint32_t> files);

  const std::vector<FileState>& states() const { return states_; }
  /// The seconds that all threads together spent on each kind of work.
  std::vector<StageTime> thread_times() const;

private:
  struct OpenFile;

  /// A set of places in `ScanResult::llvms`.
  using LlvmSet = std::bitset<most_llvms>;

  /// Returns how many of the files it took.
  size_t examine_batch(std::span<const uint32_t> files);
  bool open(OpenFile& file);
  LlvmSet recall(uint32_t file, StoredFile& stored);
  bool read(OpenFile& file);
  void refuse_as_too_large(uint32_t file);
  void verify(std::deque<OpenFile>& files, size_t llvm);
  void finish(OpenFile& file, size_t llvm, std::span<JobOutcome> outcomes);
  void index_text(OpenFile& file, std::span<const uint32_t> facts);
  void index(OpenFile& file, LastFileCache& last_file);
  void close(OpenFile& file, LastFileCache& last_file);

  const ScanOptions& options_;
  ScanResult& result_;
  NewSegments* segments_;
  std::vector<Limits> limits_;        ///< for each LLVM
  std::vector<RecordKeeper> keepers_; ///< likewise
  std::vector<FileState> states_;
  std::atomic<double> reading_seconds_ = 0;
  std::atomic<double> verifying_seconds_ = 0;
  std::atomic<double> indexing_seconds_ = 0;
};

} // namespace irscan
