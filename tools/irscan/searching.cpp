#include "tools/irscan/searching.h"

#include "support/terminal.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace irscan {

Query read_query(std::string_view text) {
  return with_caret(text, [&] {
    Query query = parse_query(text);
    check_query(query);
    return query;
  });
}

Workspace open_for_search(WorkspaceOptions& options) {
  Workspace workspace = open_workspace(options);
  if (workspace.roots.empty()) {
    options.paths = {"."};
    workspace = open_workspace(options);
  }
  if (options.no_index || workspace.index || !workspace.index_problem.empty())
    return workspace;
  std::string command = "irscan scan" + first_llvm().flag();
  for (const std::string& path : options.paths)
    command += ' ' + path;
  if (!options.index_folder.empty())
    command += " --index " + options.index_folder;
  std::error_code ignored;
  if (std::ranges::any_of(options.paths, [&](const std::string& path) {
        return std::filesystem::is_directory(path, ignored);
      }))
    notice(fmt::format("there is no index, so every file is read; make one with '{}'", command));
  return workspace;
}

bool names_one_file(const std::vector<std::string>& paths) {
  std::error_code ignored;
  return paths.size() == 1 && !std::filesystem::is_directory(paths.front(), ignored);
}

bool report_unsearched(const std::vector<SkippedFile>& skipped) {
  // Trees of tests hold bitcode that is broken on purpose, which is worth one line and no more.
  const size_t passed_over = std::ranges::count(skipped, false, &SkippedFile::is_error);
  const auto first = std::ranges::find(skipped, false, &SkippedFile::is_error);
  for (const SkippedFile& file : skipped)
    if (file.is_error || passed_over == 1)
      notice(fmt::format("{}: {}", file.path, file.reason));
  if (passed_over > 1)
    notice(fmt::format("{} were not searched, such as {}: {}", counted(passed_over, "file"),
                       first->path, first->reason));
  return passed_over < skipped.size();
}

} // namespace irscan
