// A report does not say where it was made, and its tree may have moved since. So each of its roots
// is given a home: the place that its path names from here, or one of today's roots, or a folder
// above one. Names and the files that lie there decide, and then all of the root's files go with
// it.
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

/// Absolute paths, with the folders above them.
class Places {
public:
  void add(std::string_view path) {
    own_.emplace(path);
    while (with_above_.emplace(path).second)
      path = folder_of(path);
  }

  const auto& with_above() const { return with_above_; }

  bool overlaps(std::string_view path) const {
    if (with_above_.contains(path))
      return true;
    for (; path.size() > 1; path = folder_of(path))
      if (own_.contains(folder_of(path)))
        return true;
    return false;
  }

private:
  std::set<std::string, std::less<>> own_;
  std::set<std::string, std::less<>> with_above_;
};

struct OldRoot {
  std::vector<std::string_view> files; ///< below it; just "" if it is a file
  std::string home;
};

struct HomeClaim {
  std::string_view old_root;
  std::string home;
  bool is_as_printed = false;
  bool is_certain = false; ///< its printed path, which is more than dots, still leads there
  bool has_its_name = false;
  double share_found = 0;

  auto rank() const { return std::tuple(is_certain, has_its_name, share_found, is_as_printed); }
};

class Locator {
public:
  Locator(std::span<const std::string_view> old_roots, const Workspace& workspace, const Tree& tree)
      : current_folder_(workspace.current_folder) {
    for (const std::string_view root : old_roots)
      old_roots_.try_emplace(root == "." ? "" : root);
    for (const Root& root : workspace.roots)
      if (root.path != standard_input_path)
        today_.add(root.path);
    for (const std::string& place : today_.with_above())
      by_name_.emplace(as_utf8(file_name(place)), place);
    for (const TreeFile& file : tree.files)
      files_.insert(as_utf8(file.path));
  }

  std::vector<std::string> locate(std::span<const std::string_view> old_paths) {
    for (const std::string_view path : old_paths)
      if (const auto root = root_of(path); root != old_roots_.end())
        root->second.files.push_back(path_below(path, root->first));
    choose_homes();

    std::vector<std::string> paths;
    paths.reserve(old_paths.size());
    for (const std::string_view path : old_paths) {
      const auto root = root_of(path);
      if (root == old_roots_.end())
        paths.push_back(path == standard_input_path ? std::string(path) : as_utf8(from_here(path)));
      else if (const std::string& home = root->second.home; !home.empty())
        paths.push_back(as_utf8(join_path(home, path_below(path, root->first))));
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

  /// The outermost one. Under a root such as "..", paths in the report's own folder show none.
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

  /// A merge may run without the files, and then only the index knows them.
  double share_found(const OldRoot& root, std::string_view home) const {
    const size_t count = std::min(root.files.size(), files_sampled);
    double found = 0;
    for (size_t i = 0; i < count; ++i) {
      const std::string path = join_path(home, root.files[i * root.files.size() / count]);
      found += files_.contains(as_utf8(path)) || access(path.c_str(), F_OK) == 0;
    }
    return found / count;
  }

  void add_claims(std::string_view path, const OldRoot& root,
                  std::vector<HomeClaim>& claims) const {
    const std::string_view name = file_name(path);
    const bool has_name = !name.empty() && name != "..";
    const std::string printed = from_here(path);
    const size_t earlier = claims.size();
    const auto claim = [&](std::string_view home, bool has_its_name) {
      if (const double share = share_found(root, home); share > 0)
        claims.push_back({path, std::string(home), home == printed, has_name && home == printed,
                          has_its_name, share});
    };
    if (has_name && today_.with_above().contains(printed))
      return claims.push_back({path, printed, true, true});
    if (today_.overlaps(printed))
      claim(printed, has_name);
    if (has_name)
      for (const auto& [its_name, place] :
           llvm::make_range(by_name_.equal_range(std::string(name))))
        claim(place, true);
    const bool is_file = root.files.front().empty();
    if (!is_file && (!has_name || claims.size() == earlier))
      for (const std::string& place : today_.with_above())
        claim(place, false);
  }

  void choose_homes() {
    std::vector<HomeClaim> claims;
    for (const auto& [path, root] : old_roots_)
      if (!root.files.empty())
        add_claims(path, root, claims);
    std::ranges::stable_sort(claims, std::greater(), &HomeClaim::rank);
    Places taken;
    for (const HomeClaim& claim : claims)
      if (OldRoot& root = old_roots_.at(claim.old_root);
          root.home.empty() && (claim.is_as_printed || !taken.overlaps(claim.home))) {
        root.home = claim.home;
        taken.add(claim.home);
      }
  }

  const std::string& current_folder_;
  OldRoots old_roots_;
  Places today_;
  std::multimap<std::string, std::string_view> by_name_; ///< today's roots and the folders above
  llvm::StringSet<> files_;
};

} // namespace

std::vector<std::string> locate_today(const OldReport& report, const Workspace& workspace,
                                      const Tree& tree) {
  std::vector<std::string_view> paths;
  std::ranges::transform(report.modules, std::back_inserter(paths), &OldModule::path);
  std::ranges::transform(report.findings, std::back_inserter(paths), &OldFinding::path);
  return Locator(report.roots, workspace, tree).locate(paths);
}

} // namespace irscan
