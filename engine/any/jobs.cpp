#include "engine/any/jobs.h"

#include "engine/any/broken_module.h"
#include "engine/any/module.h"
#include "engine/engine.h"
#include "index/match/facts.h"

#include <llvm/Demangle/Demangle.h>

#include <mutex>

namespace irscan::any {

void start() {
  static std::once_flag once;
  std::call_once(once, api.InstallFatalErrorHandler, on_fatal_error);
  module_loader = load_through_c;
  offer_job<VerifyJob, verify>();
  offer_job<PrintJob, print>();
  if (api.missing_for_patterns.empty()) {
    offer_job<MatchJob, match>();
    offer_job<DerivePatternJob, derive_pattern>();
    offer_job<SpellTypeJob, spell_type>();
  }
  offer_job<ListIntrinsicsJob, list_intrinsics>();
  offer_job<DeclareIntrinsicJob, declare_intrinsic>();
  offer_job<FindUpgradesJob, find_upgrades>();
  offer_job<ProbeIntrinsicJob, probe_intrinsic>();
  offer_job<TimeVerifierJob, time_verifier>();
  if (api.has_passes)
    offer_job<RunPassesJob, run_passes>();
  offer_job<DemangleJob, demangle>();
}

/// The reader names it in only some of its errors, and the verifier in none.
static void add_producer(Complaint& complaint, std::string_view bitcode) {
  if (complaint.producer.empty())
    complaint.producer = api.producer_of(bitcode);
}

VerifyJob::Reply verify(const VerifyJob& job, std::string_view input) {
  const auto module =
      load_module(input, job.form, Checks::verify, job.wants_places ? Places::find : Places::skip);
  VerifyJob::Reply reply{module->verdict, std::move(module->written_triple),
                         std::move(module->complaints)};
  reply.transcript = std::move(module->transcript);
  if (job.form.is_bitcode && reply.verdict != Verdict::valid && !reply.complaints.empty())
    add_producer(reply.complaints.front(), input);
  const bool is_flawless =
      reply.verdict == Verdict::valid && reply.complaints.empty() && !module->has_new_layout;
  // Where flags are known only from the printed text, a table would cost more than the verdict.
  if (job.wants_table && is_flawless && api.missing_for_patterns.empty() && api.reads_flags) {
    enter_stage(Stage::printer);
    reply.table = table_of(module->get());
    reply.facts = facts_for_table(reply.table);
  } else if (job.wants_facts && module->verdict != Verdict::parse_error) {
    reply.facts = module->get() != nullptr && api.missing_for_patterns.empty()
                      ? facts_of(module->get())
                      : std::vector{unread_fact};
  }
  if (job.wants_disassembly && is_flawless) {
    enter_stage(Stage::printer);
    module->print(job.name);
  }
  return reply;
}

PrintJob::Reply print(const PrintJob& job, std::string_view input) {
  const ModuleForm form{.is_bitcode = job.is_bitcode};
  const auto module =
      load_module(input, form, job.keeps_debug_info ? Checks::none : Checks::debug_info);
  if (module->get() == nullptr && job.is_bitcode)
    add_producer(module->complaints.front(), input);
  if (module->get() == nullptr)
    return {.error = module->complaints.front()};
  module->print(job.name);
  return {};
}

std::string demangle(const DemangleJob& job, std::string_view name) {
  const std::string plain = llvm::demangle(name);
  if (plain == name)
    return {};
  return plain.size() > job.max_size ? plain.substr(0, job.max_size) + "…" : plain;
}

} // namespace irscan::any
