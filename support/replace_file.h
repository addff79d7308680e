// Replaces a file so that a failure, such as a full disk, leaves its old contents.
#pragma once

#include <string>
#include <string_view>

namespace irscan {

/// The path at the end of `path`'s links, if a regular file or nothing is there. Empty for what
/// must be written in place: a device, a pipe, or an open file named as in /dev/stdout.
std::string replaceable_file(std::string path);

// These two take such a path, and give false with `errno` set.

/// Whether the file may be written, or be made if there is none.
bool may_write(const std::string& path);

/// Writes a draft beside the file and renames it. The file keeps its mode, and its owner and group
/// as far as the user may give them. One that may be written but not replaced is written in place.
bool replace_file(const std::string& path, std::string_view bytes);

} // namespace irscan
