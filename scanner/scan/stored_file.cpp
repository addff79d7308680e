#include "scanner/scan/stored_file.h"

#include "support/hash.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace irscan {
namespace {

/// Each may add a whole disassembly to the index.
constexpr size_t most_printed = 4;

/// Never 0, which stands for "do not recall this".
template <class... Values>
uint32_t key_of(const Values&... values) {
  return hash_bytes((encode(values) + ...)) | 1;
}

uint16_t place_of(const Llvm& llvm) { return llvm.is_builtin() ? 0 : key_of(llvm.place); }

template <class List>
void put_first(List& list, const typename List::value_type& latest, size_t most) {
  llvm::erase_if(list, [&](const auto& other) { return other.place == latest.place; });
  list.insert(list.begin(), latest);
  list.resize(std::min<size_t>(list.size(), most));
}

} // namespace

uint32_t key_of_llvm(const Llvm& llvm) { return hash_bytes(llvm.identity); }

uint32_t digest_of_facts(std::span<const uint32_t> facts) {
  uint64_t sum = 0;
  for (const uint64_t fact : facts) {
    const uint64_t spread = (fact + 1) * 0x9E3779B97F4A7C15;
    sum += (spread ^ spread >> 32) * 0x9E3779B97F4A7C15;
  }
  return sum >> 32 | 1;
}

const StoredFile::Printed* StoredFile::printed_by(const Llvm& llvm) const {
  const auto* found = std::ranges::find(printed, key_of_llvm(llvm), &Printed::llvm);
  return found != printed.end() ? found : nullptr;
}

bool StoredFile::note_printed(const Llvm& llvm, std::span<const Document> documents,
                              bool has_lost_some) {
  std::string hashes;
  for (const Document& document : documents)
    hashes += encode(std::pair(document.part, hash_bytes(document.text)));
  Printed latest{
      place_of(llvm), key_of_llvm(llvm), hash_bytes(hashes), 0, uint32_t(documents.size()),
      has_lost_some};
  const auto* alike = std::ranges::find(printed, latest.digest, &Printed::digest);
  const bool is_indexed = alike != printed.end();
  latest.first = is_indexed ? alike->first : 0;
  put_first(printed, latest, most_printed);
  return is_indexed;
}

std::vector<Document> StoredFile::add_older_documents(std::span<const Document> latest,
                                                      const Index& index, const FileEntry& entry) {
  const std::vector<Document> older = stored_documents(index, entry);
  std::vector<Document> all(latest.begin(), latest.end());
  printed.front().first = 0;
  for (Printed& set : llvm::drop_begin(printed)) {
    if (const Printed* alike = std::ranges::find(printed, set.digest, &Printed::digest);
        alike != &set) {
      set.first = alike->first;
      continue;
    }
    const uint32_t old_first = std::exchange(set.first, all.size());
    for (uint32_t number = 0; number < set.count; ++number)
      all.emplace_back(older.at(old_first + number)).table =
          index.segments().at(entry.segment).table(entry.first_document + old_first + number);
  }
  return all;
}

std::optional<FileEntry> entry_for(const Llvm& llvm, const Index& index, uint32_t file) {
  FileEntry entry = index.file(file);
  if (!needs_printing(entry.kind))
    return entry;
  const auto stored = decode<StoredFile>(index.record(file));
  const StoredFile::Printed* printed = stored.printed_by(llvm);
  if (printed == nullptr || (printed->has_lost_some && printed->count > 0))
    return std::nullopt;
  entry.first_document += printed->first;
  entry.document_count = printed->count;
  return entry;
}

std::vector<Document> stored_documents(const Index& index, const FileEntry& entry) {
  std::vector<Document> documents;
  for (uint32_t number = 0; number < entry.document_count; ++number) {
    const Segment& segment = index.segments().at(entry.segment);
    documents.push_back({std::string(segment.part(entry.first_document + number)),
                         segment.stored_text(entry.first_document + number).value_or(""),
                         segment.language(entry.first_document + number)});
  }
  return documents;
}

RecordKeeper::RecordKeeper(const ScanOptions& options, const Llvm& llvm)
    : place_(place_of(llvm)), key_(key_of(llvm.identity, options.verify)),
      limits_key_(key_of(options.limits.timeout_seconds, options.limits.max_size,
                         options.limits.max_memory, options.limits.in_process)),
      minds_limits_(options.write_index && options.retries_limited_modules) {}

void RecordKeeper::store(StoredFile& file, const FileRecord& record, std::string_view encoded,
                         uint32_t facts, bool has_tables, bool met_limit) const {
  const bool is_ordinary = !record.was_named && record.conventions == 0 &&
                           std::ranges::all_of(record.modules, [](const ModuleResult& module) {
                             return module.verdict == Verdict::valid;
                           });
  put_first(file.verdicts,
            {place_, runs_chosen_engine() ? key_ : 0, met_limit ? 0 : limits_key_, facts,
             has_tables, is_ordinary, encoded},
            most_llvms);
}

void RecordKeeper::forget(StoredFile& file) const {
  llvm::erase_if(file.verdicts, [&](const auto& stored) { return stored.place == place_; });
}

const StoredFile::Verdicts* RecordKeeper::find(const StoredFile& file) const {
  for (const StoredFile::Verdicts& stored : file.verdicts)
    if (stored.key == key_ && (stored.limits_key == limits_key_ || !minds_limits_))
      return &stored;
  return nullptr;
}

} // namespace irscan
