#include "scanner/reduce/failure.h"

#include "rules/lit/readings.h"
#include "scanner/scan/diagnostics.h"
#include "scanner/scan/verify.h"
#include "support/text.h"

#include <fmt/format.h>

namespace irscan::reduce {
namespace {

/// lit takes `%s` and the like for its own.
std::string for_lit(std::string_view text) {
  std::string escaped;
  for (const char c : text)
    escaped.append(c == '%' ? 2 : 1, c);
  return escaped;
}

std::string reading_command(const Reading& reading) {
  const std::string flags = for_lit(flags_of(reading));
  switch (reading.reader) {
  case Reader::llvm_as:
    return fmt::format("llvm-as{} -disable-output %s", flags);
  case Reader::opt:
    return fmt::format("opt{} -disable-output %s", flags);
  default:
    return fmt::format("llc{} -filetype=null %s", flags);
  }
}

/// Past a character that is not printable, FileCheck would not see what LLVM prints.
std::string check_line(std::string_view message) {
  message = message.substr(0, std::ranges::find_if(message, [](char c) {
                                return c < ' ' || c > '~';
                              }) - message.begin());
  const bool has_pattern = contains_text(message, "[[") || contains_text(message, "{{");
  return fmt::format("; CHECK{}: {}\n", has_pattern ? "{LITERAL}" : "", trim(message));
}

} // namespace

Failure failure_of(std::string_view text, const Trial& trial, bool wants_places) {
  const ModuleForm form{trial.reading};
  const Transfer transfer = Transfer::without_comments;
  if (trial.pipeline != nullptr) {
    const JobOutcome outcome =
        run_job(trial.limits, trial.pipeline->job(form, trial.watch), text, transfer);
    std::optional<ModuleResult> result = Pipeline::failure_in(outcome);
    if (!result || (!outcome.returned() && outcome.stage != Stage::passes))
      return {};
    return {result->verdict, std::move(result->diagnostics)};
  }
  const JobOutcome outcome = run_job(trial.limits, VerifyJob{form, wants_places}, text, transfer);
  if (!outcome.returned()) {
    ModuleResult result = describe_end(outcome);
    return {result.verdict, std::move(result.diagnostics)};
  }
  auto reply = outcome.reply<VerifyJob>();
  return {reply.verdict,
          describe_all(std::move(reply.complaints), {.reading = trial.reading}, trial.limits),
          reply.verdict == Verdict::invalid && reply.transcript.after_reading.empty()};
}

bool is_same_error(const Diagnostic& one, const Diagnostic& other) {
  // A timeout's message names the limit, which is shorter while reducing.
  const bool has_stable_words =
      (one.rule.starts_with("parser/") || one.rule.starts_with("verifier/")) &&
      one.rule != "verifier/timeout";
  return one.rule == other.rule && one.pass == other.pass &&
         (!has_stable_words || one.message == other.message);
}

std::string test_header(const Failure& failure, const Diagnostic& error, const Trial& trial) {
  // LLVM itself is at fault in these, so the test fails until LLVM is mended.
  const std::string_view words = rest_of_line(error.message, 0);
  if (trial.pipeline != nullptr)
    return fmt::format("; RUN: opt {} %s\n; {}{}\n\n",
                       for_lit(trial.pipeline->opt_arguments(
                           trial.reading, trial.watch == Pipeline::Watch::verify_each)),
                       error.pass.empty() ? "" : error.pass + ": ", words);
  const std::string command = reading_command(trial.reading);
  if (failure.verdict > Verdict::parse_error)
    return fmt::format("; RUN: {}\n; {}\n\n", command, words);
  return fmt::format("; RUN: {}{} 2>&1 | FileCheck %s\n{}\n",
                     failure.aborts                                  ? "not --crash "
                     : failure.verdict == Verdict::broken_debug_info ? ""
                                                                     : "not ",
                     command, check_line(words));
}

} // namespace irscan::reduce
