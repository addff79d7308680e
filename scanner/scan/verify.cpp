#include "scanner/scan/verify.h"

#include "rules/lit/tool_run.h"
#include "rules/verifier/rule_id.h"
#include "scanner/scan/diagnostics.h"
#include "scanner/scan/version_clues.h"
#include "support/terminal.h"

#include <fmt/format.h>

#include <algorithm>

namespace irscan {
namespace {

JobOutcome read_again(const ModuleSource& source, VerifyJob job, const Limits& limits) {
  job.form = source.form();
  return run_job(limits, job, source.bytes(), source.transfer());
}

Verified take_reply(const ModuleSource& source, const JobOutcome& outcome, const Limits& limits) {
  auto reply = outcome.reply<VerifyJob>();
  // Few modules need places, and a job of their own cannot cost a module its verdict.
  if (std::ranges::count(reply.complaints, Complaint::Kind::verifier, &Complaint::kind) > 0) {
    const JobOutcome located = read_again(source, {.wants_places = true}, limits);
    if (located.returned())
      reply.complaints = located.reply<VerifyJob>().complaints;
  }
  Verified verified{{.verdict = reply.verdict, .triple = std::move(reply.triple)},
                    std::move(reply.facts),
                    std::move(reply.table)};
  if (reply.verdict != Verdict::valid)
    verified.result.raw_messages = raw_messages_of(reply, source.bytes());
  verified.result.diagnostics = describe_all(std::move(reply.complaints), source, limits);
  return verified;
}

void add_version_clue(ModuleResult& result, const ModuleSource& source, const Llvm& llvm) {
  const auto error = std::ranges::find(result.diagnostics, Severity::error, &Diagnostic::severity);
  if (error != result.diagnostics.end())
    error->clue = clue_in_text(source.bytes(), *error, llvm.major_version());
}

ModuleResult failure(Verdict verdict, std::string rule, std::string message) {
  return {.verdict = verdict,
          .diagnostics = {{.rule = std::move(rule), .message = std::move(message)}}};
}

} // namespace

ModuleResult describe_end(const JobOutcome& outcome) {
  const bool in_passes = outcome.stage == Stage::passes;
  if (outcome.end == JobOutcome::End::timeout)
    return failure(Verdict::timeout, in_passes ? "passes/timeout" : "verifier/timeout",
                   outcome.text);
  if (outcome.end == JobOutcome::End::out_of_memory)
    return failure(Verdict::too_large, in_passes ? "passes/out-of-memory" : "parser/out-of-memory",
                   outcome.text);
  ModuleResult result = failure(Verdict::fatal, rule_id(outcome.stage, outcome.text), outcome.text);
  result.diagnostics.front().detail = outcome.detail;
  return result;
}

Verified finish_verify_job(const ModuleSource& source, std::string_view file_bytes,
                           const JobOutcome& outcome, const Limits& limits) {
  // A triple that llc's target refuses is no fault of the module, which then keeps its layout.
  if (outcome.end == JobOutcome::End::fatal && source.reading.reader == Reader::llc &&
      limits.chosen_llvm().finding_a_layout_may_abort()) {
    ModuleSource as_written = source;
    as_written.reading.reader = Reader::llvm_as;
    const JobOutcome again = read_again(as_written, {.wants_facts = true}, limits);
    return finish_verify_job(as_written, file_bytes, again, limits);
  }
  Verified verified =
      outcome.returned() ? take_reply(source, outcome, limits) : Verified{describe_end(outcome)};
  verified.result.part = source.part;
  verified.result.variant = source.variant;
  if (!verified.result.diagnostics.empty())
    place_in_file(verified.result, source, file_bytes, limits);
  if (!source.is_bitcode && verified.result.verdict != Verdict::valid)
    add_version_clue(verified.result, source, limits.chosen_llvm());
  return verified;
}

ModuleResult verify_alone(const ModuleSource& source, std::string_view file_bytes,
                          const Limits& limits) {
  return finish_verify_job(source, file_bytes, read_again(source, {}, limits), limits).result;
}

ModuleResult too_large_result(uint64_t size, const Limits& limits) {
  return failure(Verdict::too_large, "parser/file-too-large",
                 fmt::format("the file has {}, and the limit (--max-size) is {}",
                             counted(size, "byte"), with_commas(limits.max_size)));
}

} // namespace irscan
