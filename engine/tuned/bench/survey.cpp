// Times the verifier on a user's module, as a whole and by function.
#include "engine/any/timing.h"
#include "engine/tuned/bench/constructs.h"
#include "engine/tuned/bench/jobs.h"
#include "engine/tuned/bench/sampler.h"
#include "engine/tuned/load.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Pass.h>

#include <cmath>
#include <map>

namespace irscan::tuned {
namespace {

using any::nanoseconds_of;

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

/// Each function's part in verifying the whole of a valid module, in the module's order. What
/// functions share is checked once, and counts for the first that uses it.
std::vector<double> nanoseconds_by_function(llvm::Module& module) {
  // Only the legacy pass keeps one verifier across functions. It is a static because the first one
  // enters itself in LLVM's registry, which must outlive the job.
  [[maybe_unused]] static const llvm::FunctionPass* const first = llvm::createVerifierPass(false);
  const std::unique_ptr<llvm::FunctionPass> pass(llvm::createVerifierPass(false));
  pass->doInitialization(module);
  std::vector<double> times;
  for (llvm::Function& function : module)
    times.push_back(nanoseconds_of([&] { pass->runOnFunction(function); }));
  return times;
}

} // namespace

SurveyJob::Reply survey(const SurveyJob& job, std::string_view input) {
  ModuleSurvey found;
  const double start = any::thread_nanoseconds();
  const LoadedModule loaded(input, job.form, any::Checks::none);
  found.parse_nanoseconds = any::thread_nanoseconds() - start;
  llvm::Module* module = loaded.module();
  if (!module)
    return std::nullopt;
  // Readers drop it unseen, so it has no part in the verifier's time.
  any::drop_outdated_debug_info(loaded.get());

  bool is_broken = false;
  const auto verify = [&] { is_broken = llvm::verifyModule(*module); };
  found.verify_nanoseconds = nanoseconds_of(verify);
  if (is_broken)
    return std::nullopt;
  // In a pass of its own, since taking samples takes time.
  if (job.wants_samples)
    found.samples = sample_stacks(verify, found.verify_nanoseconds);
  found.uses = uses_in(*module);
  return found;
}

TimeFunctionsJob::Reply time_functions(const TimeFunctionsJob& job, std::string_view input) {
  const LoadedModule loaded(input, job.form, any::Checks::none);
  llvm::Module* module = loaded.module();
  if (!module)
    return {};
  any::drop_outdated_debug_info(loaded.get());
  bool is_broken = false;
  TimeFunctionsJob::Reply times{{"", HUGE_VAL}};
  for (const llvm::Function& function : *module)
    times.emplace_back("@" + function.getName().str(), HUGE_VAL);
  for (int pass = 0; pass < 2; ++pass) {
    const double whole = nanoseconds_of([&] { is_broken = llvm::verifyModule(*module); });
    if (is_broken) // the file has changed
      return {};
    std::vector<double> now = nanoseconds_by_function(*module);
    now.insert(now.begin(), whole);
    for (const auto [best, time] : llvm::zip(times, now))
      best.second = std::min(best.second, time);
  }
  return times;
}

} // namespace irscan::tuned
