// Turns a command's PATHs into roots, and finds their index.
//
// The index is the one that --index names, or else the nearest `.irscan` upward. One that is
// damaged, or whose tree has moved, is dropped with a reason, but the roots that it records are
// still read. With no PATH, those are the roots. A PATH within a recorded root inherits that root's
// globs and shard, so that a search covers the same files as the scan did.
#include "scanner/tree/workspace.h"

#include "support/descriptor.h"
#include "support/paths.h"
#include "support/sort_unique.h"
#include "support/terminal.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <cstdlib>
#include <sys/stat.h>
#include <unistd.h>

namespace irscan {
namespace {

bool is_folder(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

std::string current_folder() {
  std::array<char, PATH_MAX> buffer{};
  if (getcwd(buffer.data(), buffer.size()) == nullptr)
    throw Error("cannot find the current folder: " + last_error());
  return buffer.data();
}

std::string nearest_index_folder(const std::string& current) {
  for (std::string_view folder = current;; folder = folder_of(folder)) {
    if (std::string candidate = join_path(folder, default_index_name); is_folder(candidate))
      return candidate;
    if (folder == "/")
      return join_path(current, default_index_name);
  }
}

void open_index(Workspace& workspace) {
  try {
    workspace.index = Index::open(workspace.index_folder);
  } catch (const DamagedData& damage) {
    workspace.drop_index(damage.what());
  }
  if (workspace.index && !workspace.index->home().empty() &&
      workspace.index->home() != home_of_index(workspace.index_folder) &&
      !home_of_index(workspace.index_folder).empty())
    workspace.drop_index("the tree has moved since it was indexed");
  workspace.recorded_roots =
      workspace.index ? workspace.index->roots() : read_roots(workspace.index_folder);
  if (!workspace.index && workspace.index_problem.empty() && !workspace.recorded_roots.empty())
    workspace.index_problem = "its manifest is missing";
}

/// Warns only once, though a command may open its workspace several times.
void tell_of_recorded_shard(const IndexRoot& root, const std::string& current_folder) {
  static std::atomic_flag told;
  if (root.selection.shard_count <= 1 || told.test_and_set())
    return;
  const std::string shown = relative_path(root.path, current_folder);
  notice(fmt::format("only shard {}/{} of {} is covered, as the index records; a scan of that PATH "
                     "without --shard takes it all",
                     root.selection.shard, root.selection.shard_count,
                     printable(shown.empty() ? "." : shown)));
}

} // namespace

std::string absolute_path(const std::string& typed, const std::string& current_folder) {
  const std::string path = typed.starts_with('/') ? typed : join_path(current_folder, typed);
  const size_t parent = (path + '/').rfind("/../");
  std::array<char, PATH_MAX> resolved{};
  if (parent == path.npos ||
      realpath(path.substr(0, parent + 3).c_str(), resolved.data()) == nullptr)
    return normal_path(path);
  return normal_path(resolved.data() + path.substr(parent + 3));
}

std::string Root::show(std::string_view absolute) const {
  if (!viewpoint.empty())
    return relative_path(absolute, viewpoint);
  std::string result = join_path(shown, path_below(absolute, path));
  return result.empty() ? "." : result;
}

std::string_view Root::below(std::string_view absolute) const {
  return absolute.size() == path.size() ? file_name(absolute) : path_below(absolute, path);
}

RootsByPath::RootsByPath(const std::vector<Root>& roots) {
  for (const Root& root : roots)
    roots_.try_emplace(root.path, &root);
}

const Root* RootsByPath::over(std::string_view path) const {
  const auto found = find_upward(path, [&](std::string_view above) { return has(above); });
  return found ? roots_.at(*found) : nullptr;
}

void Workspace::drop_index(std::string problem) {
  index = nullptr;
  index_problem = std::move(problem);
}

std::string choose_index_folder(const WorkspaceOptions& options) {
  if (options.no_index)
    return {};
  return options.index_folder.empty() ? nearest_index_folder(current_folder())
                                      : absolute_path(options.index_folder, current_folder());
}

std::vector<const Settings*> settings_of_roots(const WorkspaceOptions& options) {
  const std::string current = current_folder();
  SettingsFinder finder;
  std::vector<const Settings*> all;
  for (const std::string& typed : options.paths)
    all.push_back(
        &finder.find(typed == standard_input_path ? current : absolute_path(typed, current)));
  if (options.paths.empty() && !options.no_index)
    for (const IndexRoot& root : read_roots(choose_index_folder(options)))
      all.push_back(&finder.find(root.path));
  if (all.empty())
    all.push_back(&finder.find(current));
  sort_unique(all);
  return all;
}

Workspace open_workspace(const WorkspaceOptions& options) {
  Workspace workspace{.current_folder = current_folder(),
                      .index_folder = choose_index_folder(options),
                      .stand_in = options.stand_in};
  const std::string& current = workspace.current_folder;
  if (!options.no_index)
    open_index(workspace);

  const bool may_inherit = options.selection == FileSelection{};
  auto add_root = [&](const std::string& path, bool show_absolute, bool inherit) {
    Root root{path, show_absolute ? path : relative_path(path, current), options.selection, path};
    if (!show_absolute && path != current && is_within(current, path))
      root.viewpoint = current;
    if (const IndexRoot* recorded = find_root_over(workspace.recorded_roots, path)) {
      root.indexed = true;
      if (inherit && may_inherit) {
        root.selection = recorded->selection;
        root.selection_base = recorded->path;
        tell_of_recorded_shard(*recorded, current);
      }
    }
    workspace.roots.push_back(std::move(root));
  };
  for (const std::string& typed : options.paths) {
    if (typed.empty())
      throw Error("a PATH is empty");
    if (typed == standard_input_path)
      workspace.roots.push_back({typed, typed});
    else
      add_root(absolute_path(typed, current), typed.starts_with('/'), options.inherit_selection);
  }
  // A root that was typed as "/data/tests" stays so, where the way to it would start with "..".
  if (options.paths.empty())
    for (const IndexRoot& recorded : workspace.recorded_roots)
      add_root(recorded.path,
               recorded.was_typed_absolute && !is_within(recorded.path, current) &&
                   !is_within(current, recorded.path),
               true);

  SettingsFinder settings;
  for (Root& root : workspace.roots)
    root.settings = &settings.find(root.path == standard_input_path ? current : root.path);

  std::ranges::stable_sort(workspace.roots, {}, &Root::shown);
  workspace.roots.erase(std::ranges::unique(workspace.roots, {}, &Root::shown).begin(),
                        workspace.roots.end());
  return workspace;
}

} // namespace irscan
