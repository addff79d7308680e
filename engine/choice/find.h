// Finds the files of the LLVM that a user names. It only looks at them, and loads none.
#pragma once

#include <string>
#include <vector>

namespace irscan {

/// It has either shared libraries or static ones. All paths are absolute.
struct FoundLlvm {
  std::string place; ///< the one library, or the folder of several
  std::vector<std::string> libraries;
  std::vector<std::string> archives;
};

/// Throws Error, with what is installed, if `which` names no LLVM.
FoundLlvm find_llvm(const std::string& which);

} // namespace irscan
