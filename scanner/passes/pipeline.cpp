#include "scanner/passes/pipeline.h"

#include "rules/lit/readings.h"
#include "rules/verifier/rule_id.h"
#include "scanner/scan/verify.h"
#include "support/shell_word.h"
#include "support/text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

namespace irscan {
namespace {

/// `step` is such as "GVNPass on f (3 instructions)", "LICMPass on loop %l in function f",
/// "InlinerPass on (f) (1 node)" or "GlobalOptPass on [module]".
void blame_step(Diagnostic& diagnostic, llvm::StringRef step) {
  const auto [pass, unit] = step.split(" on ");
  diagnostic.pass = pass;
  if (!diagnostic.function.empty())
    return;
  if (unit.ends_with(" instruction)") || unit.ends_with(" instructions)"))
    diagnostic.function = unit.rsplit(" (").first;
  else if (unit.ends_with(") (1 node)"))
    diagnostic.function = unit.drop_front().rsplit(") (").first;
  else
    diagnostic.function = unit.split(" in function ").second;
}

ModuleForm with_flags_of(const ModuleSource& source) {
  ModuleForm form = source.form();
  form.reading.reader = Reader::opt;
  form.reading.back_end.clear();
  return form;
}

bool has_run(const JobOutcome& outcome) {
  if (!outcome.returned())
    return true;
  const Pipeline::Result result = outcome.reply<RunPassesJob>().result;
  return result != Pipeline::Result::not_valid && result != Pipeline::Result::bad_pipeline;
}

} // namespace

Pipeline::Pipeline(std::string text, const Limits& limits)
    : text_(std::move(text)), limits_(limits.with(with_passes(limits.chosen_llvm()))) {
  if (trim(text_).empty())
    throw Error("--passes takes a pipeline, such as 'default<O2>'");
  // A pipeline that crashes on an empty module has at least been parsed.
  const RunPassesJob trial{.pipeline = text_, .tries_every_target = true};
  const auto reply = run_job(limits_, trial).reply_or_empty<RunPassesJob>();
  const llvm::StringRef level = llvm::StringRef(text_).ltrim('-');
  if (reply.result == Result::bad_pipeline)
    throw Error(fmt::format(
        "--passes {}: {}, says {}{}", shell_word(text_), trim(reply.error),
        limits.chosen_llvm().title(),
        level.size() == 2 && level[0] == 'O' ? "; write 'default<" + level.str() + ">'" : ""));
}

ModuleForm Pipeline::form_of(const ModuleSource& source) {
  if (!source.variant.empty())
    return with_flags_of(source);
  return {{.reader = Reader::opt, .opaque_pointers = source.reading.opaque_pointers},
          source.is_bitcode};
}

bool Pipeline::settle(const ModuleSource& source, ModuleForm& form, JobOutcome& outcome) const {
  if (const ModuleForm flagged = with_flags_of(source);
      !has_run(outcome) && flagged.reading != form.reading) {
    form = flagged;
    outcome = run_job(limits_, job(form), source.bytes(), source.transfer());
  }
  return has_run(outcome);
}

std::optional<ModuleResult> Pipeline::failure_in(const JobOutcome& outcome) {
  ModuleResult failure;
  std::string step = outcome.step;
  if (outcome.returned()) {
    auto reply = outcome.reply<RunPassesJob>();
    step = std::move(reply.step);
    if (reply.result == Result::error)
      failure =
          describe_end({JobOutcome::End::fatal, std::string(trim(reply.error)), Stage::passes});
    else if (reply.result == Result::broken)
      failure.verdict = Verdict::invalid;
    else
      return std::nullopt;
    for (Complaint& complaint : reply.complaints)
      failure.diagnostics.push_back({.rule = rule_id(Stage::verifier, complaint.message),
                                     .function = std::move(complaint.function),
                                     .message = std::move(complaint.message),
                                     .detail = std::move(complaint.detail)});
  } else {
    failure = describe_end(outcome);
  }
  for (Diagnostic& diagnostic : failure.diagnostics)
    blame_step(diagnostic, step);
  return failure;
}

bool Pipeline::blame(ModuleResult& failure, const ModuleSource& source,
                     const ModuleForm& form) const {
  Limits limits = limits_;
  // In a small module no pass takes seconds unless it hangs, so the whole wait is not repeated.
  constexpr size_t small_module = 256 << 10;
  if (failure.verdict == Verdict::timeout && source.bytes().size() < small_module)
    limits.timeout_seconds =
        std::max(limits.timeout_seconds / 20, std::min(limits.timeout_seconds, 1.0));
  const auto watch = [&](Watch how) {
    return failure_in(run_job(limits, job(form, how), source.bytes(), source.transfer()));
  };
  const auto is_alike = [&](const std::optional<ModuleResult>& watched) {
    return watched && watched->diagnostics.front().rule == failure.diagnostics.front().rule;
  };
  // Verifying after each pass can take far longer than the passes, and would then get the blame.
  std::optional<ModuleResult> watched =
      failure.verdict == Verdict::timeout ? std::nullopt : watch(Watch::verify_each);
  if (watched && watched->verdict == Verdict::invalid) {
    const bool differs = !is_alike(watched);
    failure = std::move(*watched);
    return differs;
  }
  if (!is_alike(watched) && failure.verdict != Verdict::invalid)
    watched = watch(Watch::steps);
  if (is_alike(watched)) {
    failure.diagnostics.front().pass = watched->diagnostics.front().pass;
    failure.diagnostics.front().function = watched->diagnostics.front().function;
  }
  return false;
}

std::string Pipeline::opt_arguments(const Reading& reading, bool verifies_each) const {
  return fmt::format("-passes={}{}{} -disable-output", shell_word(text_), flags_of(reading),
                     verifies_each ? " -verify-each" : "");
}

} // namespace irscan
