#include "scanner/match/candidates.h"

#include "scanner/scan/stored_file.h"

#include <llvm/ADT/BitVector.h>
#include <tbb/parallel_for.h>

#include <algorithm>

namespace irscan {
namespace {

/// A bit for each block of the segment. A file's facts are on its first block.
llvm::BitVector blocks_where(const FactQuery& query, const Segment& segment) {
  llvm::BitVector blocks(segment.block_count(), query.needs_all);
  const auto combine = [&](const llvm::BitVector& other) {
    query.needs_all ? blocks &= other : blocks |= other;
  };
  for (const Fact fact : query.facts) {
    llvm::BitVector with_fact(segment.block_count());
    for (const uint32_t block : segment.blocks_with(fact_term(fact)))
      with_fact.set(block);
    combine(with_fact);
  }
  for (const FactQuery& part : query.parts)
    combine(blocks_where(part, segment));
  return blocks;
}

/// A module that crashed LLVM, or ran into a limit, left no facts; yet only the verifier may be at
/// fault, and matching does not run that.
bool ended_early(const ModuleResult& module) {
  return module.verdict == Verdict::fatal || module.verdict == Verdict::timeout ||
         module.verdict == Verdict::too_large;
}

struct Decision {
  bool is_candidate = true;
  bool scanned_otherwise = false;
  uint32_t unparsed_modules = 0;
  bool has_tables = false;
};

class Narrower {
public:
  Narrower(const Index& index, const FactQuery& needed, const Limits& limits,
           const VerifyOptions& verify)
      : index_(index), limits_(limits), records_({.verify = verify}, limits.chosen_llvm()) {
    for (const Segment& segment : index.segments())
      blocks_.push_back(blocks_where(needed, segment));
  }

  Decision decide(const TreeFile& file) const {
    if (!file.unchanged || file.stamp.size > limits_.max_size)
      return {};
    const FileEntry& entry = index_.file(file.entry);
    if (entry.kind == FileKind::too_large)
      return {};
    // Other options make other modules of a file, and another LLVM upgrades them otherwise.
    const auto stored = decode<StoredFile>(index_.record(file.entry));
    const StoredFile::Verdicts* verdicts = records_.find(stored);
    if (verdicts == nullptr || stored.lost_tables_of(*verdicts))
      return {.scanned_otherwise = true};
    if (verdicts->is_ordinary && !file.is_named && file.conventions->digest == 0 &&
        verdicts->facts == stored.indexed_facts && !may_match(entry))
      return {.is_candidate = false};
    const auto record = decode<FileRecord>(verdicts->record);
    if (!holds_for(record, file.path, entry.kind, file.is_named, *file.conventions))
      return {};
    const size_t unparsed =
        std::ranges::count(record.modules, Verdict::parse_error, &ModuleResult::verdict);
    if (unparsed < record.modules.size() && (verdicts->facts != stored.indexed_facts ||
                                             std::ranges::any_of(record.modules, ended_early)))
      return {};
    if (unparsed < record.modules.size() && may_match(entry))
      return {.has_tables = has_tables(file, record)};
    return {.is_candidate = false, .unparsed_modules = uint32_t(unparsed)};
  }

private:
  bool has_tables(const TreeFile& file, const FileRecord& record) const {
    const std::optional<FileEntry> entry = entry_for(limits_.chosen_llvm(), index_, file.entry);
    size_t tables = 0;
    for (uint32_t document = 0; entry && document < entry->document_count; ++document)
      tables +=
          index_.segments()[entry->segment].has_table(entry->first_document + document) ? 1 : 0;
    // An archive that has lost a member must be read, so that the user is told.
    return tables == record.modules.size() &&
           (entry->kind != FileKind::archive || record.unverified.empty());
  }

  bool may_match(const FileEntry& entry) const {
    return entry.document_count == 0 || // there was nowhere to put its facts
           blocks_[entry.segment]
                  [index_.segments()[entry.segment].first_block(entry.first_document)];
  }

  const Index& index_;
  const Limits& limits_;
  RecordKeeper records_;
  std::vector<llvm::BitVector> blocks_; ///< by segment
};

} // namespace

MatchCandidates choose_candidates(std::span<const MatchCandidate> files, const Index& index,
                                  const FactQuery& needed, const Limits& limits,
                                  const VerifyOptions& verify) {
  const Narrower narrower(index, needed, limits, verify);
  std::vector<Decision> decisions(files.size());
  tbb::parallel_for(tbb::blocked_range<size_t>(0, files.size(), 1024), [&](const auto& range) {
    for (size_t file = range.begin(); file < range.end(); ++file)
      decisions[file] = narrower.decide(*files[file].file);
  });
  MatchCandidates candidates;
  for (size_t file = 0; file < files.size(); ++file) {
    if (decisions[file].is_candidate)
      candidates.files.push_back({files[file].file, decisions[file].has_tables});
    candidates.unparsed_modules += decisions[file].unparsed_modules;
    candidates.scanned_otherwise += decisions[file].scanned_otherwise;
  }
  return candidates;
}

} // namespace irscan
