// irscan scan: verifies and indexes a tree, and reports on it.
#include "tools/irscan/commands.h"

#include "scanner/passes/run_on_tree.h"
#include "scanner/scan/version_advice.h"
#include "tools/irscan/common_flags.h"
#include "tools/irscan/progress.h"
#include "tools/irscan/scan/report.h"
#include "tools/irscan/stdin_name.h"

#include <algorithm>
#include <filesystem>

namespace irscan {
namespace {

/// Without this, `irscan out.txt` would verify nothing and look like a clean result.
void explain_lack_of_modules(const ScanResult& result) {
  const auto is_one_file = [](const Root& root) {
    std::error_code absent;
    return std::filesystem::is_regular_file(root.path, absent);
  };
  const auto has_ir = [](const ScannedFile& file) {
    return !file.record.modules.empty() || file.record.log || !file.record.unverified.empty();
  };
  const auto is_text = [](const ScannedFile& file) { return file.kind == FileKind::text; };
  if (std::ranges::none_of(result.files, has_ir) &&
      std::ranges::none_of(result.skipped, &SkippedFile::is_error) &&
      (!result.workspace.stand_in.empty() ||
       std::ranges::any_of(result.workspace.roots, is_one_file)))
    notice(std::ranges::any_of(result.files, is_text) && result.workspace.stand_in.empty()
               ? "no module was found; to have LLVM read a file whatever it holds, give it on "
                 "standard input: irscan - < FILE"
               : "no module was found");
}

/// A scan without a PATH takes each root's globs from the index, where nobody sees them.
void point_out_recorded_globs(const Workspace& workspace, const FileSelection& typed) {
  for (const Root& root : workspace.roots) {
    if (root.selection.include == typed.include && root.selection.exclude == typed.exclude)
      continue;
    std::string globs;
    for (const std::string& glob : root.selection.include)
      globs += " --include " + glob;
    for (const std::string& glob : root.selection.exclude)
      globs += " --exclude " + glob;
    notice(printable(fmt::format(
        "{} was scanned with{}, as the index records; give it as a PATH to take every file",
        root.show(root.path), globs)));
  }
}

} // namespace

int scan_command(CommandLine& line) {
  ScanOptions options;
  line.list("PATH", options.workspace.paths, "PATH",
            "Folders or files, or - for standard input; by default, every root of the index");
  ScanReportFlags report(line);
  line.flag("--no-verify", options.no_verify, "Only index");
  std::string passes;
  line.text("--passes", passes, "PIPELINE",
            "Run this pipeline of opt on every valid module, and verify the result");
  line.flag("--ignore-run-lines", options.verify.ignore_run_lines,
            "Read each file as llvm-as or opt would, and call every failure unexpected");
  line.flag("--allow-incomplete-ir", options.verify.allow_incomplete_ir,
            "Accept functions without their declarations and metadata, as JITs print them");
  StdinNameFlag stdin_name(line);
  add_selection_flags(line, options.workspace.selection);
  line.share("--shard", options.workspace.selection.shard, options.workspace.selection.shard_count,
             "Take only share I of N of the files, counting from 0; see merge");
  add_limit_flags(line, options.limits);
  CommonFlags common(line, options.workspace, Llvms::several);
  line.footer("Exit code: 0 if nothing is unexpected, 1 if something is, 2 on a usage error or an\n"
              "unreadable file.\n\n"
              "Examples:\n"
              "  irscan llvm/test\n"
              "  irscan llvm/test --report=json -o before.json\n"
              "  irscan llvm/test --baseline before.json\n"
              "  irscan llvm/test/Transforms --passes 'default<O2>' --llvm build\n"
              "  clang -O2 -mllvm -print-after-all -c a.c 2>&1 | irscan -");
  line.parse();
  stdin_name.apply_to(options.workspace, options.limits.max_size);
  if (options.no_verify && line.given("--baseline"))
    throw Error("--baseline compares verdicts, and --no-verify gives none");
  if (options.no_verify && line.given("--passes"))
    throw Error("--passes runs on valid modules, and --no-verify finds none");
  common.apply();
  check_incomplete_ir(options.verify);
  report.read_baseline();
  std::vector<Pipeline> pipelines;
  if (line.given("--passes"))
    for (const Llvm* llvm : chosen_llvms())
      pipelines.emplace_back(passes, options.limits.with(*llvm));

  options.workspace.inherit_selection = false;
  options.write_index = !options.workspace.no_index;
  // Never destroyed: freeing every file's record would be a tenth of a rescan.
  static ScanResult& result = *new ScanResult(scan_with_progress(options));
  if (result.workspace.roots.empty()) {
    Output output;
    output.write(line.help());
    output.flush();
    return 2;
  }
  if (!pipelines.empty()) {
    ProgressBar bar("Running passes");
    options.on_progress = [&](uint64_t done, uint64_t total) { bar.update(done, total); };
    run_on_tree(pipelines, result, options);
  }
  const int exit_code = report.write(result, common);
  point_out_recorded_globs(result.workspace, options.workspace.selection);
  if (!options.no_verify) {
    explain_lack_of_modules(result);
    if (result.version_advice.empty())
      for (const std::string& warning : checkout_warnings(result.workspace.roots))
        notice(warning);
  }
  return exit_code;
}

} // namespace irscan
