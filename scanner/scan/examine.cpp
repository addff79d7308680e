#include "scanner/scan/examine.h"

#include "scanner/inputs/documents.h"
#include "scanner/scan/last_file_cache.h"
#include "scanner/scan/new_segments.h"
#include "scanner/scan/verify.h"
#include "support/hash.h"
#include "support/stopwatch.h"

#include <deque>

namespace irscan {

struct Examiner::OpenFile {
  uint32_t number = 0;
  FileContents contents;
  FileModules modules;
  size_t first_job = 0;
  std::vector<uint32_t> facts;
};

Examiner::Examiner(const ScanOptions& options, ScanResult& result, NewSegments* segments)
    : options_(options), result_(result), segments_(segments), records_(options),
      states_(result.tree.files.size()) {
  result_.files.resize(states_.size());
}

bool Examiner::recall_unchanged(uint32_t file) {
  const TreeFile& found = result_.tree.files[file];
  const Root& root = result_.workspace.roots[found.root];
  result_.files[file] = {root.show(found.path), found.path, root.below(found.path),
                         found.stamp.size};
  if (found.stamp.size > options_.limits.max_size) {
    refuse_as_too_large(file);
    return true;
  }
  return found.unchanged && recall(file);
}

/// The file's bytes are known to be those that the index has.
bool Examiner::recall(uint32_t file) {
  const Index& index = *result_.workspace.index;
  const uint32_t known = result_.tree.files[file].entry;
  const FileEntry& entry = index.file(known);
  if (entry.kind == FileKind::too_large)
    return false;
  ScannedFile& scanned = result_.files[file];
  if (!options_.no_verify) {
    std::optional<FileRecord> record = records_.recall(index.record(known));
    if (!record)
      return false;
    scanned.record = std::move(*record);
  }
  scanned.hash = entry.hash;
  scanned.kind = entry.kind;
  states_[file].entry = entry;
  return true;
}

void Examiner::refuse_as_too_large(uint32_t file) {
  const TreeFile& found = result_.tree.files[file];
  states_[file].entry = {.stamp = found.stamp, .kind = FileKind::too_large};
  states_[file].is_new = true;
  result_.files[file].kind = FileKind::too_large;
  FileRecord record;
  if (is_named_as_module(found.path)) {
    record.modules.push_back(too_large_result(found.stamp.size, options_.limits));
    record.modules.back().status = Status::unexpected;
  }
  keep(file, std::move(record));
}

void Examiner::keep(uint32_t file, FileRecord record) {
  if (options_.no_verify)
    return;
  if (segments_ != nullptr)
    states_[file].new_record = records_.store(record);
  result_.files[file].record = std::move(record);
}

/// False when there is no more to do for the file.
bool Examiner::read(OpenFile& file) {
  const TreeFile& found = result_.tree.files[file.number];
  FileState& state = states_[file.number];
  ScannedFile& scanned = result_.files[file.number];
  const int64_t now_ns = wall_clock_ns();
  file.contents = found.path == standard_input_path
                      ? FileContents::standard_input(options_.limits.max_size)
                      : FileContents(std::string(found.path));
  if (!file.contents) {
    state.error = file.contents.error();
    return false;
  }
  const std::string_view bytes = file.contents.bytes();
  scanned.size = bytes.size();
  scanned.hash = hash_bytes(bytes);
  state.is_new = found.entry == no_entry ||
                 result_.workspace.index->file(found.entry).hash != scanned.hash ||
                 !recall(file.number);
  state.entry.stamp = file.contents.stamp();
  state.entry.racy = is_racy(state.entry.stamp, now_ns);
  if (!state.is_new)
    return false;
  state.entry.hash = scanned.hash;
  state.entry.kind = scanned.kind = classify_file(bytes);
  state.entry.has_facts = !options_.no_verify;
  if (!options_.no_verify)
    file.modules = find_modules(scanned.absolute, bytes, scanned.kind, options_.verify);
  return true;
}

void Examiner::finish(OpenFile& file, std::span<const JobOutcome> outcomes) {
  const std::string_view bytes = file.contents.bytes();
  std::vector<ModuleResult> results;
  results.reserve(file.modules.sources.size());
  for (const ModuleSource& source : file.modules.sources) {
    Verified verified = finish_verify_job(source, bytes, outcomes[file.first_job + results.size()],
                                          options_.limits);
    results.push_back(std::move(verified.result));
    file.facts.insert(file.facts.end(), verified.facts.begin(), verified.facts.end());
  }
  keep(file.number, make_record(file.modules, std::move(results), options_.limits));
}

void Examiner::index(OpenFile& file, LastFileCache& last_file) {
  FileState& state = states_[file.number];
  ScannedFile& scanned = result_.files[file.number];
  if (segments_ != nullptr) {
    std::span<const Document> documents;
    if (scanned.kind == FileKind::bitcode)
      documents = last_file.disassemble(scanned.absolute, file.contents.bytes(), scanned.hash);
    segments_->add(state.entry, file.contents.bytes(), documents, file.facts);
  }
  if (file.contents.shrank()) {
    state.error = FileContents::shrank_reason;
    scanned.record = {};
  }
}

void Examiner::examine(std::span<const uint32_t> numbers) {
  Stopwatch stopwatch;
  std::deque<OpenFile> files; // their modules point into them, so they must not move
  std::vector<JobOutcome> outcomes;
  {
    JobBatch batch(options_.limits);
    for (const uint32_t number : numbers) {
      OpenFile& file = files.emplace_back();
      file.number = number;
      if (!read(file)) {
        files.pop_back();
        continue;
      }
      for (const ModuleSource& source : file.modules.sources) {
        const size_t job = add_verify_job(batch, source, segments_ != nullptr);
        if (&source == &file.modules.sources.front())
          file.first_job = job;
      }
    }
    reading_seconds_ += stopwatch.lap();
    outcomes = batch.run();
  }
  for (OpenFile& file : files)
    finish(file, outcomes);
  verifying_seconds_ += stopwatch.lap();

  LastFileCache last_file(options_.limits, segments_ != nullptr);
  for (OpenFile& file : files)
    index(file, last_file);
  indexing_seconds_ += stopwatch.lap();
}

void Examiner::examine_identical(std::span<const uint32_t> numbers) {
  Stopwatch stopwatch;
  LastFileCache last_file(options_.limits, segments_ != nullptr);
  for (const uint32_t number : numbers) {
    OpenFile file{number};
    if (!read(file))
      continue;
    reading_seconds_ += stopwatch.lap();
    finish(file, last_file.verify(file.modules.sources));
    verifying_seconds_ += stopwatch.lap();
    index(file, last_file);
    indexing_seconds_ += stopwatch.lap();
  }
}

std::vector<StageTime> Examiner::thread_times() const {
  return {{"  read, summed over threads", reading_seconds_},
          {"  verify, summed over threads", verifying_seconds_},
          {"  index, summed over threads", indexing_seconds_}};
}

} // namespace irscan
