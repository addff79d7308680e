#include "scanner/scan/checkout.h"

#include "support/file_contents.h"
#include "support/paths.h"

#include <llvm/ADT/StringRef.h>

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

Checkouts::Checkout Checkouts::around(std::string_view path) {
  if (const auto known = known_.find(path); known != known_.end() || !path.starts_with('/'))
    return known != known_.end() ? known->second : Checkout{};
  const unsigned major = major_version_at(path);
  return known_[path] = major != 0 || path == "/" ? Checkout{path, major} : around(folder_of(path));
}

} // namespace irscan
