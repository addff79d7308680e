// git's index, as `man gitformat-index` describes it, is "DIRC", a version, a count, the entries
// in the order of their paths, extensions, and a checksum. An entry is a file's stamp, its hash,
// flags and its path. In a split index, the extension "link" names a second file of entries.
#include "scanner/tree/repository.h"

#include "support/paths.h"
#include "support/terminal.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>

#include <algorithm>
#include <climits>
#include <optional>
#include <unistd.h>

namespace irscan {
namespace {

using llvm::support::endian::read16be;
using llvm::support::endian::read32be;

/// The folder that a file such as `commondir` in `folder` names after `label`, or else `otherwise`.
std::string folder_named_in(const std::string& folder, std::string_view file,
                            std::string_view label, const std::string& otherwise) {
  const FileContents contents(join_path(folder, file), FileContents::Access::sparse);
  std::string_view named = trim_end(contents.bytes().substr(0, PATH_MAX));
  if (!consume(named, label) || named.empty())
    return otherwise;
  return named.starts_with('/') ? std::string(named) : join_path(folder, named);
}

/// The number that starts a path in version 4. Unlike LEB128, its high digits come first.
size_t take_offset_number(std::string_view& bytes) {
  size_t number = 0;
  while (!bytes.empty() && number <= PATH_MAX) {
    const auto byte = static_cast<uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    number += byte & 0x7f;
    if (byte < 0x80)
      return number;
    number = (number + 1) << 7;
  }
  return SIZE_MAX;
}

struct GitIndex {
  std::vector<std::string_view> paths;
  std::string_view shared_index; ///< the hash that names it
};

/// Nothing unless `bytes` are an index whose hashes have that size.
std::optional<GitIndex> parse_git_index(std::string_view bytes, size_t hash_size,
                                        std::deque<std::string>& spelled_out) {
  constexpr size_t stamp_size = 40;
  constexpr uint16_t has_more_flags = 0x4000;
  constexpr size_t length_mask = 0xfff;
  if (!consume(bytes, "DIRC") || bytes.size() < 8 + hash_size)
    return std::nullopt;
  const uint32_t version = read32be(bytes.data());
  const uint32_t count = read32be(bytes.data() + 4);
  std::string_view rest = bytes.substr(8, bytes.size() - 8 - hash_size);
  if (version < 2 || version > 4)
    return std::nullopt;

  GitIndex index;
  for (std::string_view path; index.paths.size() < count; index.paths.push_back(path)) {
    size_t head_size = stamp_size + hash_size + 2;
    if (rest.size() < head_size + 2)
      return std::nullopt;
    const uint16_t flags = read16be(&rest[head_size - 2]);
    head_size += (flags & has_more_flags) != 0 ? 2 : 0;
    rest.remove_prefix(head_size);
    if (version == 4) {
      // It replaces so many bytes at the end of the path before it.
      const size_t replaced = take_offset_number(rest);
      if (replaced > path.size() || path.size() > PATH_MAX)
        return std::nullopt;
      path = spelled_out.emplace_back(path.substr(0, path.size() - replaced))
                 .append(take_until(rest, '\0'));
    } else {
      // NULs fill the entry up to a multiple of eight bytes.
      path = take_until(rest, '\0');
      rest.remove_prefix(std::min(rest.size(), 7 - (head_size + path.size()) % 8));
    }
    if (std::min(path.size(), length_mask) != (flags & length_mask))
      return std::nullopt;
  }
  while (rest.size() >= 8 && read32be(&rest[4]) <= rest.size() - 8) {
    const std::string_view extension = rest.substr(8, read32be(&rest[4]));
    if (rest.starts_with("link"))
      index.shared_index = extension.substr(0, hash_size);
    rest.remove_prefix(8 + extension.size());
  }
  return rest.empty() ? std::optional(std::move(index)) : std::nullopt;
}

} // namespace

Repository::Repository(std::string_view top)
    : top_(top), git_folder_(folder_named_in(top_, ".git", "gitdir: ", join_path(top, ".git"))) {}

std::string Repository::exclude_file() const {
  return join_path(folder_named_in(git_folder_, "commondir", "", git_folder_), "info/exclude");
}

bool Repository::TrackedPaths::read(const std::string& index_file, bool may_be_split) {
  const std::string_view bytes =
      files.emplace_back(index_file, FileContents::Access::sparse).bytes();
  // Only the settings say whether hashes are SHA-1 or SHA-256, but with the wrong size the lengths
  // of the paths do not add up.
  std::optional<GitIndex> index = parse_git_index(bytes, 20, spelled_out);
  if (!index)
    index = parse_git_index(bytes, 32, spelled_out);
  if (!index)
    return false;
  sorted.insert(sorted.end(), index->paths.begin(), index->paths.end());
  if (!may_be_split || index->shared_index.find_first_not_of('\0') == std::string_view::npos)
    return true;
  // A file that was taken out of git since the split still counts, which only has it scanned.
  const std::string name = "sharedindex." + llvm::toHex(index->shared_index, /*LowerCase=*/true);
  const bool is_whole = read(join_path(folder_of(index_file), name), /*may_be_split=*/false);
  std::ranges::sort(sorted);
  return is_whole;
}

const Repository::TrackedPaths& Repository::tracked() const {
  std::call_once(index_is_read_, [&] {
    const std::string index_file = join_path(git_folder_, "index");
    // A new repository has none.
    tracked_.is_damaged =
        access(index_file.c_str(), F_OK) == 0 && !tracked_.read(index_file, /*may_be_split=*/true);
    if (tracked_.is_damaged)
      notice(index_file + " cannot be read, so the files that git ignores are taken too");
  });
  return tracked_;
}

bool Repository::tracks(std::string_view absolute) const {
  return tracked().is_damaged ||
         std::ranges::binary_search(tracked().sorted, path_below(absolute, top_));
}

bool Repository::tracks_something_in(std::string_view absolute_folder) const {
  const std::string start = std::string(path_below(absolute_folder, top_)) + '/';
  const auto first = std::ranges::lower_bound(tracked().sorted, std::string_view(start));
  return first != tracked().sorted.end() && first->starts_with(start);
}

} // namespace irscan
