// Runs a compiled query over the text of one document, a run of lines at a time.
#pragma once

#include "index/query/compiled_query.h"
#include "index/query/hits.h"
#include "index/query/lexed_document.h"

#include <functional>
#include <optional>
#include <vector>

namespace irscan {

struct LineOptions {
  uint64_t lines_per_file = UINT64_MAX; ///< further matching lines are only counted
  bool find_spans = true;
  bool files_only = false;
  const std::function<bool()>* cancelled = nullptr;
};

/// Whole lines of a document.
struct Passage {
  std::string_view text;
  uint32_t first_line = 1;
  uint64_t offset = 0; ///< in the document
};

class DocumentSearch {
public:
  /// `truths` has one for each group: `maybe`, unless filters such as path: have decided it.
  DocumentSearch(const CompiledQuery& query, std::vector<Truth> truths, const LineOptions& options);

  /// A query that `needs_document` must be given this first. The passages then lie within `text`.
  void set_document(std::string_view text, Language language);

  /// Whether more passages could still change the result.
  bool wants_more() const;
  /// Passages come in order, and may leave out lines that no group can match.
  void read(const Passage& passage);
  /// The same for a block of a plain module, which is lexed by itself and needs no `set_document`.
  void read_alone(const Passage& passage);

  /// Gives the lines that `finish` gave their places. It needs `set_document`.
  void add_places(FileHits& hits);

  /// Nothing unless the document matched. The path is left to the caller.
  std::optional<FileHits> finish();

private:
  /// A line that a group matched, as offsets in the passage.
  struct Found {
    size_t line;
    size_t first_hit; ///< among `hits_`
    size_t hit_count;
  };

  bool keeps_lines(const Group& group) const { return group.prints && !options_.files_only; }
  bool scan(const Group& group, const Passage& passage);
  void keep_found_lines(const Passage& passage);

  const CompiledQuery& query_;
  std::vector<Truth> truths_;
  LineOptions options_;
  std::optional<LexedDocument> document_;
  std::vector<Found> found_;
  std::vector<std::string_view> hits_;
  FileHits result_;
};

} // namespace irscan
