// There are two ways to search a file. `search_blocks` reads just the planned blocks of an indexed
// one. That will do unless the query wants context lines, or needs the lexer in a document that is
// no plain module. Then, or if the file has changed, `search_documents` opens the whole file or its
// disassembly. It too keeps to the ranges as long as the file is as it was indexed.
#include "scanner/search/file_search.h"

#include "index/query/document_search.h"
#include "scanner/search/block_reader.h"
#include "scanner/search/file_text.h"
#include "support/paths.h"

#include <algorithm>

namespace irscan {
namespace {

using Outcome = Search::Outcome;
using Range = Candidate::Range;

DocumentSearch start_search(const FileSearcher& searcher, const Candidate& candidate,
                            Language language) {
  const SearchOptions& options = searcher.options;
  return {searcher.query,
          searcher.filters.apply({candidate.path, language, candidate.record}),
          {options.lines_per_file, options.find_spans, options.files_only,
           options.cancelled ? &options.cancelled : nullptr}};
}

bool wants_places(const FileSearcher& searcher) {
  return searcher.options.find_places && searcher.query.reads_ir();
}

/// False if the file has shrunk.
bool read_blocks(const BlockReader& reader, const Range& range, DocumentSearch& search) {
  const std::span<const Block> blocks = reader.blocks(range.document);
  for (auto block = std::ranges::lower_bound(blocks, range.offset, {}, &Block::offset);
       block != blocks.end() && block->offset - range.offset < range.size && search.wants_more();
       ++block) {
    const std::optional<Passage> passage = reader.read(range.document, *block);
    if (!passage)
      return false;
    search.read_alone(*passage);
  }
  return true;
}

/// Gives nothing if the whole file must be opened.
std::optional<Outcome> search_blocks(const FileSearcher& searcher, const Candidate& candidate) {
  const BlockReader reader(*searcher.index, candidate.absolute, candidate.indexed);
  const auto can_be_read_alone = [&](const Range& range) {
    return !searcher.query.needs_document() || reader.is_plain(range.document);
  };
  if (!reader || !std::ranges::all_of(candidate.ranges, can_be_read_alone))
    return std::nullopt;
  Outcome outcome;
  auto range = candidate.ranges.begin();
  for (uint32_t document = 0; document < candidate.indexed.document_count; ++document) {
    DocumentSearch search = start_search(searcher, candidate, reader.language(document));
    for (; range != candidate.ranges.end() && range->document == document; ++range)
      if (!read_blocks(reader, *range, search))
        return std::nullopt;
    if (std::optional<FileHits> hits = search.finish()) {
      if (wants_places(searcher) && !reader.add_places(document, hits->lines))
        return std::nullopt;
      hits->path = candidate.path;
      hits->part = reader.part(document);
      outcome.hits.push_back(std::move(*hits));
    }
  }
  return outcome;
}

void read_ranges(const Candidate& candidate, uint32_t document, std::string_view text,
                 DocumentSearch& search) {
  for (const Range& range : candidate.ranges)
    if (range.document == document && range.offset <= text.size() && search.wants_more())
      search.read({text.substr(range.offset, range.size), range.first_line, range.offset});
}

/// A query such as `verdict:invalid` needs no text, so an empty document stands in for each
/// language that the file has. Modules that have no text, as in UTF-16, get one too.
std::vector<FileText::View> stand_ins(const FileText& file, const Candidate& candidate) {
  std::vector<FileText::View> views;
  for (const FileText::View& document : file.documents())
    if (std::ranges::count(views, document.language, &FileText::View::language) == 0)
      views.push_back({.language = document.language});
  if (views.empty() && (file.kind() == FileKind::bitcode || candidate.has_modules()))
    views.push_back({.language = file.language()});
  return views;
}

Outcome search_documents(const FileSearcher& searcher, const Candidate& candidate,
                         const Search::DocumentVisitor& visit) {
  const SearchOptions& options = searcher.options;
  const bool is_indexed = candidate.entry != no_entry;
  const bool is_sparse = (is_indexed && !searcher.query.needs_document() && !visit) ||
                         candidate.stamp.size > options.limits.max_size;
  FileText file(candidate.absolute, options.limits,
                is_sparse ? FileContents::Access::sparse : FileContents::Access::whole,
                is_indexed ? &candidate.indexed : nullptr);
  const bool needs_text = searcher.query.reads_lines() || visit;
  if (needs_text || file.kind() == FileKind::archive)
    file.disassemble(searcher.index);
  const auto documents = needs_text ? file.documents() : stand_ins(file, candidate);

  Outcome outcome;
  for (uint32_t number = 0; number < documents.size(); ++number) {
    const auto [part, text, language] = documents[number];
    DocumentSearch search = start_search(searcher, candidate, language);
    search.set_document(text, language);
    if (file.is_as_indexed())
      read_ranges(candidate, number, text, search);
    else
      search.read({text});
    std::optional<FileHits> hits = search.finish();
    if (!hits)
      continue;
    hits->path = candidate.path;
    hits->part = part;
    if (wants_places(searcher))
      search.add_places(*hits);
    add_context(*hits, text, options.before, options.after);
    if (visit)
      visit({candidate.path, part, text, language}, *hits);
    outcome.hits.push_back(std::move(*hits));
    if (!needs_text)
      return outcome;
  }
  outcome.problem = file.problem();
  if (!outcome.problem.empty() && candidate.absolute != standard_input_path &&
      is_gone(candidate.absolute))
    return {};
  // Trees of tests hold broken bitcode and huge files. They are errors only when named as a PATH.
  outcome.is_error = !outcome.problem.empty() &&
                     (candidate.is_named || file.met_limit() || file.kind() == FileKind::text ||
                      file.kind() == FileKind::binary);
  if (outcome.problem.empty() && file.kind() == FileKind::binary && candidate.is_named)
    outcome.problem = not_text;
  return outcome;
}

} // namespace

Outcome FileSearcher::search(const Candidate& candidate,
                             const Search::DocumentVisitor& visit) const {
  const bool needs_whole = options.before > 0 || options.after > 0 || visit;
  // A query that reads no lines has one hit for a file, however many documents that has.
  const bool has_blocks = candidate.entry != no_entry && candidate.indexed.document_count > 0 &&
                          (candidate.indexed.kind == FileKind::text || query.reads_lines());
  try {
    if (has_blocks && !needs_whole)
      if (std::optional<Outcome> outcome = search_blocks(*this, candidate))
        return std::move(*outcome);
  } catch (const DamagedData&) { // NOLINT(bugprone-empty-catch): the file still has all of it
  }
  return search_documents(*this, candidate, visit);
}

} // namespace irscan
