// The roots that an index covers, and the small file from which a damaged index is rebuilt.
#pragma once

#include "support/codec.h"

#include <string>
#include <vector>

namespace irscan {

/// Which files beneath a root count.
struct FileSelection {
  std::vector<std::string> include;
  std::vector<std::string> exclude;
  bool no_ignore = false;
  uint32_t shard = 0;
  uint32_t shard_count = 1;

  IRSCAN_FIELDS(include, exclude, no_ignore, shard, shard_count)
  bool operator==(const FileSelection&) const = default;
};

struct IndexRoot {
  std::string path; ///< absolute
  FileSelection selection;
  bool was_typed_absolute = false;

  IRSCAN_FIELDS(path, selection, was_typed_absolute)
  bool operator==(const IndexRoot&) const = default;
};

/// The root at `path`, or null. An index keeps its roots in the order of their paths.
const IndexRoot* find_root(const std::vector<IndexRoot>& sorted, std::string_view path);

/// The innermost root that `path` lies within, or null.
const IndexRoot* find_root_over(const std::vector<IndexRoot>& sorted, std::string_view path);

constexpr std::string_view default_index_name = ".irscan";
constexpr std::string_view roots_name = "roots";

/// The folder that holds a `.irscan`, or "" for an index of another name. Roots within it are
/// recorded relative to it, so that they follow when the whole tree is moved or copied.
std::string_view home_of_index(std::string_view index_folder);

/// The contents of the `roots` file. Unlike the rest of the index its format never changes, so that
/// any irscan can rebuild the index of any other.
std::string format_roots(const std::vector<IndexRoot>& roots, const std::string& index_folder);

/// The roots recorded in `index_folder`, sorted; none if that file is missing or damaged.
std::vector<IndexRoot> read_roots(const std::string& index_folder);

} // namespace irscan
