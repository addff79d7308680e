#include "scanner/bench/survey.h"

#include "scanner/bench/verification.h"
#include "scanner/inputs/documents.h"
#include "scanner/inputs/find_modules.h"
#include "scanner/modules/load.h"

#include <llvm/IR/Module.h>
#include <tbb/parallel_for.h>

#include <atomic>

namespace irscan {
namespace {

struct Request {
  Reading reading;
  bool is_bitcode = false;
  bool sampled = false;

  IRSCAN_FIELDS(reading, is_bitcode, sampled)
};

std::vector<ConstructUse> uses_in(llvm::Module& module) {
  std::map<std::pair<ConstructKind, uint32_t>, ConstructUse> by_form;
  uint32_t function_size = 0;
  for_each_construct(module, [&](const Construct& construct) {
    if (!construct.instruction)
      function_size = construct.function->getInstructionCount();
    ConstructUse& use = by_form[{construct.kind, construct.form()}];
    use = {construct.kind, construct.form(), use.count + 1,
           std::min(use.smallest_function, function_size)};
  });
  const auto uses = llvm::make_second_range(by_form);
  return {uses.begin(), uses.end()};
}

std::optional<ModuleFindings> survey_job(const Request& request, std::string_view input) {
  ModuleFindings findings;
  const double start = thread_nanoseconds();
  const LoadedModule loaded(input, request.is_bitcode, request.reading, LoadedModule::Checks::none);
  findings.parse_nanoseconds = thread_nanoseconds() - start;
  llvm::Module* module = loaded.module();
  if (!module)
    return std::nullopt;
  drop_outdated_debug_info(*module);

  bool is_valid = false;
  const auto verify = [&] { is_valid = passes_verifier(*module); };
  findings.verify_nanoseconds = nanoseconds_of(verify);
  if (!is_valid)
    return std::nullopt;
  // In a pass of its own, since taking samples takes time.
  if (request.sampled)
    findings.samples = sample_stacks(verify, findings.verify_nanoseconds);
  findings.uses = uses_in(*module);
  return findings;
}

std::string name_of(const ModuleSource& source, std::string path) {
  for (const std::string& detail : {source.part, source.variant})
    if (!detail.empty())
      path += " [" + detail + "]";
  return path;
}

} // namespace

struct Survey::FileFindings {
  std::vector<SurveyedModule> modules;
  uint64_t invalid_modules = 0;
  std::string error;
};

Survey::Survey(Workspace workspace, const Limits& limits, bool sampled, const Progress& progress)
    : workspace_(std::move(workspace)), limits_(limits),
      tree_(workspace_.even_if_damaged([&] { return walk(workspace_); })) {
  if (llvm::is_contained(llvm::map_range(tree_.files, std::mem_fn(&TreeFile::path)),
                         standard_input_path))
    standard_input_ = FileContents::standard_input(limits.max_size);
  std::vector<FileFindings> files(tree_.files.size());
  std::atomic<uint64_t> done = 0;
  tbb::parallel_for(size_t{0}, files.size(), [&](size_t file) {
    files[file] = survey_file(file, sampled);
    progress(++done, files.size());
  });

  llvm::copy_if(tree_.skipped, std::back_inserter(unreadable_),
                std::mem_fn(&SkippedFile::is_error));
  for (const auto [file, findings] : llvm::zip(tree_.files, files)) {
    std::ranges::move(findings.modules, std::back_inserter(modules_));
    invalid_modules_ += findings.invalid_modules;
    if (!findings.error.empty())
      unreadable_.push_back({workspace_.roots[file.root].show(file.path), findings.error, true});
  }
  for (const SurveyedModule& module : modules_)
    for (const ConstructUse& use : module.uses)
      counts_[use.kind] += use.count;
}

std::string
Survey::with_modules(uint32_t file,
                     const std::function<void(const std::vector<ModuleSource>&)>& use) const {
  const std::string_view path = tree_.files[file].path;
  if (tree_.files[file].stamp.size > limits_.max_size)
    return is_named_as_module(path) ? "it is larger than --max-size" : "";
  const bool is_piped = path == standard_input_path;
  const FileContents opened = is_piped ? FileContents() : FileContents(std::string(path));
  const FileContents& contents = is_piped ? standard_input_ : opened;
  if (contents)
    use(find_modules(path, contents.bytes(), classify_file(contents.bytes()), {}).sources);
  return contents.shrank() ? FileContents::shrank_reason : contents.error();
}

Survey::FileFindings Survey::survey_file(uint32_t file, bool sampled) const {
  FileFindings findings;
  const TreeFile& found = tree_.files[file];
  findings.error = with_modules(file, [&](const std::vector<ModuleSource>& sources) {
    for (const auto [number, source] : llvm::enumerate(sources)) {
      const JobOutcome outcome = run_fenced<survey_job>(
          limits_, Request{source.reading, source.is_bitcode, sampled}, source.bytes(),
          source.is_bitcode ? Transfer::verbatim : Transfer::without_comments);
      auto reply =
          outcome.returned() ? outcome.reply<std::optional<ModuleFindings>>() : std::nullopt;
      if (reply)
        findings.modules.push_back(
            {std::move(*reply), file, static_cast<uint32_t>(number),
             name_of(source, workspace_.roots[found.root].show(found.path))});
      else
        ++findings.invalid_modules;
    }
  });
  return findings;
}

void Survey::reopen(const SurveyedModule& module,
                    const std::function<void(const ModuleSource&)>& use) const {
  with_modules(module.file, [&](const std::vector<ModuleSource>& sources) {
    if (module.source < sources.size())
      use(sources[module.source]);
  });
}

std::string_view Survey::origin_of(const SurveyedModule& module) const {
  const TreeFile& file = tree_.files[module.file];
  return workspace_.roots[file.root].below(file.path);
}

} // namespace irscan
