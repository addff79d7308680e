#include "scanner/scan/verify_jobs.h"

#include "index/lex/plain_module.h"
#include "scanner/inputs/archive_modules.h"
#include "support/paths.h"
#include "support/text.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace irscan {
namespace {

/// Bitcode is about this many times smaller than its text.
constexpr size_t bitcode_density = 4;

void add_jobs(std::vector<VerifyJob>& jobs, const Input& input, const FileModules& modules,
              bool is_large) {
  for (const ModuleSource& source : modules.sources) {
    VerifyJob& job = jobs.emplace_back(VerifyJob{.form = source.form(), .wants_facts = true});
    job.name = file_name(input.path);
    // A copy's disassembly is made by changing the name, which must not move its lines.
    job.wants_disassembly = job.form.keeps_types_apart =
        source.is_bitcode && input.kind == FileKind::bitcode && !contains_text(job.name, "\n");
    const auto is_whole_plain_text = [&] {
      return input.kind == FileKind::text && modules.sources.size() == 1 && !source.is_rewritten &&
             source.in_file.size() == input.bytes.size() &&
             is_plain_module(input.bytes, language_of_text(input.path, input.bytes));
    };
    job.wants_table = is_large && (job.wants_disassembly || is_whole_plain_text());
  }
}

/// Whether `opt` would have merged some debug types of the module that was printed so.
bool repeats_type_identifier(std::string_view text) {
  constexpr std::string_view field = " identifier: \"";
  llvm::DenseSet<llvm::StringRef> identifiers;
  for (size_t at = 0; (at = find_text(text, field, at)) != text.npos;) {
    at += field.size();
    if (!identifiers.insert(text.substr(at, text.find('"', at) - at)).second)
      return true;
  }
  return false;
}

} // namespace

std::vector<VerifyJob> plan_verify_jobs(const Input& input, const FileModules& modules,
                                        std::optional<size_t> block_size) {
  std::vector<VerifyJob> jobs;
  if (!block_size) {
    for (const ModuleSource& source : modules.sources)
      jobs.push_back({.form = source.form()});
    return jobs;
  }
  size_t size = 0;
  for (const ModuleSource& source : modules.sources)
    size += source.bytes().size() * (source.is_bitcode ? bitcode_density : 1);
  if (!modules.archive)
    add_jobs(jobs, input, modules, size > *block_size);
  else
    for (const auto& [file, own, first_source] : modules.archive->members)
      add_jobs(jobs, {file->path, file->bytes, file->kind}, own, size > *block_size);
  return jobs;
}

void settle_verdicts(std::span<const ModuleSource> sources, std::span<const VerifyJob> jobs,
                     std::span<JobOutcome> outcomes, const Limits& limits) {
  for (auto [source, job, outcome] : llvm::zip_equal(sources, jobs, outcomes)) {
    // What comes after the verdict must not cost a module that verdict.
    const bool ended_late = !outcome.returned() && outcome.stage == Stage::printer;
    const bool may_differ_for_opt =
        job.form.keeps_types_apart && !outcome.met_limit() &&
        (outcome.attachment.empty() || repeats_type_identifier(outcome.attachment));
    if (ended_late || may_differ_for_opt)
      outcome = run_job(limits, VerifyJob{.form = source.form(), .wants_facts = true},
                        source.bytes(), source.transfer());
  }
}

} // namespace irscan
