// Opens the files that compilers wrap bitcode in: archives and objects. It runs outside a worker,
// so it trusts no offset or size, and its work is linear in the size of the file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace irscan {

struct Member {
  std::string name;
  std::string_view bytes;
  bool is_broken_off = false; ///< nothing more of its archive can be read
};

/// The files of a GNU, BSD or Windows archive, or the slices of a Mach-O universal file; none for
/// anything else. Where an archive breaks off, its last member has the bytes that are there.
std::vector<Member> members_of(std::string_view bytes);

/// The section in which an ELF, Mach-O, COFF or WebAssembly object embeds bitcode; empty if none.
std::string_view bitcode_section(std::string_view object);

} // namespace irscan
