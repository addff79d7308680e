// Runs a pipeline through LLVMRunPasses, which takes the pipelines of `opt` and builds them alike.
#include "engine/any/jobs.h"

#include "engine/any/broken_module.h"
#include "engine/any/complaints.h"
#include "engine/any/module.h"
#include "engine/any/pass_output.h"
#include "engine/any/targets.h"
#include "engine/engine.h"

#include <llvm/ADT/StringSet.h>

#include <map>

namespace irscan::any {
namespace {

using PassesResult = RunPassesJob::Reply::Result;

/// A machine sets up each processor once, which takes longer than most passes do. So machines are
/// kept from one job to the next.
std::map<std::string, Machine>& idle_machines() {
  static auto* machines = new std::map<std::string, Machine>;
  return *machines;
}

/// A machine reads flags such as "target-abi" only from the first module that it meets, so it can
/// serve only modules with the same flags.
std::string flags_of(LLVMModuleRef module) {
  constexpr const char* list = "llvm.module.flags";
  std::vector<LLVMValueRef> flags(api.GetNamedMetadataNumOperands(module, list));
  api.GetNamedMetadataOperands(module, list, flags.data());
  std::string text;
  for (LLVMValueRef flag : flags) {
    const std::string printed = take_text(api.PrintValueToString(flag));
    text += printed.substr(std::min(printed.find('{'), printed.size())); // past its address
  }
  return text;
}

/// As the module's text has it, be that a number.
std::string printed_name(LLVMModuleRef module, LLVMValueRef function) {
  std::string name(name_of(function));
  size_t unnamed = 0;
  for_each_global(module, [&](LLVMValueRef global) {
    if (global == function && name.empty())
      name = std::to_string(unnamed);
    unnamed += name_of(global).empty();
  });
  return name;
}

/// The first with each message.
std::vector<Complaint> complaints_in(std::string_view printed) {
  std::vector<Complaint> complaints = split_complaints(printed);
  llvm::StringSet<> seen = {unlisted_unit};
  std::erase_if(complaints,
                [&](const Complaint& complaint) { return !seen.insert(complaint.message).second; });
  return complaints;
}

std::vector<Complaint> verify_result(LLVMModuleRef module) {
  char* text = nullptr;
  api.VerifyModule(module, LLVMReturnStatusAction, &text);
  std::vector<Complaint> of_module = complaints_in(take_text(text));
  if (of_module.empty())
    return {};
  CapturedErrors errors;
  for (LLVMValueRef function : definitions_of(module))
    if (api.VerifyFunction(function, LLVMPrintMessageAction) != 0) {
      std::vector<Complaint> of_function = complaints_in(errors.take());
      for (Complaint& complaint : of_function)
        complaint.function = printed_name(module, function);
      if (!of_function.empty())
        return of_function;
    }
  return of_module;
}

class PipelineRunner {
public:
  PipelineRunner(const RunPassesJob& job, LLVMModuleRef module)
      : job_(job), module_(module), output_(job.watch != RunPassesJob::Watch::none) {
    api.ContextSetDiagnosticHandler(api.GetModuleContext(module), on_diagnostic, this);
  }
  PipelineRunner(const PipelineRunner&) = delete;
  PipelineRunner& operator=(const PipelineRunner&) = delete;
  ~PipelineRunner() {
    api.ContextSetDiagnosticHandler(api.GetModuleContext(module_), nullptr, nullptr);
  }

  RunPassesJob::Reply run(const std::string& triple) {
    const std::string key = triple + flags_of(module_);
    auto kept = idle_machines().extract(key);
    Machine machine = kept ? std::move(kept.mapped()) : make_machine(triple);
    const std::unique_ptr<LLVMOpaquePassBuilderOptions, void (*)(LLVMPassBuilderOptionsRef)>
        options(api.CreatePassBuilderOptions(), api.DisposePassBuilderOptions);
    api.PassBuilderOptionsSetDebugLogging(options.get(), job_.watch != RunPassesJob::Watch::none);
    api.PassBuilderOptionsSetVerifyEach(options.get(),
                                        job_.watch == RunPassesJob::Watch::verify_each);
    const std::string pipeline(job_.pipeline);
    LLVMErrorRef error = nullptr;
    was_cut_short = !runs_to_its_end(
        [&] { error = api.RunPasses(module_, pipeline.c_str(), machine.get(), options.get()); });
    if (error != nullptr) {
      const std::unique_ptr<char, void (*)(char*)> message(api.GetErrorMessage(error),
                                                           api.DisposeErrorMessage);
      reply_ = {PassesResult::bad_pipeline, message.get()};
    }
    const PassOutput::Summary& printed = output_.summary();
    reply_.printed = printed.start;
    reply_.printed_lines = printed.lines;
    if (reply_.result == PassesResult::passed)
      reply_.step = printed.step;
    // It warns of an unknown processor only once, and the next module needs that warning too.
    if (printed.lines == 0 && !was_cut_short && machine)
      idle_machines().emplace(key, std::move(machine));
    return std::exchange(reply_, {});
  }

  bool was_cut_short = false; ///< by a verifier among the passes

private:
  static void on_diagnostic(LLVMDiagnosticInfoRef diagnostic, void* argument) {
    auto& self = *static_cast<PipelineRunner*>(argument);
    const LLVMDiagnosticSeverity severity = api.GetDiagInfoSeverity(diagnostic);
    if (severity == LLVMDSWarning)
      self.output_.add(take_text(api.GetDiagInfoDescription(diagnostic)));
    else if (severity == LLVMDSError && self.reply_.result == PassesResult::passed)
      self.reply_ = {.result = PassesResult::error,
                     .error = take_text(api.GetDiagInfoDescription(diagnostic)),
                     .step = self.output_.summary().step};
  }

  const RunPassesJob& job_;
  LLVMModuleRef module_;
  PassOutput output_;
  RunPassesJob::Reply reply_;
};

} // namespace

RunPassesJob::Reply run_passes(const RunPassesJob& job, std::string_view input) {
  const std::scoped_lock lock(one_at_a_time);
  std::unique_ptr<Module> module = load_module(input, job.form, Checks::verify);
  if (module->verdict != Verdict::valid && module->verdict != Verdict::broken_debug_info)
    return {PassesResult::not_valid};
  enter_stage(Stage::passes);
  RunPassesJob::Reply reply;
  bool was_cut_short = false;
  {
    PipelineRunner runner(job, module->get());
    reply = runner.run(api.GetTarget(module->get()));
    if (job.tries_every_target)
      for (const std::string& triple : triples_of_all_targets())
        if (reply.result == PassesResult::bad_pipeline)
          reply = runner.run(triple);
    was_cut_short = runner.was_cut_short;
  }
  if (reply.result == PassesResult::passed) {
    reply.complaints = verify_result(module->get());
    reply.result = reply.complaints.empty() ? PassesResult::passed : PassesResult::broken;
  }
  if (was_cut_short) {
    std::ignore = module.release();
    // The rest of the pipeline has not run, so this must not pass for a good result.
    if (reply.result == PassesResult::passed)
      reply = {.result = PassesResult::error,
               .error = "a verifier among the passes found the module broken",
               .step = reply.step};
  }
  return reply;
}

} // namespace irscan::any
