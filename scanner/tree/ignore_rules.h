// The rules of `.gitignore` files, read as git reads them.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// One line of such a file.
class PathPattern {
public:
  explicit PathPattern(std::string_view line);

  /// `path` starts from the folder of the pattern's file, and ends in `name`.
  bool matches(std::string_view path, std::string_view name, bool is_folder) const;

private:
  std::vector<std::string> components_;
  bool anchored_ = false;
  bool folders_only_ = false;
};

/// The rules in force in a folder: its own file's, then those from above.
class IgnoreRules {
public:
  using Pointer = std::shared_ptr<const IgnoreRules>;

  /// `above`, with the rules of `file` for the paths beneath `folder`. Either may be empty.
  static Pointer extend(Pointer above, std::string_view folder, const std::string& file);

  /// The rules that the folders above `root` have for it: up to the top of its repository, or else
  /// up to `outermost`. None if they ignore the root itself, which was asked for by name.
  static Pointer from_above(std::string_view root, std::string_view outermost);

  /// The rules at the top of a repository, before its `.gitignore`.
  static Pointer of_repository(std::string_view top);

  bool ignores(std::string_view path, bool is_folder) const;

private:
  struct Rule {
    PathPattern pattern;
    bool negated;
  };

  Pointer above_;
  std::string folder_;
  std::vector<Rule> rules_; ///< the last line first
};

} // namespace irscan
