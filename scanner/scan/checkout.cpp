#include "scanner/scan/checkout.h"

#include "engine/jobs.h"
#include "support/file_contents.h"
#include "support/paths.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include <set>

namespace irscan {
namespace {

/// 0 if `folder` is not the top of a checkout.
unsigned major_version_at(std::string_view folder) {
  // Since LLVM 19; before that; and before the monorepo.
  for (const std::string_view file :
       {"cmake/Modules/LLVMVersion.cmake", "llvm/CMakeLists.txt", "CMakeLists.txt"}) {
    const FileContents contents(join_path(folder, file));
    const llvm::StringRef text = contents.bytes();
    if (file.ends_with(".txt") && !text.contains("project(LLVM"))
      continue;
    llvm::StringRef number = text.split("set(LLVM_VERSION_MAJOR ").second.ltrim();
    unsigned major = 0;
    if (!number.consumeInteger(10, major))
      return major;
  }
  return 0;
}

} // namespace

std::vector<std::string> checkout_warnings(const std::vector<Root>& roots) {
  std::vector<std::string> warnings;
  std::set<std::string_view> visited;
  for (const Root& root : roots) {
    // The top of the file system is its own folder, so this ends there at the latest.
    for (std::string_view folder = root.path;
         folder.starts_with('/') && visited.insert(folder).second; folder = folder_of(folder)) {
      const unsigned major = major_version_at(folder);
      if (major == 0)
        continue;
      if (major != llvm_major_version())
        warnings.push_back(fmt::format(
            "{} is in a checkout of LLVM {}, but this irscan judges by LLVM {}, so failures may "
            "only be differences between the two; -DLLVM_DIR builds irscan with another LLVM",
            root.shown.empty() ? "this folder" : root.shown, major, llvm_version()));
      break;
    }
  }
  return warnings;
}

} // namespace irscan
