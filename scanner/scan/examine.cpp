#include "scanner/scan/examine.h"

#include "index/lex/plain_module.h"
#include "index/match/facts.h"
#include "scanner/inputs/documents.h"
#include "scanner/inputs/unpack.h"
#include "scanner/scan/last_file_cache.h"
#include "scanner/scan/new_segments.h"
#include "scanner/scan/verify.h"
#include "scanner/scan/verify_jobs.h"
#include "support/hash.h"
#include "support/stopwatch.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <deque>
#include <forward_list>
#include <ranges>

namespace irscan {

struct Examiner::OpenFile {
  uint32_t number = 0;
  FileContents contents;
  Input input;
  FileModules modules;
  bool is_known = false; ///< the index has these very bytes
  LlvmSet pending;       ///< those that have yet to read it
  StoredFile stored;
  std::forward_list<std::string> records; ///< the new ones that `stored` points to
  std::vector<uint32_t> facts;            ///< those that the first LLVM found
  std::vector<VerifyJob> jobs;            ///< one for each module
  Readouts readouts;                      ///< what the first LLVM gave
  bool has_text_in_index = false;         ///< which awaits `end_file`

  /// The LLVMs must come in order, as only the first one's disassembly is indexed.
  std::span<const VerifyJob> prepare_jobs_for(size_t llvm) {
    if (llvm > 0)
      for (VerifyJob& job : jobs)
        job.wants_disassembly = job.form.keeps_types_apart = false;
    return jobs;
  }

  bool wants_table_for_text() const {
    return input.kind == FileKind::text && jobs.size() == 1 && jobs[0].wants_table;
  }
};

Examiner::Examiner(const ScanOptions& options, ScanResult& result, NewSegments* segments)
    : options_(options), result_(result), segments_(segments), states_(result.tree.files.size()) {
  result_.files.resize(states_.size());
  if (options.no_verify)
    result_.llvms = result_.llvms.first(1);
  for (const Llvm* llvm : result_.llvms) {
    limits_.push_back(options.limits.with(*llvm));
    keepers_.emplace_back(options, *llvm);
  }
}

bool Examiner::recall_unchanged(uint32_t file) {
  const TreeFile& found = result_.tree.files[file];
  const Root& root = result_.workspace.roots[found.root];
  result_.files[file] = {root.show(found.path), found.path, root.below(found.path),
                         found.stamp.size};
  result_.files[file].others.resize(keepers_.size() - 1);
  if (found.stamp.size > options_.limits.max_size) {
    refuse_as_too_large(file);
    return true;
  }
  StoredFile stored;
  return found.unchanged && recall(file, stored).none();
}

/// The file's bytes are known to be those that the index has. Returns the LLVMs that must read it
/// all the same.
Examiner::LlvmSet Examiner::recall(uint32_t file, StoredFile& stored) {
  const Index& index = *result_.workspace.index;
  const uint32_t known = result_.tree.files[file].entry;
  const FileEntry& entry = index.file(known);
  stored = decode<StoredFile>(index.record(known));
  ScannedFile& scanned = result_.files[file];
  LlvmSet pending;
  pending[0] =
      entry.kind == FileKind::too_large || (segments_ != nullptr && needs_printing(entry.kind) &&
                                            stored.printed_by(first_llvm()) == nullptr);
  for (size_t llvm = 0; llvm < keepers_.size() && !options_.no_verify; ++llvm) {
    const StoredFile::Verdicts* verdicts = keepers_[llvm].find(stored);
    if (verdicts != nullptr)
      scanned.record_of(llvm) = decode<FileRecord>(verdicts->record);
    if (verdicts == nullptr ||
        (llvm == 0 && segments_ != nullptr && stored.lost_tables_of(*verdicts)) ||
        !holds_for(scanned.record_of(llvm), scanned.absolute, entry.kind,
                   result_.tree.files[file].is_named, *result_.tree.files[file].conventions))
      pending[llvm] = true;
  }
  // Other limits may have unpacked other modules, and reports pair those of the LLVMs by number.
  const auto differs = [&](const FileRecord& other) {
    return other.modules.size() != scanned.record.modules.size();
  };
  if (pending.none() && std::ranges::any_of(scanned.others, differs))
    pending.set();
  scanned.hash = entry.hash;
  scanned.kind = entry.kind;
  states_[file].entry = entry;
  return pending;
}

void Examiner::refuse_as_too_large(uint32_t file) {
  const TreeFile& found = result_.tree.files[file];
  states_[file].entry = {.stamp = found.stamp, .kind = FileKind::too_large};
  states_[file].is_new = true;
  result_.files[file].kind = FileKind::too_large;
  FileRecord record;
  if (is_named_as_module(found.path) || found.conventions->names_as_ir(found.path)) {
    record.modules.push_back(too_large_result(found.stamp.size, options_.limits));
    record.modules.back().status = Status::unexpected;
  } else if (found.is_named || is_named_as_package(found.path)) {
    record.unverified = {Unverified::too_large};
    record.was_named = found.is_named;
  }
  const std::string encoded = encode(record);
  StoredFile stored;
  for (size_t llvm = 0; llvm < keepers_.size() && !options_.no_verify; ++llvm) {
    keepers_[llvm].store(stored, record, encoded, 0, /*has_tables=*/false, !record.modules.empty());
    result_.files[file].record_of(llvm) = record;
  }
  states_[file].new_record = encode(stored);
}

/// False when there is no more to do for the file.
bool Examiner::read(OpenFile& file) {
  const TreeFile& found = result_.tree.files[file.number];
  FileState& state = states_[file.number];
  ScannedFile& scanned = result_.files[file.number];
  const int64_t now_ns = wall_clock_ns();
  file.contents = contents_of(found, result_.workspace, options_.limits.max_size);
  if (!file.contents) {
    state.error = file.contents.error();
    return false;
  }
  const std::string_view bytes = file.contents.bytes();
  scanned.size = bytes.size();
  scanned.hash = hash_bytes(bytes);
  const FileEntry* indexed =
      found.entry == no_entry ? nullptr : &result_.workspace.index->file(found.entry);
  file.is_known =
      indexed != nullptr && indexed->hash == scanned.hash && indexed->kind != FileKind::too_large;
  file.pending = file.is_known ? recall(file.number, file.stored) : LlvmSet().set();
  if (!file.is_known)
    state.entry = {};
  state.is_new = file.pending.any();
  state.entry.stamp = file.contents.stamp();
  state.entry.racy = is_racy(state.entry.stamp, now_ns);
  if (!state.is_new)
    return false;
  state.entry.hash = scanned.hash;
  return open(file);
}

/// Finds the modules of a file that has been read. False if it cannot be unpacked.
bool Examiner::open(OpenFile& file) {
  FileState& state = states_[file.number];
  ScannedFile& scanned = result_.files[file.number];
  const Input& input = file.input =
      open_input(scanned.absolute, file.contents.bytes(), result_.tree.files[file.number].is_named,
                 options_.limits);
  state.error = input.error;
  if (!state.error.empty())
    return false;
  scanned.kind = input.unpacked ? input.unpacked->kind(input.path) : input.kind;
  // Other limits may make another kind of the same archive.
  if (file.is_known && scanned.kind != state.entry.kind) {
    file.is_known = false;
    file.stored = {};
    file.pending.set();
  }
  state.entry.kind = scanned.kind;
  if (scanned.kind == FileKind::text)
    state.entry.language = language_of_text(input.path, input.bytes);
  if (!options_.no_verify)
    file.modules =
        find_modules(input, options_.verify, *result_.tree.files[file.number].conventions);
  file.jobs = plan_verify_jobs(input, file.modules,
                               segments_ ? std::optional(segments_->block_size()) : std::nullopt);
  for (size_t llvm = 0; llvm < keepers_.size() && !options_.no_verify; ++llvm)
    if (scanned.record_of(llvm).modules.size() != file.modules.sources.size())
      file.pending[llvm] = true;
  return true;
}

/// `outcomes` has a settled one for each of the file's modules.
void Examiner::finish(OpenFile& file, size_t llvm, std::span<JobOutcome> outcomes) {
  const uint64_t limits_met_before = jobs_that_met_a_limit();
  std::vector<ModuleResult> results;
  std::vector<uint32_t> facts;
  bool has_tables = false;
  results.reserve(file.modules.sources.size());
  for (const ModuleSource& source : file.modules.sources) {
    JobOutcome& outcome = outcomes[results.size()];
    Verified verified =
        finish_verify_job(source, file.modules.text_around(results.size()), outcome, limits_[llvm]);
    has_tables |= !verified.table.empty();
    if (llvm == 0 && (!outcome.attachment.empty() || !verified.table.empty()))
      file.readouts.add(
          {source.bytes(), std::exchange(outcome.attachment, {}), std::move(verified.table)});
    results.push_back(std::move(verified.result));
    facts.insert(facts.end(), verified.facts.begin(), verified.facts.end());
  }
  FileRecord& record = result_.files[file.number].record_of(llvm);
  record = make_record(file.modules, std::move(results), limits_[llvm]);

  if (const auto lost = std::ranges::find_if(outcomes, &JobOutcome::is_machines_fault);
      lost != outcomes.end()) {
    states_[file.number].notice = lost->text + "; that may be the machine's fault";
    keepers_[llvm].forget(file.stored);
  } else if (segments_ != nullptr) {
    const bool met_limit = jobs_that_met_a_limit() != limits_met_before ||
                           std::ranges::any_of(outcomes, &JobOutcome::met_limit);
    keepers_[llvm].store(file.stored, record, file.records.emplace_front(encode(record)),
                         digest_of_facts(facts), has_tables, met_limit);
  }
  if (llvm == 0)
    file.facts = std::move(facts);
}

void Examiner::verify(std::deque<OpenFile>& files, size_t llvm) {
  auto pending =
      files | std::views::filter([&](const OpenFile& file) { return file.pending[llvm]; });
  // A large text is indexed while LLVM reads it, since it may be all that is left for the cores.
  // Its facts are not known yet, but a large module would have them all.
  const auto index_meanwhile = [&] {
    constexpr size_t least_size = 1 << 20;
    if (OpenFile& file = files.front();
        file.wants_table_for_text() && !file.is_known && file.input.bytes.size() >= least_size)
      index_text(file, std::array{unread_fact});
  };
  const bool may_overlap =
      llvm == 0 && files.size() == 1 && tbb::this_task_arena::max_concurrency() > 1;
  std::vector<JobOutcome> outcomes;
  {
    JobBatch batch(limits_[llvm]);
    for (OpenFile& file : pending)
      for (const auto& [source, job] :
           llvm::zip_equal(file.modules.sources, file.prepare_jobs_for(llvm)))
        batch.add(job, source.bytes(), source.transfer());
    outcomes = may_overlap ? batch.run(index_meanwhile) : batch.run();
  }
  std::span<JobOutcome> rest = outcomes;
  for (OpenFile& file : pending) {
    const size_t count = file.modules.sources.size();
    const std::span<JobOutcome> own = std::exchange(rest, rest.subspan(count)).first(count);
    settle_verdicts(file.modules.sources, file.jobs, own, limits_[llvm]);
    finish(file, llvm, own);
  }
}

void Examiner::index_text(OpenFile& file, std::span<const uint32_t> facts) {
  FileEntry& entry = states_[file.number].entry;
  const std::string_view text = file.contents.bytes();
  const bool is_plain = file.wants_table_for_text() || (text.size() > segments_->block_size() &&
                                                        is_plain_module(text, entry.language));
  segments_->add_text(entry, text, is_plain, facts);
  file.has_text_in_index = true;
}

/// A file that only another LLVM has read anew is mostly indexed as it should be already.
void Examiner::index(OpenFile& file, LastFileCache& last_file) {
  FileEntry& entry = states_[file.number].entry;
  const uint32_t facts = options_.no_verify ? 0 : digest_of_facts(file.facts);
  bool is_current = file.is_known && (options_.no_verify || file.stored.indexed_facts == facts);
  std::span<const Document> documents;
  std::vector<Document> with_older;
  Disassembly of_members;
  if (needs_printing(entry.kind)) {
    const ScannedFile& scanned = result_.files[file.number];
    const Disassembly& printed =
        file.input.unpacked
            ? of_members = documents_of(*file.input.unpacked, limits_.front(), &file.readouts)
            : last_file.disassemble(scanned.absolute, file.contents.bytes(), scanned.hash,
                                    file.readouts);
    if (printed.met_limit) {
      states_[file.number].notice = printed.error + "; searches will read it without the index";
      return;
    }
    documents = printed.documents;
    is_current &= file.stored.note_printed(first_llvm(), documents, !printed.error.empty());
    if (!is_current && file.stored.printed.size() > 1)
      documents = with_older =
          file.stored.add_older_documents(documents, *result_.workspace.index, entry);
    else if (!is_current)
      file.stored.printed.front().first = 0;
  }
  if (is_current)
    return;
  file.stored.indexed_facts = facts;
  if (entry.kind == FileKind::text) {
    if (!file.has_text_in_index)
      index_text(file, file.facts);
    const std::string_view text = file.contents.bytes();
    segments_->end_file(table_for(file.readouts.take(text), text));
  } else if (!documents.empty()) {
    segments_->add_documents(entry, documents, file.facts);
    segments_->end_file();
  } else {
    entry.segment = no_entry;
    entry.first_document = entry.document_count = 0;
  }
}

void Examiner::close(OpenFile& file, LastFileCache& last_file) {
  FileState& state = states_[file.number];
  if (segments_ != nullptr) {
    if (file.pending[0])
      index(file, last_file);
    state.new_record = encode(file.stored);
  }
  if (file.contents.shrank())
    state.error = FileContents::shrank_reason;
}

void Examiner::examine(std::span<const uint32_t> numbers) {
  while (!numbers.empty())
    numbers = numbers.subspan(examine_batch(numbers));
}

size_t Examiner::examine_batch(std::span<const uint32_t> numbers) {
  Stopwatch stopwatch;
  std::deque<OpenFile> files; // their modules point into them, so they must not move
  size_t taken = 0;
  for (uint64_t unpacked = 0; taken < numbers.size() && unpacked < most_unpacked_in_a_batch;) {
    if (read(files.emplace_back(OpenFile{numbers[taken++]})))
      unpacked += files.back().input.unpacked_size();
    else
      files.pop_back();
  }
  reading_seconds_ += stopwatch.lap();
  for (size_t llvm = 0; llvm < keepers_.size() && !options_.no_verify; ++llvm)
    verify(files, llvm);
  verifying_seconds_ += stopwatch.lap();

  LastFileCache last_file(limits_.front());
  for (OpenFile& file : files)
    close(file, last_file);
  indexing_seconds_ += stopwatch.lap();
  return taken;
}

void Examiner::examine_identical(std::span<const uint32_t> numbers) {
  Stopwatch stopwatch;
  std::deque<LastFileCache> last_files;
  for (const Limits& limits : limits_)
    last_files.emplace_back(limits);
  for (const uint32_t number : numbers) {
    OpenFile file{number};
    if (!read(file))
      continue;
    reading_seconds_ += stopwatch.lap();
    for (size_t llvm = 0; llvm < keepers_.size() && !options_.no_verify; ++llvm)
      if (file.pending[llvm])
        finish(file, llvm,
               last_files[llvm].verify(file.modules.sources, file.prepare_jobs_for(llvm)));
    verifying_seconds_ += stopwatch.lap();
    close(file, last_files.front());
    indexing_seconds_ += stopwatch.lap();
  }
}

std::vector<StageTime> Examiner::thread_times() const {
  return {{"  read, summed over threads", reading_seconds_},
          {"  verify, summed over threads", verifying_seconds_},
          {"  index, summed over threads", indexing_seconds_}};
}

} // namespace irscan
