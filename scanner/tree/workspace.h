// What a command works on: its roots, and the index that goes with them.
#pragma once

#include "index/store/index.h"
#include "scanner/settings/settings.h"

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace irscan {

struct WorkspaceOptions {
  std::vector<std::string> paths; ///< as typed; none means every root of the index
  std::string index_folder;       ///< empty means the nearest `.irscan` upward
  bool no_index = false;
  FileSelection selection;
  /// When `selection` is empty, a PATH takes the globs and shard that the index records for the
  /// root above it. A search wants that; a scan goes by `selection` alone.
  bool inherit_selection = true;
  std::string stand_in; ///< a file to read in the place of the only PATH; see stand_in.h
};

constexpr std::string_view standard_input_path = "-";

struct Root {
  std::string path;  ///< absolute, or `standard_input_path`
  std::string shown; ///< relative to the current folder ("" for that itself), or absolute as typed
  FileSelection selection;
  std::string selection_base; ///< the folder that the selection's globs start from
  bool indexed = false;       ///< it lies within a root of the index
  /// The current folder, if that lies beneath this root. Paths then print as seen from there: in
  /// "t/a", `irscan ..` shows "b.ll" rather than "../a/b.ll".
  std::string viewpoint;
  const Settings* settings = &no_settings();

  /// How to print the root itself.
  std::string name() const { return shown.empty() ? "." : shown; }
  /// How to print the file at `absolute`, which lies within this root.
  std::string show(std::string_view absolute) const;
  /// The path below this root; for a root that is a file, its name.
  std::string_view below(std::string_view absolute) const;
};

/// Finds roots by their absolute paths, since `irscan *.ll` may have thousands. It points into
/// them.
class RootsByPath {
public:
  explicit RootsByPath(const std::vector<Root>& roots);

  bool has(std::string_view path) const { return roots_.contains(path); }
  /// The innermost root that `path` lies within, or null.
  const Root* over(std::string_view path) const;

private:
  std::unordered_map<std::string_view, const Root*> roots_;
};

struct Workspace {
  std::string current_folder;
  std::vector<Root> roots;  ///< in the order of their shown paths; none without PATH and index
  std::string index_folder; ///< where the index is or would be; empty with `no_index`
  std::shared_ptr<const Index> index;    ///< null when there is none that can be used
  std::string index_problem;             ///< why an index that is there cannot be used
  std::vector<IndexRoot> recorded_roots; ///< known even when the index is damaged
  std::string stand_in;                  ///< as in WorkspaceOptions

  /// Carries on without the index, as after DamagedData from one of its reads.
  void drop_index(std::string problem);
  /// Gives what `work` gives. If it meets damage in the index, it is done again without one.
  auto even_if_damaged(const auto& work) {
    try {
      return work();
    } catch (const DamagedData& damage) {
      drop_index(damage.what());
      return work();
    }
  }
};

/// Links are not resolved, so that "link/a.ll" is the same path as when a walk meets it. Only the
/// part up to the last ".." is, since "link/.." is the folder above the link's target.
std::string absolute_path(const std::string& typed, const std::string& current_folder);

/// Where the index is or would be; empty with `no_index`.
std::string choose_index_folder(const WorkspaceOptions& options);

/// The settings that `open_workspace` would give the roots, each once; those of the current folder
/// if there is no root.
std::vector<const Settings*> settings_of_roots(const WorkspaceOptions& options);

/// Opens the index, without reading more of it than its roots.
Workspace open_workspace(const WorkspaceOptions& options);

} // namespace irscan
