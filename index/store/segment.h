// Reads one immutable segment of the index: which blocks of which documents hold each term.
//
// A term is a token in lower case, or a fact that the scan supplied (see `fact_term`). A document
// is a text file or one disassembled module; a block is a run of its whole lines.
#pragma once

#include "index/store/checked_file.h"
#include "support/lines.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

enum class Language : uint8_t;
struct DocumentEntry;
struct DocumentHead;

/// Tokens longer than this are indexed under their first `max_term_size` bytes, and their blocks
/// under `long_token_term` too: a query for a suffix or substring must also read those.
constexpr size_t max_term_size = 1024;
constexpr std::string_view long_token_term = "\x01";

/// The term for a fact about a whole file, such as an opcode pair. It is posted to the first block
/// of the file's first document, and no token or fragment of one finds it.
std::string fact_term(uint32_t fact);
constexpr int fact_bits = 28;

struct Block {
  uint64_t offset; ///< in the document's text
  uint64_t size;
  uint32_t document;
  uint32_t first_line; ///< from 1
};
static_assert(sizeof(Block) == 24);

/// Block numbers, ascending.
using BlockList = std::vector<uint32_t>;

/// Every method is thread-safe, and throws DamagedData when it meets damage.
class Segment {
public:
  enum class Position { prefix, suffix, anywhere };

  explicit Segment(const std::string& path);

  uint32_t document_count() const;
  uint32_t block_count() const;
  /// Blocks are numbered by document, then by offset. Every document has at least one.
  Block block(uint32_t number) const;
  uint32_t first_block(uint32_t document) const;

  /// All those of a document.
  std::span<const Block> blocks_of(uint32_t document) const;

  /// Whether it is a plain module (index/lex/plain_module.h) whose blocks start with statements.
  bool is_plain(uint32_t document) const;
  /// Of a document whose text is stored.
  Language language(uint32_t document) const;
  /// The name of the part that a document is, or "".
  std::string_view part(uint32_t document) const;
  /// The kept text of a disassembled module; nothing when the text is the file's own.
  std::optional<std::string> stored_text(uint32_t document) const;
  /// Appends the part of that text which is the block at `place` in `blocks_of(document)`.
  void append_stored_block(std::string& text, uint32_t document, size_t place) const;
  /// See index/match/stored_table.h. Empty if the document has none.
  std::string_view table(uint32_t document) const;
  /// Unlike `table`, this does not read it.
  bool has_table(uint32_t document) const { return table_span(document).size() > 0; }

  /// The blocks that hold `term`.
  BlockList blocks_with(std::string_view term) const;
  /// The size of the list that `blocks_with` would decode, in bytes: a cheap measure of rarity.
  size_t posting_bytes(std::string_view term) const;
  /// The blocks that may hold a token with the lower-case, non-empty `fragment` at `position`.
  /// If `fits` is given, it must accept that token too.
  BlockList blocks_with_fragment(std::string_view fragment, Position position,
                                 const std::function<bool(std::string_view)>& fits = {}) const;

  /// Checks every byte, as reads otherwise do only for the pages that they touch.
  void check_all() const { file_.check_all(); }
  const CheckedFile& file() const { return file_; }

  // For merging segments:

  /// Steps through a run of terms in order.
  struct Cursor {
    std::string_view term;
    std::string_view postings;
    std::string_view terms_left;
    std::string_view postings_left;

    /// False at the end. The first call moves to the first term.
    bool advance();
  };
  Cursor all_terms() const { return groups(0, group_count()); }
  std::string_view compressed_text(uint32_t document) const;
  std::string_view unindexed_postings() const;

private:
  const DocumentEntry& entry(uint32_t document) const;
  DocumentHead head(uint32_t document) const;
  Span table_span(uint32_t document) const;
  uint32_t group_count() const;
  Cursor groups(uint32_t first, uint32_t end) const;
  std::string_view terms_of(uint32_t group) const;
  uint32_t group_of(std::string_view term) const;
  std::string_view postings_of(std::string_view term) const;

  CheckedFile file_;
};

} // namespace irscan
