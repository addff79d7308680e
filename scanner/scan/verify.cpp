#include "scanner/scan/verify.h"

#include "rules/verifier/rule_id.h"
#include "scanner/match/facts.h"
#include "scanner/modules/llvm_versions.h"
#include "scanner/modules/load.h"
#include "scanner/scan/file_places.h"
#include "support/terminal.h"

#include <fmt/format.h>
#include <llvm/IR/Module.h>

namespace irscan {
namespace {

using Checks = LoadedModule::Checks;
using Places = LoadedModule::Places;

struct Request {
  Reading reading;
  bool is_bitcode = false;
  Places places = Places::skip;
  bool want_facts = false;

  IRSCAN_FIELDS(reading, is_bitcode, places, want_facts)
};

struct Reply {
  Verified verified;
  bool verifier_complained = false;

  IRSCAN_FIELDS(verified, verifier_complained)
};

Reply verify_job(const Request& request, std::string_view input) {
  LoadedModule loaded(input, request.is_bitcode, request.reading, Checks::verify, request.places);
  Reply reply{.verifier_complained = loaded.verifier_complained};
  reply.verified.result.verdict = loaded.verdict;
  reply.verified.result.diagnostics = std::move(loaded.diagnostics);
  if (const llvm::Module* module = loaded.module()) {
    reply.verified.result.triple = std::move(loaded.written_triple);
    if (request.want_facts)
      reply.verified.facts = facts_of(*module);
  }
  return reply;
}

size_t add_job(JobBatch& batch, const ModuleSource& source, Request request) {
  request.reading = source.reading;
  request.is_bitcode = source.is_bitcode;
  return batch.add<verify_job>(request, source.bytes(),
                               source.is_bitcode ? Transfer::verbatim : Transfer::without_comments);
}

JobOutcome read_again(const ModuleSource& source, Request request, const Limits& limits) {
  JobBatch batch(limits);
  add_job(batch, source, std::move(request));
  return std::move(batch.run().front());
}

Verified take_reply(const ModuleSource& source, const JobOutcome& outcome, const Limits& limits) {
  auto reply = outcome.reply<Reply>();
  // Few modules need places, and a job of their own cannot cost a module its verdict.
  if (reply.verifier_complained) {
    const JobOutcome located = read_again(source, {.places = Places::find}, limits);
    if (located.returned())
      reply.verified.result.diagnostics = located.reply<Reply>().verified.result.diagnostics;
  }
  return std::move(reply.verified);
}

ModuleResult failure(Verdict verdict, std::string rule, std::string message) {
  return {.verdict = verdict,
          .diagnostics = {{.rule = std::move(rule), .message = std::move(message)}}};
}

ModuleResult describe_end(const JobOutcome& outcome) {
  if (outcome.end == JobOutcome::End::timeout)
    return failure(Verdict::timeout, "verifier/timeout", outcome.text);
  if (outcome.end == JobOutcome::End::out_of_memory)
    return failure(Verdict::too_large, "parser/out-of-memory", outcome.text);
  return failure(Verdict::fatal, rule_id(outcome.stage, outcome.text), outcome.text);
}

} // namespace

size_t add_verify_job(JobBatch& batch, const ModuleSource& source, bool want_facts) {
  return add_job(batch, source, {.want_facts = want_facts});
}

Verified finish_verify_job(const ModuleSource& source, std::string_view file_bytes,
                           const JobOutcome& outcome, const Limits& limits) {
  // A triple that llc's target refuses is no fault of the module, which then keeps its layout.
  if (outcome.end == JobOutcome::End::fatal && source.reading.reader == Reader::llc &&
      finding_a_layout_may_abort()) {
    ModuleSource as_written = source;
    as_written.reading.reader = Reader::llvm_as;
    const JobOutcome again = read_again(as_written, {.want_facts = true}, limits);
    return finish_verify_job(as_written, file_bytes, again, limits);
  }
  Verified verified =
      outcome.returned() ? take_reply(source, outcome, limits) : Verified{describe_end(outcome)};
  verified.result.part = source.part;
  verified.result.variant = source.variant;
  if (!source.is_bitcode && !verified.result.diagnostics.empty())
    place_in_file(verified.result, source, file_bytes);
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
