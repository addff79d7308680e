// Finds the files beneath a workspace's roots, and which of them the index still describes.
#pragma once

#include "scanner/tree/workspace.h"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

struct TreeFile {
  std::string_view path; ///< absolute, or `standard_input_path`; owned by the tree
  FileStamp stamp;
  uint32_t root = 0;
  uint32_t entry = no_entry;                        ///< its number in the index
  bool unchanged = false;                           ///< since the index read it, going by its stamp
  bool is_named = false;                            ///< as a PATH
  const Conventions* conventions = &no_conventions; ///< of its root's settings
};

struct SkippedFile {
  std::string path; ///< as shown
  std::string reason;
  bool is_error = false; ///< it should have been read and could not be: the command exits 2

  IRSCAN_FIELDS(path, reason, is_error)
};

struct Tree {
  std::vector<TreeFile> files; ///< each once, in the order of their shown paths
  std::vector<SkippedFile> skipped;
  /// The shown paths of the files that git ignores, but whose names say that they are modules.
  std::vector<std::string> ignored_modules;
  std::vector<Index::Folder> folders;  ///< their listings, for the index to keep
  bool listings_changed = false;       ///< some folder is not as the index has it
  std::shared_ptr<const void> storage; ///< keeps the views above alive
};

/// Follows links, but not to a folder that it has entered. Leaves out `.git`, indexes, and what
/// `.gitignore` files and the roots' globs rule out. Only folders that changed since the last scan
/// are read. Throws DamagedData if the index is damaged.
Tree walk(const Workspace& workspace);

/// `max_size` bounds standard input, whose size the walk cannot know.
FileContents contents_of(const TreeFile& file, const Workspace& workspace, uint64_t max_size);

/// Also drops the repeats of a file that lies within several roots.
void sort_by_shown_path(std::vector<TreeFile>& files, const std::vector<Root>& roots);

/// Sorts by path, and keeps the first of each.
void sort_skipped(std::vector<SkippedFile>& skipped);

/// Sets the file's `entry` and `unchanged`. The index is sorted by path too, so the entry after the
/// previous file's is tried before a binary search.
void look_up_in_index(TreeFile& file, const Index& index, uint32_t previous_entry);

} // namespace irscan
