#include "tools/searching.h"

#include "scanner/search/intrinsics.h"
#include "support/terminal.h"
#include "support/version.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace irscan {

Query read_query(std::string_view text) {
  try {
    Query query = parse_query(text);
    check_query(query);
    return query;
  } catch (const QueryError& error) {
    throw Error(text.size() > max_query_size ? error.what() : error.with_caret(text));
  }
}

Workspace open_for_search(WorkspaceOptions& options) {
  Workspace workspace = open_workspace(options);
  if (workspace.roots.empty()) {
    options.paths = {"."};
    workspace = open_workspace(options);
  }
  if (options.no_index || workspace.index || !workspace.index_problem.empty())
    return workspace;
  std::string command = "irscan scan";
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
  const size_t broken = std::ranges::count(skipped, false, &SkippedFile::is_error);
  for (const SkippedFile& file : skipped)
    if (file.is_error || broken == 1)
      notice(fmt::format("{}: {}", file.path, file.reason));
  if (broken > 1)
    notice(fmt::format("LLVM cannot read {}, which were not searched; 'irscan scan' says why",
                       counted(broken, "bitcode file")));
  return std::ranges::any_of(skipped, &SkippedFile::is_error);
}

void check_intrinsic_spelling(const Query& query, std::string_view text) {
  const auto unknown = find_unknown_intrinsic(query);
  if (!unknown)
    return;
  const std::string sentence =
      fmt::format("LLVM {} has no intrinsic '{}'", llvm_version(), unknown->atom.value);
  if (unknown->nearest.empty())
    return notice(sentence);
  throw Error(QueryError(fmt::format("{}; did you mean '{}'?", sentence, unknown->nearest),
                         unknown->atom.source)
                  .with_caret(text));
}

} // namespace irscan
