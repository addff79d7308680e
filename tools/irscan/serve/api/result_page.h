// One page of the files that a search or a pattern finds, and the JSON for it.
#pragma once

#include "index/query/hits.h"
#include "tools/irscan/serve/api/call.h"

namespace irscan {

/// How much is counted beyond the page.
enum class Counting : uint8_t { files, lines, none };

enum class SortOrder : uint8_t { fullpath, lastmodtime, relevancy };

struct PageRequest {
  /// Reads the parameters that irscan's own routes share.
  static PageRequest of(const Address& address);

  Window window;
  uint64_t lines_per_file;
  uint32_t context = 0;
  Counting counting = Counting::files;
};

/// It is given the matching files in order, keeps those on the page, and counts the others.
class ResultPage {
public:
  ResultPage(const Call& call, const PageRequest& request) : call_(call), request_(request) {}

  /// Whether the next file to match would be on the page.
  bool keeps_next() const {
    return files_ >= request_.window.start && files_ < request_.window.end();
  }
  /// How many more files must match before `keeps_next` or `is_complete` changes.
  uint64_t files_until_change() const;
  bool is_complete() const;

  /// `hits` has one for each of the file's documents that matched; it may be empty for a file that
  /// is not kept, when lines are not counted. Throws HttpError once the reply is too large.
  void add_file(std::vector<FileHits> hits);
  void add_skipped(SkippedFile file) { skipped_.push_back(std::move(file)); }
  void add_notices(const std::vector<std::string>& notices) {
    notices_.insert(notices_.end(), notices.begin(), notices.end());
  }

  const std::vector<FileHits>& hits() const { return hits_; }
  uint64_t files_found() const { return files_; }
  void write(JsonWriter& json) const;

private:
  const Call& call_;
  PageRequest request_;
  std::vector<FileHits> hits_;
  std::vector<SkippedFile> skipped_;
  std::vector<std::string> notices_;
  uint64_t files_ = 0;
  uint64_t lines_ = 0;
  size_t reply_size_ = 0;
};

/// Writes `line`, `offset`, `text` and `hits`. Bytes that are not UTF-8 are replaced, and the hits
/// move with them.
void write_line(JsonWriter& json, const HitLine& line);

/// Reads as little as the page and its totals need. Throws QueryError and HttpError.
ResultPage search_page(const Call& call, const Query& query, SearchOptions options,
                       const PageRequest& request, SortOrder order);

} // namespace irscan
