#include "tools/irscan/reports/destination.h"

#include "index/lex/language.h"
#include "index/lex/printed_modules.h"
#include "scanner/inputs/find_modules.h"
#include "scanner/tree/walk.h"
#include "support/error.h"
#include "support/file_contents.h"
#include "support/lines.h"
#include "support/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <filesystem>

namespace irscan {
namespace {

/// Nothing is lost by writing to a device or a pipe.
bool would_overwrite_a_file(const std::string& output) {
  std::error_code absent;
  return output != "-" && std::filesystem::is_regular_file(output, absent);
}

/// A report may quote a RUN line, but only after a line number or a message.
bool has_run_line(std::string_view text) {
  static const RE2 run_line(R"([ \t]*[;#/*@!%-]*[ \t]*RUN:)", RE2::Latin1);
  for (size_t at = 0; (at = find_text(text, "RUN:", at)) != text.npos;
       at = next_line_start(text, at))
    if (run_line.Match(text, line_start(text, at), at + 4, RE2::ANCHOR_START, nullptr, 0))
      return true;
  return false;
}

bool is_worth_protecting(const std::string& path) {
  const FileContents contents(path);
  const std::string_view bytes = contents.bytes();
  // No report is binary, so that may be an archive, whole or damaged.
  if (classify_file(path, bytes) != FileKind::text ||
      language_of(path, /*is_bitcode=*/false) != Language::text || has_run_line(bytes))
    return true;
  const FileModules found =
      find_modules(open_input(path, bytes, /*is_named=*/true, {}), {.ignore_run_lines = true});
  return !found.sources.empty() || found.log;
}

bool is_a_module(const std::string& path) {
  const FileContents contents(path);
  const std::string_view bytes = contents.bytes();
  return !bytes.empty() && (is_named_as_module(path) || starts_as_ir(bytes) ||
                            classify_file(path, bytes) == FileKind::bitcode);
}

} // namespace

void protect_file(const std::string& output, const std::string& input, std::string_view role) {
  std::error_code absent;
  if (would_overwrite_a_file(output) && std::filesystem::equivalent(output, input, absent))
    throw Error(fmt::format("-o {} would overwrite {}", output, role));
}

void protect_baseline(const std::string& output, std::string_view format,
                      const std::string& baseline) {
  if (format != "json")
    protect_file(
        output, baseline,
        fmt::format("the baseline with a {} report; add --report=json to update it", format));
}

void protect_inputs(const std::string& output, const Workspace& workspace) {
  constexpr std::string_view role = "one of the files to be read";
  if (!would_overwrite_a_file(output))
    return;
  if (!workspace.stand_in.empty())
    protect_file(output, "/dev/stdin", role);
  for (const Root& root : workspace.roots)
    protect_file(output, root.path == standard_input_path ? "/dev/stdin" : root.path, role);
  // In `irscan -o *.ll`, the report's name was forgotten, and no PATH names the first module.
  if (is_a_module(output))
    throw Error(fmt::format("-o {} would overwrite a module", output));

  std::error_code error;
  if (!is_worth_protecting(output) &&
      !is_worth_protecting(std::filesystem::canonical(output, error)))
    return;
  // The files of other shards count too.
  Workspace whole{.current_folder = workspace.current_folder, .roots = workspace.roots};
  for (Root& root : whole.roots) {
    root.selection = {.no_ignore = true};
    root.settings = &no_settings();
  }
  for (const Tree tree = walk(whole); const TreeFile& file : tree.files)
    protect_file(output, std::string(file.path), role);
}

} // namespace irscan
