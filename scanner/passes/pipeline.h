// Runs an `opt` pipeline on one module, and finds the pass that is to blame if it fails.
#pragma once

#include "engine/jobs.h"
#include "rules/module.h"

#include <optional>
#include <string>
#include <string_view>

namespace irscan {

/// Of the warning that holds what passes printed.
constexpr std::string_view pass_output_rule = "passes/output";

class Pipeline {
public:
  using Result = RunPassesJob::Reply::Result;
  using Watch = RunPassesJob::Watch;

  /// For the LLVM of `limits`. Throws Error if that has no passes, or cannot parse `text` with any
  /// of its targets.
  Pipeline(std::string text, const Limits& limits);

  const std::string& text() const { return text_; }
  /// They name the LLVM that has the passes.
  const Limits& limits() const { return limits_; }

  /// As a plain `opt FILE` reads the module, unless its RUN lines' flags decide its verdict.
  static ModuleForm form_of(const ModuleSource& source);

  RunPassesJob job(const ModuleForm& form, Watch watch = Watch::none) const {
    return {form, text_, watch};
  }

  /// `outcome` is that of `job(form)`. If the pipeline could not start, this tries the flags of the
  /// module's RUN lines, and changes both. Returns whether it has run in the end.
  bool settle(const ModuleSource& source, ModuleForm& form, JobOutcome& outcome) const;

  /// The failure that a job's outcome shows, with no status and no line.
  static std::optional<ModuleResult> failure_in(const JobOutcome& outcome);

  /// Runs the pipeline again, to name the first pass at fault. If that one only breaks the module
  /// for a later one to crash on, the failure becomes the earlier one, and true is returned.
  bool blame(ModuleResult& failure, const ModuleSource& source, const ModuleForm& form) const;

  /// Such as "-passes=gvn -disable-output".
  std::string opt_arguments(const Reading& reading, bool verifies_each) const;

private:
  std::string text_;
  Limits limits_;
};

} // namespace irscan
