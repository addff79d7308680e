#include "scanner/bench/survey.h"

#include "scanner/inputs/find_modules.h"

#include <llvm/ADT/STLExtras.h>
#include <tbb/parallel_for.h>

#include <atomic>

namespace irscan {
namespace {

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
  if (!contents)
    return contents.error();
  const Input input = open_input(path, contents.bytes(), tree_.files[file].is_named, limits_);
  use(find_modules(input, {}, *tree_.files[file].conventions).sources);
  return contents.shrank() ? FileContents::shrank_reason : input.error;
}

Survey::FileFindings Survey::survey_file(uint32_t file, bool sampled) const {
  FileFindings findings;
  const TreeFile& found = tree_.files[file];
  findings.error = with_modules(file, [&](const std::vector<ModuleSource>& sources) {
    for (const auto [number, source] : llvm::enumerate(sources)) {
      auto reply =
          run_job(limits_, SurveyJob{source.form(), sampled}, source.bytes(), source.transfer())
              .reply_or_empty<SurveyJob>();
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
