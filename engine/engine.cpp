#include "engine/engine.h"

#include "engine/any/captured_errors.h"
#include "engine/any/jobs.h"
#include "engine/any/library.h"
#include "engine/file_check.h"
#include "engine/host/memory_watch.h"
#include "engine/match_table.h"
#include "support/terminal.h"
#include "support/version.h"

#if IRSCAN_TUNED
#include "engine/tuned/tuned.h"
#endif

#include <llvm/Config/llvm-config.h>

#include <atomic>
#include <cstdlib>

namespace irscan {
namespace {

constinit std::array<EncodedJob, size_t(JobNumber::last_spare) + 1> offered_jobs{};
constinit std::atomic<bool> self_test_failed = false;
constinit MemoryGuard guard{watch_memory, check_watched_memory, [] {}};

any::LoadedLibrary& loaded_llvm() {
  static any::LoadedLibrary loaded{LLVM_VERSION_STRING};
  return loaded;
}

} // namespace

// It is a part of this program, so the linker's hash of the program covers it.
const Llvm& builtin_llvm() {
  static const auto* llvm =
      new Llvm{{std::string(builtin_name), LLVM_VERSION_STRING,
                std::string(build_id()) + (prefers_tuned_engine() ? "tuned" : "any")}};
  return *llvm;
}

void load_llvm(std::span<const std::string> libraries) {
  if (!libraries.empty())
    loaded_llvm() = any::load_library(libraries);
}

bool prefers_tuned_engine() {
  const char* setting = std::getenv("IRSCAN_ENGINE");
  const std::string wanted = setting != nullptr && *setting != '\0' ? setting : "tuned";
  if (wanted != "tuned" && wanted != "any")
    throw Error("IRSCAN_ENGINE must be 'tuned' or 'any', not '" + wanted + "'");
  return IRSCAN_TUNED && wanted == "tuned";
}

bool runs_chosen_engine() { return !self_test_failed; }

void report_failed_self_test() {
  if (!self_test_failed.exchange(true))
    notice("the tuned engine failed its self-test, so LLVM's C interface is used instead and the "
           "index keeps no verdicts; if this recurs, build irscan with -DIRSCAN_TUNED=OFF");
}

bool start_engine([[maybe_unused]] bool tuned, bool in_worker) {
  offer_job<FileCheckJob, run_file_check>();
  offer_job<MatchTableJob, match_table>();
  any::start();
#if IRSCAN_TUNED
  if (tuned) {
    if (!tuned::start(in_worker))
      return false;
    guard = tuned::memory_guard;
    return true;
  }
#endif
  any::prepare_to_capture_errors(in_worker);
  return true;
}

const MemoryGuard& memory_guard() { return guard; }

Hello hello_of_engine() {
  Hello hello{loaded_llvm().version, std::string(build_id()), loaded_llvm().files};
  hello.missing_functions = any::api.missing_for_patterns;
  for (size_t number = 0; number < offered_jobs.size(); ++number)
    hello.jobs |= uint32_t{offered_jobs[number] != nullptr} << number;
  return hello;
}

void offer_encoded_job(JobNumber job, EncodedJob function) {
  offered_jobs.at(size_t(job)) = function;
}

std::string run_numbered_job(JobNumber job, std::string_view request, std::string_view input) {
  enter_stage(Stage::parser);
  const EncodedJob function = offered_jobs.at(size_t(job));
  if (function == nullptr)
    throw Error("this needs the tuned engine, which irscan runs without");
  return function(request, input);
}

} // namespace irscan
