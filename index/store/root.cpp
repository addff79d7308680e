// The `roots` file has a setting on each line, and ends with a hash of the lines above:
//
//   root llvm/test
//   typed-absolute
//   include *.ll
//   exclude Inputs
//   no-ignore
//   shard 0/4
//   sum 1f2e3d4c5b6a7988
//
// All of that is written twice, as it is the only part of an index that a scan cannot work out
// again. A newline in a value is written as a NUL, which no path or argument can hold.
#include "index/store/root.h"

#include "support/file_contents.h"
#include "support/hash.h"
#include "support/paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace irscan {
namespace {

std::string sum_line(std::string_view lines) {
  return fmt::format("sum {:016x}\n", hash_bytes(lines));
}

/// Parses one copy of the settings, with its sum.
std::vector<IndexRoot> parse_roots(std::string_view text, std::string_view home) {
  const size_t sum_size = std::min(sum_line({}).size(), text.size());
  std::string_view lines = text.substr(0, text.size() - sum_size);
  if (!text.ends_with(sum_line(lines)))
    return {};
  std::vector<IndexRoot> roots;
  for (size_t end = 0; (end = lines.find('\n')) != lines.npos; lines.remove_prefix(end + 1)) {
    const std::string_view line = lines.substr(0, end);
    const std::string_view key = line.substr(0, line.find(' '));
    std::string value(line.substr(std::min(key.size() + 1, line.size())));
    std::ranges::replace(value, '\0', '\n');
    if (key == "root")
      roots.push_back({value.starts_with('/') ? value : join_path(home, value)});
    if (roots.empty())
      continue;
    FileSelection& selection = roots.back().selection;
    if (key == "typed-absolute")
      roots.back().was_typed_absolute = true;
    else if (key == "include")
      selection.include.push_back(value);
    else if (key == "exclude")
      selection.exclude.push_back(value);
    else if (key == "no-ignore")
      selection.no_ignore = true;
    else if (const size_t slash = value.find('/'); key == "shard" && slash != value.npos) {
      std::from_chars(value.data(), &value[slash], selection.shard);
      std::from_chars(&value[slash + 1], value.data() + value.size(), selection.shard_count);
    }
  }
  std::ranges::sort(roots, {}, &IndexRoot::path); // those within the home may have moved with it
  return roots;
}

} // namespace

const IndexRoot* find_root(const std::vector<IndexRoot>& sorted, std::string_view path) {
  const auto root = std::ranges::lower_bound(sorted, path, std::less(), &IndexRoot::path);
  return root != sorted.end() && root->path == path ? &*root : nullptr;
}

const IndexRoot* find_root_over(const std::vector<IndexRoot>& sorted, std::string_view path) {
  const IndexRoot* root = nullptr;
  find_upward(path, [&](std::string_view above) {
    root = find_root(sorted, above);
    return root != nullptr;
  });
  return root;
}

std::string_view home_of_index(std::string_view index_folder) {
  return file_name(index_folder) == default_index_name ? folder_of(index_folder) : "";
}

std::string format_roots(const std::vector<IndexRoot>& roots, const std::string& index_folder) {
  const std::string_view home = home_of_index(index_folder);
  std::string lines;
  auto add = [&](std::string_view key, std::string value) {
    std::ranges::replace(value, '\n', '\0');
    lines += fmt::format("{} {}\n", key, value);
  };
  for (const auto& [path, selection, was_typed_absolute] : roots) {
    add("root", is_within(path, home) ? std::string(path_below(path, home)) : path);
    if (was_typed_absolute)
      lines += "typed-absolute\n";
    for (const std::string& glob : selection.include)
      add("include", glob);
    for (const std::string& glob : selection.exclude)
      add("exclude", glob);
    if (selection.no_ignore)
      lines += "no-ignore\n";
    if (selection.shard_count != 1)
      add("shard", fmt::format("{}/{}", selection.shard, selection.shard_count));
  }
  lines += sum_line(lines);
  return lines + lines;
}

std::vector<IndexRoot> read_roots(const std::string& index_folder) {
  const FileContents file(join_path(index_folder, roots_name));
  const std::string_view text = file.bytes();
  const std::string_view home = home_of_index(index_folder);
  // If the file was cut short, the first copy may be whole; if that is damaged, the second may be.
  const size_t first_sum = std::min(text.find("\nsum "), text.size());
  auto roots = parse_roots(text.substr(0, first_sum + 1 + sum_line({}).size()), home);
  return roots.empty() ? parse_roots(text.substr(text.size() / 2), home) : roots;
}

} // namespace irscan
