// Decides which paths a walk takes, by `.gitignore` files and by the command line's globs.
#pragma once

#include "index/store/root.h"

#include <llvm/ADT/StringMap.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

class Repository;

/// One line of a `.gitignore`, without its "!".
class PathPattern {
public:
  explicit PathPattern(std::string_view line);

  /// `path` starts from the folder of the pattern's file, and ends in `name`.
  bool matches(std::string_view path, std::string_view name, bool is_folder) const;
  /// The name that all its matches have, if its last component has no wildcard.
  std::optional<std::string_view> fixed_name() const;

private:
  std::vector<std::string> components_;
  bool anchored_ = false; ///< it has a slash before its end, so it matches the path, not the name
  bool folders_only_ = false;
};

/// The `.gitignore` rules in force in a folder, read as git reads them: its own file's, then those
/// from above. They do not apply to what git tracks.
class IgnoreRules {
public:
  using Pointer = std::shared_ptr<const IgnoreRules>;
  /// What `of_repository` gave for each top. Roots share these, so that git's index is read once.
  using Repositories = std::map<std::string_view, Pointer>;

  /// `above`, with the rules of `file` for the paths beneath `folder`. Either may be empty.
  static Pointer extend(Pointer above, std::string_view folder, const std::string& file);

  /// The rules that the folders above `root` have for it: up to the top of its repository, or else
  /// up to `outermost`. Rules that would ignore the root itself are dropped, with all above them.
  static Pointer from_above(std::string_view root, std::string_view outermost, Repositories& known);

  /// The rules at the top of a repository, before its `.gitignore`.
  static Pointer of_repository(std::string_view top);

  bool ignores(std::string_view path, bool is_folder) const;

  /// The rules within a folder that `rules` do not ignore. If that is only because git tracks some
  /// files in it, all others are ignored.
  static Pointer within(Pointer rules, std::string_view folder);

private:
  bool matches(std::string_view path, bool is_folder) const;
  /// No patterns, but the same repository.
  Pointer without_patterns(bool matches_all) const;

  struct Rule {
    PathPattern pattern;
    bool negated;
    uint32_t number; ///< in its file; a later rule wins
  };
  /// The last of this file's rules that matches, or null.
  const Rule* last_match(std::string_view path, bool is_folder) const;

  std::shared_ptr<const Repository> repository_; ///< null outside one
  bool matches_all_ = false;                     ///< no pattern further down can take that back
  Pointer above_;
  std::string folder_;
  /// A generated `.gitignore` may name thousands of files, so such rules are looked up by name.
  llvm::StringMap<std::vector<Rule>> rules_by_name_;
  std::vector<Rule> other_rules_;
};

/// Applies --include, --exclude and --shard to paths below a root.
///
/// A glob takes a path if it matches the path or a folder on the way to it, in either of two ways:
/// as a whole, with `*` free to match slashes ("CodeGen/*.ll" takes "CodeGen/X86/a.ll"), or as a
/// line of a `.gitignore` would ("X86" takes it too).
class Selector {
public:
  /// Throws Error for a malformed glob.
  explicit Selector(const FileSelection& selection);
  Selector(const Selector&) = delete;
  Selector& operator=(const Selector&) = delete;
  ~Selector();

  /// By the globs alone.
  bool takes_file(std::string_view below_root) const;
  bool enters_folder(std::string_view below_root) const;
  bool is_in_shard(std::string_view below_root) const;

private:
  struct Glob;
  static bool any_takes(const std::vector<Glob>& globs, std::string_view path, bool is_folder);

  FileSelection selection_;
  std::vector<Glob> include_;
  std::vector<Glob> exclude_;
};

} // namespace irscan
