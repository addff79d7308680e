#include "tools/irscan/stdin_name.h"

#include "support/error.h"
#include "support/file_contents.h"

#include <fmt/format.h>

#include <filesystem>

namespace irscan {

StdinNameFlag::StdinNameFlag(CommandLine& line) {
  line.path("--stdin-name", name_, "FILE", "Read standard input as if it were the text of FILE");
}

void StdinNameFlag::apply_to(WorkspaceOptions& options, uint64_t max_size) {
  if (name_.empty())
    return;
  for (const std::string& path : options.paths)
    if (path != standard_input_path)
      throw Error(fmt::format("--stdin-name reads standard input alone, and not '{}' too", path));
  if (std::error_code absent; std::filesystem::is_directory(name_, absent))
    throw Error(fmt::format("--stdin-name takes the name of a file, and '{}' is a folder", name_));
  if (name_ == standard_input_path) {
    options.paths = {name_};
    return;
  }
  const FileContents input = FileContents::standard_input(max_size);
  if (!input)
    throw Error(fmt::format("cannot read {} from standard input: {}", name_, input.error()));
  text_.emplace(name_, input.bytes()).apply_to(options);
}

} // namespace irscan
