// A folder's entries, in the form that the index keeps so that an unchanged folder is not read.
//
// Each entry is a type ('d' for a folder, else 'f'), a name and a NUL. They are ordered as if a
// slash followed each folder's name, so that a walk meets paths in byte order: the file "a.ll"
// comes before the folder "a", because "a.ll" sorts before "a/b.ll".
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace irscan {

struct ListedEntry {
  std::string_view name; ///< a NUL follows it
  bool is_folder;        ///< false for a link, and where the file system does not tell
};

/// Nothing, with `errno` set, if the folder cannot be read.
std::optional<std::string> read_listing(int folder_descriptor);

/// Takes the first entry off a listing that is not empty.
ListedEntry take_entry(std::string_view& listing);

bool has_entry(std::string_view listing, std::string_view name);

} // namespace irscan
