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
  bool wants_passes = false; ///< and targets; set by `add_passes`
};

/// Throws Error, with what is installed, if `which` names no LLVM.
FoundLlvm find_llvm(const std::string& which);

/// For an LLVM that comes as many libraries. Throws Error if those of the passes are not built.
void add_passes(FoundLlvm& found);

/// Those of such an LLVM that have been built, named as in "X86".
std::vector<std::string> targets_of(const FoundLlvm& found);

} // namespace irscan
