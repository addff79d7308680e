#include "engine/engine.h"

#include "engine/any/captured_errors.h"
#include "engine/any/jobs.h"
#include "engine/host/memory_watch.h"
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

} // namespace

std::string_view llvm_version() { return LLVM_VERSION_STRING; }

unsigned llvm_major_version() { return LLVM_VERSION_MAJOR; }

// The built-in LLVM is a part of this program, so the linker's hash of the program covers it.
std::string_view llvm_identity() {
  static const std::string identity =
      std::string(build_id()) + (prefers_tuned_engine() ? "tuned" : "any");
  return identity;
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

bool start_engine([[maybe_unused]] bool tuned, [[maybe_unused]] bool in_worker) {
  any::start();
#if IRSCAN_TUNED
  if (tuned) {
    if (!tuned::start(in_worker))
      return false;
    guard = tuned::memory_guard;
    return true;
  }
#endif
  any::prepare_to_capture_errors();
  return true;
}

const MemoryGuard& memory_guard() { return guard; }

Hello hello_of_engine() {
  Hello hello{std::string(llvm_version()), std::string(llvm_identity())};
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
