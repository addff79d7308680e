// Runs LLVM on users' files in a child process, so that no file can end irscan.
//
// A job is a plain function `Reply job(const Request&, std::string_view input)`, whose request and
// reply go through support/codec.h. It runs in the calling thread's own worker, where a NUL follows
// `input`. All that it allocates is discarded when it returns, so it must not put anything into a
// global (initialising a function's static is safe), and it need not free what it made.
#pragma once

#include "rules/verifier/rule_id.h"
#include "support/codec.h"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

struct Limits {
  double timeout_seconds = 60;
  uint64_t max_size = uint64_t{1} << 30;
  uint64_t max_memory = uint64_t{4} << 30;
  bool in_process = false; ///< run jobs on the calling thread, with no time or memory limit
};

struct JobOutcome {
  enum class End : uint8_t { returned, fatal, timeout, out_of_memory };

  End end = End::returned;
  std::string text; ///< the encoded reply if it returned, else a sentence on what happened
  Stage stage = Stage::parser; ///< the last that it entered, if its end was fatal

  bool returned() const { return end == End::returned; }
  template <class Reply>
  Reply reply() const {
    return decode<Reply>(text);
  }
};

/// How a job's input reaches it.
enum class Transfer : uint8_t {
  verbatim,
  without_comments, ///< IR text; every token keeps its line and column
};

class Worker;

/// Gathers jobs and runs them in one round trip. Use one batch at a time on a thread, and start no
/// oneTBB work between `add` and `run`, or the thread may take up a task that does the same.
class JobBatch {
public:
  explicit JobBatch(const Limits& limits);
  JobBatch(const JobBatch&) = delete;
  JobBatch& operator=(const JobBatch&) = delete;
  ~JobBatch();

  /// Copies `input` at once. Returns the place of the job's outcome in what `run` returns.
  template <auto job, class Request>
  size_t add(const Request& request, std::string_view input, Transfer transfer) {
    auto erased = [](std::string_view encoded, std::string_view bytes) {
      return encode(job(decode<Request>(encoded), bytes));
    };
    return add_erased(erased, encode(request), input, transfer);
  }

  /// Runs the jobs added since the last call. Throws Error only if no worker can be started.
  std::vector<JobOutcome> run();

  using ErasedJob = std::string (*)(std::string_view request, std::string_view input);

private:
  size_t add_erased(ErasedJob job, std::string_view request, std::string_view input,
                    Transfer transfer);

  Limits limits_;
  Worker& worker_;
};

/// Runs a single job.
template <auto job, class Request>
JobOutcome run_fenced(const Limits& limits, const Request& request, std::string_view input,
                      Transfer transfer) {
  JobBatch batch(limits);
  batch.add<job>(request, input, transfer);
  return std::move(batch.run().front());
}

/// For a job to call as it moves on, so that a crash is known to be the parser's or the verifier's.
void enter_stage(Stage stage);

/// Workers are this same program started again, so `main` must call this first. In a worker it does
/// not return.
void become_worker_if_asked(int argc, char** argv);

} // namespace irscan
