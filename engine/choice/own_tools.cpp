// The programs that come with an LLVM, such as `opt`.
#include "engine/llvm.h"

#include "support/descriptor.h"
#include "support/paths.h"

#include <fmt/format.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <unistd.h>

namespace irscan {

std::string own_tool(const Llvm& llvm, std::string_view name) {
  if (const std::string major = std::to_string(llvm.major_version());
      llvm.is_builtin() || llvm.which == major) {
    const std::string numbered = fmt::format("{}-{}", name, major);
    return llvm::sys::findProgramByName(numbered) ? numbered : "";
  }
  // It was named by its prefix, its folder of libraries, or one of those.
  const std::string_view folder = llvm::sys::fs::is_directory(llvm.which)
                                      ? std::string_view(llvm.which)
                                      : folder_of(llvm.which);
  for (const std::string_view prefix :
       {std::string_view(llvm.which),
        file_name(folder).starts_with("lib") ? folder_of(folder) : ""})
    if (std::string own = join_path(join_path(prefix, "bin"), name);
        !prefix.empty() && llvm::sys::fs::can_execute(own))
      return own;
  return {};
}

bool crashes_llvm_as(const Llvm& llvm, std::string_view text) {
  constexpr unsigned most_seconds = 10;
  constexpr int crashed_or_hung = -2;
  const std::string tool = own_tool(llvm, "llvm-as");
  if (tool.empty())
    return false;
  const Descriptor memory = file_in_memory(text, "a module for " + tool);
  const std::string input = fmt::format("/proc/{}/fd/{}", getpid(), memory.get());
  const auto program = llvm::sys::findProgramByName(tool);
  return program &&
         llvm::sys::ExecuteAndWait(*program, {tool, "-disable-output", input}, std::nullopt,
                                   {"", "", ""}, most_seconds) == crashed_or_hung;
}

} // namespace irscan
