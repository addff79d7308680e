// Walks the roots' folders in parallel, and gives their files in sorted order.
//
// Each folder is a oneTBB task that fills a Node of its own, so no lock is needed:
//
// 1. It gets the folder's listing: from the index if the folder's stamp is unchanged, else from the
//    disk. Editing a file does not change its folder's stamp, so every file is still stat'ed.
// 2. It adds the folder's .gitignore to the rules that it inherited.
// 3. It starts a task for each subfolder, and compares each file's stamp with the index's.
//
// Links to folders wait until all that can be reached without them has been walked. They are then
// followed one at a time, and no folder is entered a second time: nine folders that link to each
// other have a million paths. So a folder is shown under the path with the fewest links, and of
// those the first, however the threads are timed.
//
// Globs and ignore rules go by path, so `--include "current/*"` may take what they left out of the
// folder that "current" links to. Such a folder is entered again, for just those files. That ends
// too, since each link is followed only once.
//
// A listing is sorted, and each Node records where it belongs among its parent's files. So joining
// the Nodes depth-first gives sorted paths, and a sort is needed only in the cases that
// `sort_by_shown_path` names.
#include "scanner/tree/walk.h"

#include "index/store/index_writer.h"
#include "scanner/inputs/input.h"
#include "scanner/tree/listing.h"
#include "scanner/tree/path_filters.h"
#include "support/descriptor.h"
#include "support/paths.h"
#include "support/sort_unique.h"
#include "support/terminal.h"

#include <fmt/format.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <cerrno>
#include <deque>
#include <fcntl.h>
#include <map>
#include <sys/stat.h>
#include <unordered_map>
#include <unordered_set>

namespace irscan {
namespace {

using Identity = std::pair<dev_t, ino_t>;
using Names = std::unordered_set<std::string_view>;

struct Node {
  std::string path;
  uint32_t root = 0;
  const Node* parent = nullptr;
  size_t files_before = 0; ///< how many of its parent's files come before it
  IgnoreRules::Pointer ignore_rules;
  bool is_link = false;
  Identity identity{};
  /// If the folder has been entered under another path, the only files still to be taken.
  const Names* still_wanted = nullptr;
  Names left_out;            ///< by globs or ignore rules
  bool has_left_out = false; ///< a file or a folder, here or beneath

  std::optional<Index::Folder> folder;
  bool listing_changed = false;
  std::string fresh_listing;
  std::string file_paths; ///< never grows past what was reserved, as `files` point into it
  std::vector<TreeFile> files;
  std::vector<SkippedFile> skipped;
  std::vector<std::string> ignored_modules;
  std::vector<std::unique_ptr<Node>> children;
};

/// What the views in a Tree point into.
struct Storage {
  std::shared_ptr<const Index> index;
  std::deque<Node> roots;
};

std::string_view kind_of_special_file(mode_t mode) {
  return S_ISFIFO(mode) ? "pipe" : S_ISSOCK(mode) ? "socket" : "device";
}

/// The globs of a root's settings. A flag takes the place of the key of its name, and a PATH that
/// the settings exclude was asked for all the same.
FileSelection globs_from_settings(const Root& root) {
  FileSelection globs = root.settings->selection;
  if (globs == FileSelection{} || root.path == standard_input_path)
    return {};
  // "vendor/**" excludes all that is in the folder rather than the folder, so ask about any name.
  const std::string_view below = path_below(root.path, folder_of(root.settings->path));
  if (!below.empty() && !Selector(globs).enters_folder(join_path(below, "*")))
    return {};
  if (!root.selection.include.empty())
    globs.include.clear();
  if (!root.selection.exclude.empty())
    globs.exclude.clear();
  return globs;
}

class Walker {
public:
  explicit Walker(const Workspace& workspace)
      : workspace_(workspace), index_(workspace.index.get()) {
    for (const Root& root : workspace.roots) {
      selectors_.emplace_back(root.selection);
      const FileSelection globs = globs_from_settings(root);
      settings_selectors_.push_back(globs == FileSelection{} ? nullptr
                                                             : std::make_unique<Selector>(globs));
    }
  }

  void walk_root(Node& node);
  /// Comes after the roots have been walked.
  void follow_links(std::deque<Node>& roots);
  void wait() {
    if (tasks_)
      tasks_->wait();
  }

private:
  void walk_folder(Node& node);
  bool list_folder(Node& node, int descriptor);
  void visit_entry(Node& node, int descriptor, ListedEntry entry, std::string& path);
  bool takes_file(Node& node, std::string_view name, std::string_view path) const;
  std::string_view below_root(const Node& node, std::string_view path) const {
    return path_below(path, workspace_.roots[node.root].selection_base);
  }
  bool fits_settings(const Node& node, std::string_view path, bool is_folder) const;
  void add_file(Node& node, std::string_view path, const struct stat& status) const;
  void skip(Node& node, std::string_view path, std::string_view reason, bool is_error) const {
    node.skipped.push_back({workspace_.roots[node.root].show(path), std::string(reason), is_error});
  }
  void skip_unreadable(Node& node, std::string_view path) const {
    skip(node, path, "unreadable: " + last_error(), true);
  }

  const Workspace& workspace_;
  const Index* index_;
  const int64_t started_ns_ = wall_clock_ns();
  std::deque<Selector> selectors_;
  std::vector<std::unique_ptr<Selector>> settings_selectors_; ///< null where there are no globs
  IgnoreRules::Repositories repositories_;
  /// Each folder's latest walk. It changes only while no task runs.
  std::map<Identity, const Node*> entered_;
  std::optional<tbb::task_group> tasks_; ///< made for the first folder: files need no threads
};

void Walker::walk_root(Node& node) {
  const Root& root = workspace_.roots[node.root];
  struct stat status{};
  const std::string& source = workspace_.stand_in.empty() ? node.path : workspace_.stand_in;
  if (node.path == standard_input_path) {
    node.files.push_back({.path = node.path,
                          .root = node.root,
                          .is_named = true,
                          .conventions = &root.settings->conventions});
  } else if (stat(source.c_str(), &status) != 0) {
    skip_unreadable(node, node.path);
  } else if (S_ISDIR(status.st_mode)) {
    if (!root.selection.no_ignore)
      node.ignore_rules = IgnoreRules::from_above(root.path, root.selection_base, repositories_);
    if (!tasks_)
      tasks_.emplace();
    tasks_->run([this, &node] { walk_folder(node); });
  } else if (!selectors_[node.root].is_in_shard(Root{root.selection_base}.below(node.path))) {
    return;
  } else if (S_ISREG(status.st_mode)) {
    add_file(node, node.path, status);
    node.files.back().is_named = true;
  } else {
    // In a folder, a pipe is just skipped. But `irscan <(clang ...)` asks for it to be read, and
    // must not pass for a clean result.
    skip(node, node.path,
         "unreadable: it is a " + std::string(kind_of_special_file(status.st_mode)) +
             "; give - to read standard input",
         true);
  }
}

/// Adds the folders that a finished walk has entered, and the links that it has left for later.
void take_stock(Node& node, std::vector<const Node*>& entered, std::vector<Node*>& links) {
  if (node.folder)
    entered.push_back(&node);
  for (const auto& child : node.children) {
    if (child->is_link)
      links.push_back(child.get());
    else
      take_stock(*child, entered, links);
    node.has_left_out |= child->has_left_out;
  }
}

void Walker::follow_links(std::deque<Node>& roots) {
  std::vector<const Node*> entered;
  std::vector<Node*> links;
  std::map<std::pair<Identity, std::string_view>, std::string_view> paths_of_followed;
  for (Node& root : roots)
    take_stock(root, entered, links);
  while (!links.empty()) {
    std::ranges::stable_sort(links, {}, &Node::path);
    std::string_view last_path;
    for (Node* link : std::exchange(links, {})) {
      // Roots that overlap meet the same link, and each follows it, with its own globs.
      if (std::exchange(last_path, link->path) != link->path)
        for (const Node* folder : std::exchange(entered, {}))
          entered_[folder->identity] = folder;
      const std::pair place(link->parent->identity, file_name(link->path));
      if (paths_of_followed.try_emplace(place, link->path).first->second != link->path) {
        skip(*link, link->path, "repeated folder", false);
        continue;
      }
      walk_folder(*link);
      wait();
      take_stock(*link, entered, links);
    }
  }
}

bool Walker::list_folder(Node& node, int descriptor) {
  struct stat status{};
  if (descriptor < 0 || fstat(descriptor, &status) != 0) {
    skip_unreadable(node, node.path);
    return false;
  }
  node.identity = {status.st_dev, status.st_ino};
  for (const Node* above = node.parent; above != nullptr; above = above->parent) {
    if (above->identity == node.identity) {
      skip(node, node.path, "link loop", false);
      return false;
    }
  }
  if (const auto earlier = entered_.find(node.identity); earlier != entered_.end()) {
    skip(node, node.path, "repeated folder", false);
    if (!earlier->second->has_left_out)
      return false;
    node.still_wanted = &earlier->second->left_out;
  }
  const FileStamp stamp = FileStamp::of(status);
  if (const uint32_t known = index_ != nullptr ? index_->find_folder(node.path) : no_entry;
      known != no_entry && index_->folder(known).stamp == stamp) {
    node.folder = index_->folder(known);
    return true;
  }
  auto listing = read_listing(descriptor);
  if (!listing) {
    skip_unreadable(node, node.path);
    return false;
  }
  node.fresh_listing = std::move(*listing);
  // An empty stamp never matches, so the next walk reads the folder again.
  node.folder = {node.path, is_racy(stamp, started_ns_) ? FileStamp{} : stamp, node.fresh_listing};
  node.listing_changed = true;
  return true;
}

void Walker::walk_folder(Node& node) {
  const Descriptor folder(open(node.path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!list_folder(node, folder.get()))
    return;
  std::string_view listing = node.folder->listing;
  if (!workspace_.roots[node.root].selection.no_ignore) {
    if (has_entry(listing, ".git"))
      node.ignore_rules = IgnoreRules::of_repository(node.path);
    if (has_entry(listing, ".gitignore"))
      node.ignore_rules =
          IgnoreRules::extend(node.ignore_rules, node.path, join_path(node.path, ".gitignore"));
  }
  const size_t entries = std::ranges::count(listing, '\0');
  node.files.reserve(entries);
  node.file_paths.reserve(listing.size() + entries * node.path.size());
  std::string path = node.path == "/" ? node.path : node.path + '/';
  const size_t folder_size = path.size();
  while (!listing.empty()) {
    const ListedEntry entry = take_entry(listing);
    path.resize(folder_size);
    visit_entry(node, folder.get(), entry, path.append(entry.name));
  }
}

bool is_ignored(const Node& node, std::string_view path, bool is_folder) {
  return node.ignore_rules && node.ignore_rules->ignores(path, is_folder);
}

bool Walker::fits_settings(const Node& node, std::string_view path, bool is_folder) const {
  const Selector* selector = settings_selectors_[node.root].get();
  if (selector == nullptr)
    return true;
  const std::string_view below =
      path_below(path, folder_of(workspace_.roots[node.root].settings->path));
  return is_folder ? selector->enters_folder(below) : selector->takes_file(below);
}

/// Notes a file that it leaves out. That must not depend on the shard, as all follow the same
/// links.
bool Walker::takes_file(Node& node, std::string_view name, std::string_view path) const {
  if (node.still_wanted != nullptr && !node.still_wanted->contains(name))
    return false;
  const Selector& selector = selectors_[node.root];
  const std::string_view below = below_root(node, path);
  const bool fits_globs =
      selector.takes_file(below) && fits_settings(node, path, /*is_folder=*/false);
  if (fits_globs && !is_ignored(node, path, /*is_folder=*/false))
    return selector.is_in_shard(below);
  node.left_out.insert(name);
  node.has_left_out = true;
  if (fits_globs && is_named_as_module(path) && selector.is_in_shard(below))
    node.ignored_modules.push_back(workspace_.roots[node.root].show(path));
  return false;
}

void Walker::visit_entry(Node& node, int descriptor, ListedEntry entry, std::string& path) {
  if (entry.name == ".git" || entry.name == default_index_name ||
      (path == workspace_.index_folder && is_index_folder(path)))
    return;
  struct stat status{};
  const bool found = entry.is_folder || fstatat(descriptor, entry.name.data(), &status, 0) == 0;
  const int error = errno;
  const auto is_link = [&] {
    return fstatat(descriptor, entry.name.data(), &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISLNK(status.st_mode);
  };
  if (entry.is_folder || (found && S_ISDIR(status.st_mode))) {
    if (is_ignored(node, path, /*is_folder=*/true) ||
        !fits_settings(node, path, /*is_folder=*/true) ||
        !selectors_[node.root].enters_folder(below_root(node, path))) {
      node.has_left_out = true;
      return;
    }
    Node& child = *node.children.emplace_back(new Node{
        path, node.root, &node, node.files.size(), IgnoreRules::within(node.ignore_rules, path)});
    // Some file systems do not tell in a listing what is a folder.
    child.is_link = !entry.is_folder && is_link();
    if (!child.is_link)
      tasks_->run([this, &child] { walk_folder(child); });
  } else if (!takes_file(node, entry.name, path)) {
    return;
  } else if (found && S_ISREG(status.st_mode)) {
    const size_t start = node.file_paths.size();
    add_file(node, std::string_view(node.file_paths.append(path)).substr(start), status);
  } else if (found) {
    skip(node, path, kind_of_special_file(status.st_mode), false);
  } else if (error == ELOOP) {
    skip(node, path, "link loop", false);
  } else if (error == ENOENT || error == ENOTDIR) {
    const bool is_broken = is_link();
    skip(node, path, is_broken ? "broken link" : "vanished during the scan", !is_broken);
  } else {
    errno = error;
    skip_unreadable(node, path);
  }
}

void Walker::add_file(Node& node, std::string_view path, const struct stat& status) const {
  TreeFile file{path, FileStamp::of(status), node.root};
  file.conventions = &workspace_.roots[node.root].settings->conventions;
  if (index_ != nullptr)
    look_up_in_index(file, *index_, node.files.empty() ? no_entry : node.files.back().entry);
  node.files.push_back(file);
}

size_t count_files(const Node& node) {
  size_t count = node.files.size();
  for (const auto& child : node.children)
    count += count_files(*child);
  return count;
}

void gather(Node& node, Tree& tree) {
  if (node.folder)
    tree.folders.push_back(*node.folder);
  tree.listings_changed |= node.listing_changed;
  std::ranges::move(node.skipped, std::back_inserter(tree.skipped));
  std::ranges::move(node.ignored_modules, std::back_inserter(tree.ignored_modules));
  auto next = node.files.begin();
  for (const auto& child : node.children) {
    const auto end = node.files.begin() + static_cast<ptrdiff_t>(child->files_before);
    tree.files.insert(tree.files.end(), std::exchange(next, end), end);
    gather(*child, tree);
  }
  tree.files.insert(tree.files.end(), next, node.files.end());
}

/// After `irscan scan t --include "*.ll"`, `irscan search x t/docs` inherits the glob and may find
/// no file, for no reason that the user can see.
void explain_empty_root(const Root& root, bool has_left_out) {
  if (has_left_out && globs_from_settings(root) != FileSelection{})
    notice(fmt::format("{}: no file is taken here under the globs of {}; --no-config ignores them",
                       printable(root.name()), printable(root.settings->path)));
  const bool has_globs = !root.selection.include.empty() || !root.selection.exclude.empty();
  if (has_globs && root.selection_base != root.path)
    notice(printable(root.show(root.path)) +
           ": the globs that the index records take no file here; --no-index reads them all");
}

} // namespace

/// The walk's own order is wrong in three cases: roots overlap or interleave, as "a" and "a.ll" do;
/// paths are shown from a folder within the root; or a link to a folder was listed as if a file.
void sort_by_shown_path(std::vector<TreeFile>& files, const std::vector<Root>& roots) {
  const bool simple = roots.size() == 1 && roots[0].viewpoint.empty();
  if (simple && std::ranges::is_sorted(files, {}, &TreeFile::path))
    return;
  std::vector<std::pair<std::string, TreeFile>> shown;
  shown.reserve(files.size());
  std::unordered_map<std::string_view, size_t> places(files.size());
  for (const TreeFile& file : files) {
    if (const auto [place, is_new] = places.try_emplace(file.path, shown.size()); is_new)
      shown.emplace_back(roots[file.root].show(file.path), file);
    else
      shown[place->second].second.is_named |= file.is_named;
  }
  auto by_shown = [](const auto& a, const auto& b) { return a.first < b.first; };
  if (!std::ranges::is_sorted(shown, by_shown))
    std::ranges::sort(shown, by_shown);
  files.clear();
  for (const auto& [path, file] : shown)
    files.push_back(file);
}

void sort_skipped(std::vector<SkippedFile>& skipped) {
  std::ranges::stable_sort(skipped, {}, &SkippedFile::path);
  skipped.erase(std::ranges::unique(skipped, {}, &SkippedFile::path).begin(), skipped.end());
}

void look_up_in_index(TreeFile& file, const Index& index, uint32_t previous_entry) {
  const uint32_t guess = previous_entry == no_entry ? 0 : previous_entry + 1;
  const bool is_guessed = guess < index.file_count() && index.path(guess) == file.path;
  file.entry = is_guessed ? guess : index.find_file(file.path);
  const FileEntry* entry = file.entry != no_entry ? &index.file(file.entry) : nullptr;
  file.unchanged = entry != nullptr && entry->stamp == file.stamp && !entry->racy;
}

FileContents contents_of(const TreeFile& file, const Workspace& workspace, uint64_t max_size) {
  if (file.path == standard_input_path)
    return FileContents::standard_input(max_size);
  return FileContents(workspace.stand_in.empty() ? std::string(file.path) : workspace.stand_in);
}

Tree walk(const Workspace& workspace) {
  auto storage = std::make_shared<Storage>(Storage{workspace.index});
  Walker walker(workspace);
  try {
    for (uint32_t root = 0; root < workspace.roots.size(); ++root)
      walker.walk_root(storage->roots.emplace_back(Node{workspace.roots[root].path, root}));
    walker.wait();
    walker.follow_links(storage->roots);
  } catch (const DamagedData&) {
    walker.wait();
    throw;
  }

  Tree tree;
  size_t file_count = 0;
  for (const Node& node : storage->roots) {
    const size_t count = count_files(node);
    if (count == 0)
      explain_empty_root(workspace.roots[node.root], node.has_left_out);
    file_count += count;
  }
  tree.files.reserve(file_count);
  for (Node& node : storage->roots)
    gather(node, tree);
  sort_by_shown_path(tree.files, workspace.roots);
  sort_skipped(tree.skipped);
  sort_unique(tree.ignored_modules);
  // Another root may take such a file after all.
  const auto shown = [&](const TreeFile& file) {
    return workspace.roots[file.root].show(file.path);
  };
  std::erase_if(tree.ignored_modules, [&](const std::string& path) {
    return std::ranges::binary_search(tree.files, path, {}, shown);
  });
  tree.storage = std::move(storage);
  return tree;
}

} // namespace irscan
