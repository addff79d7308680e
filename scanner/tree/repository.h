// What a git repository says about the files in its work tree.
//
// irscan reads git's files itself. Running git would let a scanned tree run any program, through
// settings such as `core.fsmonitor`.
#pragma once

#include "support/file_contents.h"

#include <deque>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// Threads may share it. Its index is read at the first question, as most walks ask none.
class Repository {
public:
  /// `top` holds `.git`: a folder or, in a linked worktree or a submodule, a file that names one.
  explicit Repository(std::string_view top);

  /// The path of `info/exclude`, which all worktrees share.
  std::string exclude_file() const;

  /// Whether git tracks this file, link or submodule. If its index is damaged, it may track any.
  bool tracks(std::string_view absolute) const;
  bool tracks_something_in(std::string_view absolute_folder) const;

private:
  struct TrackedPaths {
    std::vector<std::string_view> sorted; ///< below the top
    std::deque<FileContents> files;
    std::deque<std::string> spelled_out; ///< the paths that a file has in compressed form
    bool is_damaged = false;

    bool read(const std::string& index_file, bool may_be_split);
  };
  const TrackedPaths& tracked() const;

  std::string top_;
  std::string git_folder_;
  mutable std::once_flag index_is_read_;
  mutable TrackedPaths tracked_;
};

} // namespace irscan
