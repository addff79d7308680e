// Applies --include, --exclude and --shard to paths below a root.
#pragma once

#include "index/store/root.h"

#include <memory>
#include <string_view>
#include <vector>

namespace irscan {

/// A glob takes a path if it matches that or a folder on the way to it: whole, with `*` free to
/// match slashes, or as a line of a `.gitignore` would.
class Selector {
public:
  /// Throws Error for a malformed glob.
  explicit Selector(const FileSelection& selection);
  Selector(const Selector&) = delete;
  Selector& operator=(const Selector&) = delete;
  ~Selector();

  bool takes_file(std::string_view below_root) const;
  bool enters_folder(std::string_view below_root) const;
  bool is_in_shard(std::string_view below_root) const;

private:
  struct Glob;
  static bool any_takes(const std::vector<Glob>& globs, std::string_view path, bool is_folder);

  const FileSelection& selection_;
  std::vector<Glob> include_;
  std::vector<Glob> exclude_;
};

} // namespace irscan
