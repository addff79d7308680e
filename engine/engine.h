// What a worker needs of an engine: starting it, and running a job by its number.
//
// There are two engines. engine/any/ does every job through LLVM's C interface. engine/tuned/
// replaces its way of loading a module and its memory, and adds the jobs that need LLVM's C++
// interface.
#pragma once

#include "engine/jobs.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace irscan {

/// False if this build has no tuned engine, or IRSCAN_ENGINE=any asks for the other.
bool prefers_tuned_engine();

/// Said once when the tuned engine fails its self-test.
void report_failed_self_test();

/// Makes these libraries the LLVM of this process; none stand for the built-in one. Call it once,
/// before the engine is started. Throws Error if they cannot be loaded.
void load_llvm(std::span<const std::string> libraries);

/// Call it before the first job. False if the tuned engine fails its self-test; the other one can
/// then be started.
bool start_engine(bool tuned, bool in_worker);

Hello hello_of_engine();

/// Returns the encoded reply. A NUL must follow `input`.
std::string run_numbered_job(JobNumber job, std::string_view request, std::string_view input);

using EncodedJob = std::string (*)(std::string_view request, std::string_view input);
void offer_encoded_job(JobNumber job, EncodedJob function);

/// Has `function` do the jobs of this kind.
///
/// In the tuned engine all that a job allocates is discarded when it returns. So it must not put
/// anything into a global, though it may initialise a function's static.
template <class Job, typename Job::Reply (*function)(const Job&, std::string_view input)>
void offer_job() {
  offer_encoded_job(Job::number, [](std::string_view request, std::string_view input) {
    return encode(function(decode<Job>(request), input));
  });
}

// ---- What a job may tell its host ----

/// For a job to call as it moves on, so that a crash is known to be the parser's or the verifier's.
void enter_stage(Stage stage);

/// Tells what the job is doing, for when it never returns. Any thread of a worker may call it.
void enter_step(std::string_view step);

/// Adds to the outcome's attachment. The bytes leave the worker at once, so that a disassembly of
/// 50 MB is neither held there nor copied into the reply and out again.
void attach(std::string_view bytes);

/// Ends the worker, or throws Error when the job runs in irscan's own process.
[[noreturn]] void end_job_fatally(const char* reason);

/// Has a fresh worker run the job again. Throws Error in irscan's own process.
[[noreturn]] void restart_job();

/// Ends the worker.
[[noreturn]] void end_job_for_want_of_memory();

// ---- A job's memory ----

/// Holds each job in a worker to its limit.
struct MemoryGuard {
  void (*begin_job)(uint64_t limit);
  void (*check_job)(); ///< when it has its reply, and has not yet sent it
  void (*end_job)();
};

/// That of the engine which has been started.
const MemoryGuard& memory_guard();

} // namespace irscan
