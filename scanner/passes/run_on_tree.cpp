#include "scanner/passes/run_on_tree.h"

#include "scanner/scan/outline.h"
#include "scanner/scan/reopened_file.h"
#include "support/shell_word.h"
#include "support/stopwatch.h"
#include "support/terminal.h"
#include "support/text.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <atomic>
#include <mutex>

namespace irscan {
namespace {

/// `opt` drops debug info that is broken, and goes on.
bool takes_passes(const ModuleResult& module) {
  return module.verdict == Verdict::valid || module.verdict == Verdict::broken_debug_info;
}

std::string path_argument(const std::string& path) {
  return shell_word(path.starts_with('-') && path != standard_input_path ? "./" + path : path);
}

/// The passes have changed the module, so the nearest that its text has is the function.
void place_at_function(Diagnostic& diagnostic, const ModuleSource& source) {
  if (source.is_bitcode || diagnostic.function.empty())
    return;
  const std::string_view text = source.bytes();
  if (const Outline outline(text);
      const auto* definition = outline.definition_of("@" + diagnostic.function))
    diagnostic.line =
        source.file_line(LineCounter(text).line_at(Span::of(definition->text, text).begin));
}

Diagnostic warning_about(const RunPassesJob::Reply& reply) {
  constexpr size_t most_lines = 6;
  std::string_view rest = reply.printed;
  Diagnostic warning{.rule = std::string(pass_output_rule),
                     .severity = Severity::warning,
                     .message = std::string(trim(take_until(rest, '\n')))};
  size_t shown = 1;
  for (; shown < most_lines && !rest.empty(); ++shown)
    append_item(warning.detail, "\n", take_until(rest, '\n'));
  if (reply.printed_lines > shown)
    warning.hint = "the passes printed " + counted(reply.printed_lines - shown, "more line");
  return warning;
}

class TreeRun {
public:
  TreeRun(std::span<const Pipeline> pipelines, ScanResult& scan, const ScanOptions& options)
      : pipelines_(pipelines), scan_(scan), options_(options) {
    for (const Pipeline& pipeline : pipelines)
      scan.pipeline_runs.push_back({pipeline.text(), pipeline.limits().chosen_llvm().version});
  }

  void run_on_file(size_t number) {
    const ReopenedFile reopened(scan_, number, options_);
    ScannedFile& file = scan_.files[number];
    for (size_t llvm = 0; llvm < pipelines_.size(); ++llvm)
      for (size_t module = 0; module < reopened.modules.sources.size(); ++module)
        if (ModuleResult& result = file.record_of(llvm).modules[module]; takes_passes(result))
          run_on_module(llvm, file, reopened.modules.sources[module], result);
    if (!reopened.error.empty() || reopened.contents.shrank()) {
      const std::scoped_lock lock(mutex_);
      scan_.skipped.push_back(
          {file.path,
           "unreadable: " + (reopened.error.empty() ? FileContents::shrank_reason : reopened.error),
           true});
    }
  }

private:
  void run_on_module(size_t llvm, const ScannedFile& file, const ModuleSource& source,
                     ModuleResult& result) {
    const Pipeline& pipeline = pipelines_[llvm];
    ModuleForm form = Pipeline::form_of(source);
    JobOutcome outcome =
        run_job(pipeline.limits(), pipeline.job(form), source.bytes(), source.transfer());
    const bool has_run = pipeline.settle(source, form, outcome);
    const auto reply = outcome.reply_or_empty<RunPassesJob>();
    {
      const std::scoped_lock lock(mutex_);
      PipelineRun& run = scan_.pipeline_runs[llvm];
      ++(has_run                                       ? run.modules
         : reply.result == Pipeline::Result::not_valid ? run.unreadable
                                                       : run.without_target);
    }
    const bool is_whole_file =
        source.part.empty() && !source.is_rewritten && source.in_file.size() == file.size;
    const auto command = [&](bool verifies_each) {
      const Llvm& used = *scan_.llvms[llvm];
      const std::string own_opt = own_tool(used, "opt");
      const std::string opt = (own_opt.empty() ? "opt " : shell_word(own_opt) + " ") +
                              pipeline.opt_arguments(form.reading, verifies_each);
      return (is_whole_file
                  ? opt + " " + path_argument(file.path)
                  : fmt::format("{} --passes {} | {}", reduce_invocation(scan_, file, result, used),
                                shell_word(pipeline.text()), opt)) +
             (own_opt.empty() ? " # the opt of LLVM " + used.version : "");
    };
    if (std::optional<ModuleResult> failure = Pipeline::failure_in(outcome)) {
      // In a reduced module, later passes may clear away what the first has broken.
      const bool differs = pipeline.blame(*failure, source, form);
      const std::string repeats =
          command(differs || (!is_whole_file && failure->verdict == Verdict::invalid));
      for (Diagnostic& diagnostic : failure->diagnostics) {
        diagnostic.command = repeats;
        place_at_function(diagnostic, source);
      }
      const std::string& pass = failure->diagnostics.front().pass;
      result.reason =
          fmt::format("it is valid until {} runs", pass.empty() ? "the pipeline" : pass);
      result.verdict = failure->verdict;
      result.status = Status::unexpected;
      result.diagnostics = std::move(failure->diagnostics);
    }
    if (reply.printed_lines > 0)
      result.diagnostics.push_back(warning_about(reply));
  }

  std::span<const Pipeline> pipelines_;
  ScanResult& scan_;
  const ScanOptions& options_;
  std::mutex mutex_;
};

} // namespace

void run_on_tree(std::span<const Pipeline> pipelines, ScanResult& scan,
                 const ScanOptions& options) {
  const Stopwatch stopwatch;
  std::vector<size_t> files;
  uint64_t total = 0;
  for (size_t file = 0; file < scan.files.size(); ++file) {
    bool is_wanted = false;
    for (size_t llvm = 0; llvm < pipelines.size(); ++llvm)
      is_wanted |= std::ranges::any_of(scan.files[file].record_of(llvm).modules, takes_passes);
    if (is_wanted)
      files.push_back(file);
    total += is_wanted ? scan.files[file].size : 0;
  }
  // Largest first, so that none is left to run alone at the end.
  std::ranges::stable_sort(files, std::greater(),
                           [&](size_t file) { return scan.files[file].size; });

  TreeRun run(pipelines, scan, options);
  std::atomic<size_t> next = 0;
  std::atomic<uint64_t> done = 0;
  tbb::parallel_for(size_t{0}, files.size(), [&](size_t) {
    const size_t file = files[next++];
    run.run_on_file(file);
    if (options.on_progress)
      options.on_progress(done += scan.files[file].size, total);
  });
  std::ranges::stable_sort(scan.skipped, {}, &SkippedFile::path);
  scan.stages.push_back({"run the passes", stopwatch.seconds()});
  scan.seconds += stopwatch.seconds();

  for (const PipelineRun& counts : scan.pipeline_runs)
    if (counts.modules == 0 && counts.without_target > 0)
      throw Error(
          fmt::format("--passes {}: it has a pass of a target that no valid module here has",
                      shell_word(counts.pipeline)));
}

std::string reduce_invocation(const ScanResult& scan, const ScannedFile& file,
                              const ModuleResult& module, const Llvm& llvm) {
  std::string command = "irscan reduce " + path_argument(file.path);
  if (!module.part.empty())
    command += " --part " + shell_word(module.part);
  if (!module.variant.empty())
    command += " --variant=" + shell_word(module.variant);
  return command + scan.flags + llvm.flag();
}

} // namespace irscan
