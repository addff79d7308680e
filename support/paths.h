// Operations on '/'-separated paths that never touch the disk.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace irscan {

/// "a/b.ll" gives "b.ll".
std::string_view file_name(std::string_view path);

/// "a/b.ll" gives "a", "/a" gives "/", and "b.ll" gives "".
std::string_view folder_of(std::string_view path);

/// "a/b.ll" gives ".ll", and "a.b/c" gives "".
std::string_view suffix_of(std::string_view path);

/// Whether it ends in `suffix`, in upper or lower case. A suffix starts with punctuation.
bool has_suffix(std::string_view path, std::string_view suffix);
bool has_any_suffix(std::string_view path, std::initializer_list<std::string_view> suffixes);

/// Either side may be empty.
std::string join_path(std::string_view folder, std::string_view rest);

/// Without ".", "x/.." or a final slash; the current folder is "".
std::string normal_path(std::string_view path);

/// Whether `path` is `folder` or lies beneath it.
bool is_within(std::string_view path, std::string_view folder);

/// The first of `path` and the folders above it, going up, for which `is_wanted` holds. With a set
/// to look in, this takes the place of trying `is_within` on each of thousands of PATHs.
std::optional<std::string_view> find_upward(std::string_view path, const auto& is_wanted) {
  for (; !is_wanted(path); path = folder_of(path))
    if (path.size() <= 1)
      return std::nullopt;
  return path;
}

/// What follows `folder` in a path that lies within it.
std::string_view path_below(std::string_view path, std::string_view folder);

/// Both are absolute. "/a/b" from "/a/c" gives "../b", and a path from itself gives "".
std::string relative_path(std::string_view path, std::string_view from);

/// Whether nothing lies at the path, as against something that cannot be reached.
bool is_gone(const std::string& path);

/// The path as part of a URI: "a b.ll" gives "a%20b.ll".
std::string percent_encoded(std::string_view path);

/// Decodes %XX, and turns '+' into `plus`: it means a space in a query, but not in a path. A '%'
/// without two hex digits stands for itself, since people type `%value` into address bars.
std::string percent_decoded(std::string_view text, char plus = '+');

} // namespace irscan
