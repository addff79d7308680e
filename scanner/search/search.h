// Runs a query over a workspace. It prints nothing and keeps no global state.
#pragma once

#include "index/lex/language.h"
#include "index/query/hits.h"
#include "index/query/query.h"
#include "scanner/scan/scan.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

struct Candidate;

struct SearchOptions {
  /// Do not walk the tree: assume that the index lists the files as they are now.
  bool cached = false;
  uint64_t lines_per_file = UINT64_MAX; ///< further matching lines are only counted
  uint32_t before = 0;
  uint32_t after = 0;
  bool find_spans = true;
  bool find_places = false; ///< give the hits of a query for IR their function and dump
  bool files_only = false;  ///< stop reading a file once it is known to match; keep no lines
  Limits limits;            ///< for large files, and for bitcode that the index does not hold
  /// What `verdict:`, `status:`, `rule:`, `pass:` and `triple:` go by. When it is null, a query
  /// that has one of them scans the workspace's roots, writing nothing.
  std::shared_ptr<const ScanResult> findings;
  bool wants_records = false; ///< give candidates their records, whatever the query
  /// `lang:mir` lets logs through even if the query does not look for IR, as the visitor will.
  bool visits_machine_ir = false;
  /// When it is given, only the files that it admits are candidates.
  std::function<bool(const Candidate&)> admits;
  /// Asked from any thread, between files and now and then within one.
  std::function<bool()> cancelled;
};

/// A file that the index could not rule out.
struct Candidate {
  std::string path; ///< as shown
  std::string absolute;
  FileStamp stamp;           ///< as last seen
  bool is_named = false;     ///< as a PATH
  uint32_t entry = no_entry; ///< in the index, if that describes the file

  /// Whole lines of a document, among which are all that matter to the query.
  struct Range {
    static constexpr uint64_t to_the_end = UINT64_MAX;

    uint32_t document; ///< counted within the file
    uint32_t first_line;
    uint64_t offset;
    uint64_t size;
  };
  std::vector<Range> ranges; ///< they hold only while the file is as `indexed` says
  FileEntry indexed;
  const FileRecord* record = nullptr;

  bool has_modules() const { return record != nullptr && !record->modules.empty(); }
};

/// The text that a query sees in a file, or in one module of it.
struct SearchedDocument {
  std::string_view path; ///< as shown
  std::string_view part;
  std::string_view text;
  Language language = Language::text;
};

struct SearchTotals {
  uint64_t files = 0; ///< that matched
  bool cancelled = false;
  std::vector<SkippedFile> skipped; ///< files that could not be reached or searched
};

/// Whether the query has a filter that goes by a scan's findings.
bool needs_findings(const Query& query);

/// Throws the QueryError that planning a search would.
void check_query(const Query& query);

/// The notice for a workspace that has an `index_problem`.
std::string describe_index_problem(const Workspace& workspace);

/// Once it is made, any number of threads may use it at once.
class Search {
public:
  /// Plans the search. Throws QueryError, also for an intrinsic that looks misspelt: LLVM has one
  /// of nearly that name, and no file calls it. A damaged index costs a notice, and is not used.
  Search(const Query& query, Workspace workspace, SearchOptions options);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  ~Search();

  /// In the order of their shown paths.
  const std::vector<Candidate>& candidates() const;
  /// What planning has to tell the user.
  const std::vector<std::string>& notices() const;
  /// The query as it was understood, and how far the index narrowed each part of it.
  std::string explain() const;

  struct Outcome {
    std::vector<FileHits> hits; ///< one for each document that matched
    std::string problem;        ///< why the file could not be searched
    bool is_error = false;      ///< as opposed to a limit that was kept
  };
  /// Sees each document that matched, whole.
  using DocumentVisitor = std::function<void(const SearchedDocument&, const FileHits&)>;

  /// Reads one candidate, on the calling thread.
  Outcome search_file(const Candidate& candidate, const DocumentVisitor& visit = {}) const;
  /// Likewise, but `options` say which lines are kept.
  Outcome search_file_with(const Candidate& candidate, const SearchOptions& options) const;

  /// Reads the candidates, in parallel when they are many. `take` gets the hits
  /// in order, one call at a time, and ends the run by returning false; `visit` is called from
  /// any thread.
  SearchTotals run(const std::function<bool(FileHits&&)>& take,
                   const DocumentVisitor& visit = {}) const;

private:
  struct State;
  struct Unchecked {};
  Search(Unchecked, const Query& query, Workspace workspace, SearchOptions options);
  /// Trees may call retired or made-up intrinsics, so LLVM's list alone does not settle a name.
  void check_intrinsic_names();
  bool may_be_called(const Atom& intrinsic) const;

  std::unique_ptr<State> state_;
};

} // namespace irscan
