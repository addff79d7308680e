// Opens the files that compilers wrap bitcode in: archives and objects. It runs outside a worker,
// so it trusts no offset or size, and its work is linear in the size of the file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace irscan {

constexpr std::string_view archive_magic = "!<arch>\n";

struct Member {
  std::string name;
  std::string_view bytes;
  bool is_broken_off = false; ///< nothing more of its archive can be read
};

/// The files of a GNU, BSD or Windows archive, the slices of a Mach-O universal file, or the
/// targets of a file for offloading. Of an ELF, Mach-O, COFF or WebAssembly object, they are its
/// own embedded bitcode, which has no name, and the code for its devices. Where an archive breaks
/// off, its last member has the bytes that are there.
std::vector<Member> members_of(std::string_view bytes);

/// Whether it starts as one of those files does.
bool has_package_magic(std::string_view bytes);

} // namespace irscan
