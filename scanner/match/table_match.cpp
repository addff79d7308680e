#include "scanner/match/table_match.h"

#include "scanner/match/match_hits.h"
#include "scanner/scan/stored_file.h"
#include "scanner/search/block_reader.h"
#include "scanner/search/file_text.h"

namespace irscan {
namespace {

/// Finds lines, in ascending order, and reads only the blocks that hold them.
class BlockLines {
public:
  BlockLines(const BlockReader& reader, uint32_t document)
      : reader_(reader), document_(document), blocks_(reader.blocks(document)) {}

  HitLine at(uint32_t number) {
    if (const auto after = std::ranges::upper_bound(blocks_, number, {}, &Block::first_line);
        after != blocks_.begin()) {
      const std::optional<Passage> read = reader_.read(document_, *std::prev(after));
      has_read_all &= read.has_value();
      passage_ = read.value_or(Passage{.first_line = number});
      lines_ = LineSeeker(passage_.text, passage_.first_line);
      blocks_ = {after, blocks_.end()};
    }
    HitLine line = make_hit_line(passage_.text, lines_.start_of(number), number);
    line.offset += passage_.offset;
    return line;
  }

  bool has_read_all = true;

private:
  const BlockReader& reader_;
  uint32_t document_;
  std::span<const Block> blocks_; ///< those after the passage
  Passage passage_;
  LineSeeker lines_{{}};
};

class FileMatch {
public:
  FileMatch(const Index& index, const MatchCandidate& candidate, const MatchOptions& options)
      : index_(index), absolute_(candidate.file->path),
        entry_(entry_for(options.limits.chosen_llvm(), index, candidate.file->entry).value()),
        options_(options) {}

  std::optional<TableHits> run(const std::string& shown_path, std::string_view pattern) {
    // The built-in LLVM's worker is the quickest to start.
    JobBatch batch(options_.limits.in_process ? options_.limits
                                              : options_.limits.with(builtin_llvm()));
    const Segment& segment = index_.segments().at(entry_.segment);
    std::vector<uint32_t> documents;
    for (uint32_t document = 0; document < entry_.document_count; ++document)
      if (const std::string_view table = segment.table(entry_.first_document + document);
          !table.empty()) {
        batch.add(MatchTableJob{pattern, options_.ordered, options_.lines_per_file > 0}, table);
        documents.push_back(document);
      }
    TableHits found;
    for (const auto& [document, outcome] : llvm::zip_equal(documents, batch.run())) {
      if (outcome.met_limit()) {
        found.limit = outcome.text;
        continue;
      }
      MatchTableJob::Reply matches = outcome.reply_or_empty<MatchTableJob>();
      if (!matches ||
          (!matches->empty() &&
           !add_lines(found.hits.emplace_back(FileHits{shown_path}), document, *matches)))
        return std::nullopt;
    }
    return found;
  }

private:
  /// False if the file is not as it was indexed.
  bool add_lines(FileHits& hits, uint32_t document, std::vector<PlacedMatch>& matches) {
    const BlockReader reader(index_, absolute_, entry_);
    if (!reader)
      return false;
    const Block& last = reader.blocks(document).back();
    hits.part = reader.part(document);
    hits.bytes_searched = last.offset + last.size;
    BlockLines lines(reader, document);
    add_matches(hits, matches, [&](uint32_t number) { return lines.at(number); }, options_);
    if (options_.find_places && lines.has_read_all && !reader.add_places(document, hits.lines))
      return false;
    if (options_.before == 0 && options_.after == 0)
      return lines.has_read_all;
    if (!whole_)
      whole_.emplace(absolute_, options_.limits, FileContents::Access::sparse, &entry_)
          .disassemble(&index_);
    if (!lines.has_read_all || !whole_->is_as_indexed())
      return false;
    add_context(hits, whole_->documents().at(document).text, options_.before, options_.after);
    return whole_->problem().empty();
  }

  const Index& index_;
  std::string absolute_;
  FileEntry entry_;
  const MatchOptions& options_;
  std::optional<FileText> whole_; ///< for context lines
};

} // namespace

std::optional<TableHits> match_tables(const Index& index, const MatchCandidate& candidate,
                                      const std::string& shown_path, std::string_view pattern,
                                      const MatchOptions& options) {
  try {
    return FileMatch(index, candidate, options).run(shown_path, pattern);
  } catch (const DamagedData&) {
    return std::nullopt;
  }
}

} // namespace irscan
