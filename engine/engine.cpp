#include "engine/engine.h"

#include "engine/any/jobs.h"
#include "engine/host/memory_watch.h"
#include "support/terminal.h"
#include "support/version.h"

#if IRSCAN_TUNED
#include "engine/tuned/tuned.h"
#endif

#include <llvm/Config/llvm-config.h>

#include <cstdlib>
#include <mutex>

namespace irscan {
namespace {

constinit std::array<EncodedJob, size_t(JobNumber::last_spare) + 1> offered_jobs{};
constinit bool runs_tuned = false;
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
  const char* wanted = std::getenv("IRSCAN_ENGINE");
  return IRSCAN_TUNED && (wanted == nullptr || std::string_view(wanted) != "any");
}

void report_failed_self_test() {
  static std::once_flag once;
  std::call_once(once, notice,
                 "the tuned engine failed its self-test with this LLVM, so LLVM's C interface is "
                 "used instead; build irscan with -DIRSCAN_TUNED=OFF to silence this");
}

bool start_engine([[maybe_unused]] bool tuned, [[maybe_unused]] bool in_worker) {
  any::start();
#if IRSCAN_TUNED
  if (tuned) {
    if (!tuned::start(in_worker))
      return false;
    guard = tuned::memory_guard;
    runs_tuned = true;
  }
#endif
  return true;
}

const MemoryGuard& memory_guard() { return guard; }

Hello hello_of_engine() {
  Hello hello{std::string(llvm_version()), std::string(llvm_identity()), runs_tuned};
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
