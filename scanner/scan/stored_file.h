// What the index keeps of one file's contents, for each LLVM that has read them.
//
// Several LLVMs stand side by side, so that going back to one costs no scan. An LLVM that is
// rebuilt replaces what it left before. The terms of a file are indexed once, with the facts of the
// LLVM that was last to find other ones. Bitcode has documents for each different disassembly.
#pragma once

#include "index/document.h"
#include "scanner/scan/scan.h"

#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace irscan {

/// Encoded, it is the file's `Index::record`. In both lists the latest comes first.
struct StoredFile {
  struct Verdicts {
    uint16_t place = 0;      ///< a hash of where the LLVM lies
    uint32_t key = 0;        ///< of its identity and the scan's options
    uint32_t limits_key = 0; ///< 0 if some job met a limit
    uint32_t facts = 0;      ///< their digest
    bool has_tables = false; ///< which the index holds only while it has these facts
    /// It was no PATH, was read under no conventions, and all its modules are valid. That spares
    /// `match` decoding most records.
    bool is_ordinary = false;
    std::string_view record; ///< an encoded FileRecord
    IRSCAN_FIELDS(place, key, limits_key, facts, has_tables, is_ordinary, record)
  };
  struct Printed {
    uint16_t place = 0;
    uint32_t llvm = 0;   ///< a hash of its identity
    uint64_t digest = 0; ///< of the documents
    uint32_t first = 0;  ///< among the file's documents
    uint32_t count = 0;
    bool has_lost_some = false; ///< of its members or modules
    IRSCAN_FIELDS(place, llvm, digest, first, count, has_lost_some)
  };

  uint32_t indexed_facts = 0; ///< the digest of those among its terms; 0 if it was not verified
  llvm::SmallVector<Printed, 0> printed;
  llvm::SmallVector<Verdicts, 2> verdicts;
  IRSCAN_FIELDS(indexed_facts, printed, verdicts)

  /// Whether another LLVM has since taken the place of this one's tables for `match`.
  bool lost_tables_of(const Verdicts& found) const {
    return found.has_tables && found.facts != indexed_facts;
  }

  const Printed* printed_by(const Llvm& llvm) const;
  /// Notes what `llvm` prints. False if the index has no such documents yet.
  bool note_printed(const Llvm& llvm, std::span<const Document> documents, bool has_lost_some);
  /// Returns `latest`, which has just been noted, and then what the index has for the other LLVMs.
  /// Their numbers become those in that list.
  std::vector<Document> add_older_documents(std::span<const Document> latest, const Index& index,
                                            const FileEntry& entry);
};

/// Never 0, and the same in any order.
uint32_t digest_of_facts(std::span<const uint32_t> facts);

/// Whether searches see such a file through what an LLVM makes of it.
inline bool needs_printing(FileKind kind) {
  return kind == FileKind::bitcode || kind == FileKind::archive;
}

uint32_t key_of_llvm(const Llvm& llvm);

/// The file's entry, with only the documents that `llvm` printed. Nothing if it has printed none,
/// or only some: then the file must be read, so that the user is told why.
std::optional<FileEntry> entry_for(const Llvm& llvm, const Index& index, uint32_t file);

/// The documents of an entry that `needs_printing`.
std::vector<Document> stored_documents(const Index& index, const FileEntry& entry);

/// Stores and recalls the records of one LLVM.
class RecordKeeper {
public:
  RecordKeeper(const ScanOptions& options, const Llvm& llvm);

  /// `encoded` is the record's, and must outlive `file`.
  void store(StoredFile& file, const FileRecord& record, std::string_view encoded, uint32_t facts,
             bool has_tables, bool met_limit) const;
  void forget(StoredFile& file) const;

  /// Null unless this LLVM made them with these options. A scan that writes the index also wants
  /// the same limits, and gives a module that ran into one another try; other commands take the
  /// scan's word, rather than wait for each timeout again.
  const StoredFile::Verdicts* find(const StoredFile& file) const;

  /// Equal for scans whose records mean the same.
  uint64_t fingerprint() const { return uint64_t{key_} << 32 | limits_key_; }

private:
  uint16_t place_;
  uint32_t key_;
  uint32_t limits_key_;
  bool minds_limits_;
};

} // namespace irscan
