// Finds where each root of a baseline lies today, since the tree may have moved.
//
// A report has its paths as they were printed, and does not say in which folder it was made. CI may
// have scanned "/tmp/base/llvm/test" where today's scan is of "llvm/test". So for each old root
// some locations are guessed:
//
// - Its own path, taken from the current folder, if that overlaps today's roots. When it is one of
//   them or a folder above one, and has a name (unlike "." and ".."), it is certain, and nothing
//   else is tried.
// - Each of today's roots, and each folder above one, with the same last name: "test" in the
//   example.
// - All of today's roots and the folders above them, if the old root is a folder that has no name,
//   or no guess so far. That is for a tree that was renamed, or scanned as ".".
//
// A guess that is not certain is kept only if some of the root's files exist there. The guesses are
// ranked, and each old root gets its best one. A root that moved may not overlap a location that is
// already taken, or "a/test" and "b/test" could both be compared with the one "test" of today.
// Then every file of a root moves with it.
#include "tools/irscan/reports/baseline.h"

#include "support/paths.h"
#include "support/utf8.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/ADT/iterator_range.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <tuple>
#include <unistd.h>

namespace irscan {
namespace {

constexpr size_t files_sampled = 64;

/// A set of absolute paths that also knows the folders above them.
class PathSet {
public:
  void add(std::string_view path) {
    paths_.emplace(path);
    while (with_ancestors_.emplace(path).second)
      path = folder_of(path);
  }

  const auto& with_ancestors() const { return with_ancestors_; }

  /// Whether `path` is in the set, or lies above or below one that is.
  bool overlaps(std::string_view path) const {
    if (with_ancestors_.contains(path))
      return true;
    for (; path.size() > 1; path = folder_of(path))
      if (paths_.contains(folder_of(path)))
        return true;
    return false;
  }

private:
  std::set<std::string, std::less<>> paths_;
  std::set<std::string, std::less<>> with_ancestors_;
};

struct OldRoot {
  std::vector<std::string_view> files; ///< below it; just "" if it is a file
  std::string location;                ///< today; empty if none was found
};

struct Guess {
  std::string_view old_root;
  std::string location;
  bool is_unmoved = false; ///< `location` is the root's own path, taken from the current folder
  bool is_certain = false;
  bool has_same_name = false;
  double share_found = 0; ///< of a sample of the root's files

  auto rank() const { return std::tuple(is_certain, has_same_name, share_found, is_unmoved); }
};

class RootLocator {
public:
  RootLocator(std::span<const std::string_view> old_roots, const Workspace& workspace,
              const Tree& tree)
      : current_folder_(workspace.current_folder) {
    for (const std::string_view root : old_roots)
      old_roots_.try_emplace(root == "." ? "" : root);
    for (const Root& root : workspace.roots)
      if (root.path != standard_input_path)
        todays_roots_.add(root.path);
    for (const std::string& place : todays_roots_.with_ancestors())
      by_name_.emplace(as_utf8(file_name(place)), place);
    for (const TreeFile& file : tree.files)
      todays_files_.insert(as_utf8(file.path));
  }

  std::vector<std::string> locate(std::span<const std::string_view> old_paths) {
    for (const std::string_view path : old_paths)
      if (const auto root = root_of(path); root != old_roots_.end())
        root->second.files.push_back(path_below(path, root->first));
    choose_locations();

    std::vector<std::string> paths;
    paths.reserve(old_paths.size());
    for (const std::string_view path : old_paths) {
      const auto root = root_of(path);
      if (root == old_roots_.end())
        paths.push_back(path == standard_input_path ? std::string(path) : as_utf8(from_here(path)));
      else if (const std::string& location = root->second.location; !location.empty())
        paths.push_back(as_utf8(join_path(location, path_below(path, root->first))));
      else
        paths.emplace_back();
    }
    return paths;
  }

private:
  using OldRoots = std::map<std::string_view, OldRoot>;

  std::string from_here(std::string_view path) const {
    return absolute_path(std::string(path), current_folder_);
  }

  /// The outermost old root that `path` lies in. There may be none: `irscan ..` prints a file of
  /// the current folder as "a.ll", which does not start with its root.
  OldRoots::iterator root_of(std::string_view path) {
    auto root = old_roots_.end();
    if (path == standard_input_path)
      return root;
    for (;; path = folder_of(path)) {
      if (const auto found = old_roots_.find(path); found != old_roots_.end())
        root = found;
      if (path.empty() || path == "/" || file_name(path) == "..")
        return root;
    }
  }

  /// Today's list of files is asked as well as the disk, because `merge` may run without the files.
  double share_found(const OldRoot& root, std::string_view location) const {
    const size_t count = std::min(root.files.size(), files_sampled);
    double found = 0;
    for (size_t i = 0; i < count; ++i) {
      const std::string path = join_path(location, root.files[i * root.files.size() / count]);
      found += todays_files_.contains(as_utf8(path)) || access(path.c_str(), F_OK) == 0;
    }
    return found / count;
  }

  void add_guesses(std::string_view path, const OldRoot& root, std::vector<Guess>& guesses) const {
    const std::string_view name = file_name(path);
    const bool has_name = !name.empty() && name != "..";
    const std::string unmoved = from_here(path);
    const size_t earlier = guesses.size();
    const auto guess = [&](std::string_view location, bool has_same_name) {
      if (const double share = share_found(root, location); share > 0)
        guesses.push_back({path, std::string(location), location == unmoved,
                           has_name && location == unmoved, has_same_name, share});
    };
    if (has_name && todays_roots_.with_ancestors().contains(unmoved))
      return guesses.push_back({path, unmoved, true, true});
    if (todays_roots_.overlaps(unmoved))
      guess(unmoved, has_name);
    if (has_name)
      for (const auto& [its_name, place] :
           llvm::make_range(by_name_.equal_range(std::string(name))))
        guess(place, true);
    const bool is_file = root.files.front().empty();
    if (!is_file && (!has_name || guesses.size() == earlier))
      for (const std::string& place : todays_roots_.with_ancestors())
        guess(place, false);
  }

  void choose_locations() {
    std::vector<Guess> guesses;
    for (const auto& [path, root] : old_roots_)
      if (!root.files.empty())
        add_guesses(path, root, guesses);
    std::ranges::stable_sort(guesses, std::greater(), &Guess::rank);
    PathSet taken;
    for (const Guess& guess : guesses)
      if (OldRoot& root = old_roots_.at(guess.old_root);
          root.location.empty() && (guess.is_unmoved || !taken.overlaps(guess.location))) {
        root.location = guess.location;
        taken.add(guess.location);
      }
  }

  const std::string& current_folder_;
  OldRoots old_roots_;
  PathSet todays_roots_;
  std::multimap<std::string, std::string_view> by_name_; ///< today's roots and the folders above
  llvm::StringSet<> todays_files_;
};

} // namespace

std::vector<std::string> locate_today(const OldReport& report, const Workspace& workspace,
                                      const Tree& tree) {
  std::vector<std::string_view> paths;
  std::ranges::transform(report.modules, std::back_inserter(paths), &OldModule::path);
  std::ranges::transform(report.findings, std::back_inserter(paths), &OldFinding::path);
  return RootLocator(report.roots, workspace, tree).locate(paths);
}

} // namespace irscan
