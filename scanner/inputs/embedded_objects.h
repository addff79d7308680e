// Finds the device code in the bitcode of a host. With -flto, clang's offloading leaves that code
// in a constant, which only code generation would turn into the section `.llvm.offloading`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// The contents of each such constant. `bitcode` is one module, with no wrapper.
std::vector<std::string> embedded_offload_binaries(std::string_view bitcode);

/// Whether a module that clang printed as text has one.
bool embeds_offload_binary(std::string_view text);

} // namespace irscan
