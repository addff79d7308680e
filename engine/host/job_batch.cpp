// The thread's side of the fence between irscan and LLVM.
//
// A batch of jobs goes to the worker in one order, and its replies come back one by one. So when
// the worker dies or falls silent, the first job without a reply is the one at fault. That job gets
// its outcome, a new worker is started, and the batch goes on from the next job.
#include "engine/jobs.h"

#include "engine/host/deaths.h"
#include "engine/host/protocol.h"
#include "engine/host/reply_reader.h"
#include "engine/host/strip_comments.h"
#include "engine/host/worker_process.h"
#include "support/stopwatch.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <map>
#include <optional>
#include <poll.h>
#include <sys/socket.h>

namespace irscan {
namespace {

using End = JobOutcome::End;

constexpr size_t usual_inbox_size = 16 << 20;
constexpr size_t disassembly_per_byte = 8; // of bitcode; it is mostly less
constexpr size_t not_in_inbox = SIZE_MAX;

constinit thread_local uint64_t limits_met = 0;
constinit thread_local int keepers_of_large_workers = 0;

Error cannot_share_memory() {
  return Error{"cannot share memory with a worker, which needs System V's shmget: " + last_error()};
}

void start_engine_in_process(const Llvm& llvm) {
  static const Llvm* const started = [&] {
    load_llvm(llvm.libraries);
    if (!start_engine(llvm.libraries.empty() && prefers_tuned_engine(), /*in_worker=*/false)) {
      report_failed_self_test();
      start_engine(/*tuned=*/false, /*in_worker=*/false);
    }
    return &llvm;
  }();
  if (started->libraries != llvm.libraries)
    throw Error("--in-process can run only one LLVM; bench counts the built-in one too, and "
                "--passes needs --llvm");
}

/// Unwinding LLVM's frames leaks what they held, but lets a debugging run get past fatal errors.
JobOutcome run_in_process(const JobHeader& job) {
  static thread_local Stage stage;
  stage_of_job = &stage;
  static thread_local std::string attachment;
  attachment_of_job = &attachment;
  attachment.clear();
  try {
    return {.text = job.run(), .attachment = std::move(attachment)};
  } catch (const std::bad_alloc&) {
    return {End::out_of_memory, "LLVM ran out of memory", stage};
  } catch (const std::exception& error) {
    return {End::fatal, error.what(), stage};
  }
}

} // namespace

constinit thread_local volatile Stage* stage_of_job = nullptr;
constinit thread_local std::string* attachment_of_job = nullptr;

void enter_stage(Stage stage) {
  if (stage_of_job != nullptr)
    *stage_of_job = stage;
}

/// A thread's inbox, and the process that it replaces whenever a job ends it.
class Worker {
public:
  explicit Worker(const Llvm& llvm) : llvm_(llvm) {}

  size_t add(JobNumber number, std::string_view request, std::string_view input, Transfer transfer);
  std::vector<JobOutcome> run(const Limits& limits, std::function<void()> meanwhile);
  void clear();
  void end_if_large();
  void end_if_used() {
    if (!process_is_fresh_)
      process_.reset();
  }
  /// Starts the process unless it is running.
  const WorkerProcess& process();

private:
  enum class Stop { done, died, timed_out, no_room };

  bool reserve(size_t size);
  bool send_order(size_t offset, const Limits& limits);
  Stop wait(const Limits& limits, ReplyReader& replies);
  std::optional<JobOutcome> end_process(Stop stop, int attempt, const Limits& limits);
  void refuse_jobs_that_it_lacks(const Hello& hello) const;
  Mailbox& mailbox() const { return *reinterpret_cast<Mailbox*>(mailbox_.data()); }

  const Llvm& llvm_;
  SharedMemory inbox_;
  size_t inbox_used_ = 0;
  std::vector<size_t> job_offsets_;
  SharedMemory mailbox_;
  bool has_had_a_process_ = false;
  std::unique_ptr<WorkerProcess> process_;
  bool process_is_fresh_ = false;
};

bool Worker::reserve(size_t size) {
  if (size <= inbox_.size())
    return true;
  SharedMemory larger = SharedMemory::create(std::max(size + inbox_used_, usual_inbox_size));
  if (!larger && size <= usual_inbox_size)
    throw cannot_share_memory();
  if (!larger)
    return false;
  std::copy_n(inbox_.data(), inbox_used_, larger.data());
  inbox_ = std::move(larger);
  return true;
}

size_t Worker::add(JobNumber number, std::string_view request, std::string_view input,
                   Transfer transfer) {
  const JobHeader largest{number, input.size(), request.size()};
  if (!reserve(inbox_used_ + largest.size() + strip_slack)) {
    job_offsets_.push_back(not_in_inbox);
    return job_offsets_.size() - 1;
  }
  auto* job = new (inbox_.data() + inbox_used_) JobHeader(largest);
  char* bytes = reinterpret_cast<char*>(job + 1);
  job->input_size = transfer == Transfer::without_comments ? strip_comments(input, bytes)
                                                           : input.copy(bytes, input.size());
  bytes[job->input_size] = '\0';
  request.copy(bytes + job->input_size + 1, request.size());
  job_offsets_.push_back(inbox_used_);
  inbox_used_ += job->size();
  return job_offsets_.size() - 1;
}

void Worker::clear() {
  job_offsets_.clear();
  inbox_used_ = 0;
  end_if_large();
}

void Worker::end_if_large() {
  if (inbox_.size() > usual_inbox_size && inbox_used_ == 0 && keepers_of_large_workers == 0) {
    process_.reset();
    inbox_ = {};
  }
}

std::vector<JobOutcome> Worker::run(const Limits& limits, std::function<void()> meanwhile) {
  std::vector<JobOutcome> outcomes;
  outcomes.reserve(job_offsets_.size());
  auto job_waits = [&] {
    while (outcomes.size() < job_offsets_.size() && job_offsets_[outcomes.size()] == not_in_inbox)
      outcomes.push_back({.end = End::out_of_memory,
                          .text = "the system gave no shared memory for a module of this size",
                          .is_machines_fault = true});
    return outcomes.size() < job_offsets_.size();
  };
  if (job_waits())
    refuse_jobs_that_it_lacks(greet_engine(limits));
  std::pair<size_t, int> deaths; // the job in which workers last died, and how many did
  while (job_waits()) {
    const size_t offset = job_offsets_[outcomes.size()];
    if (limits.in_process) {
      outcomes.push_back(run_in_process(*reinterpret_cast<JobHeader*>(inbox_.data() + offset)));
      continue;
    }
    const bool was_sent = send_order(offset, limits);
    try {
      if (meanwhile)
        std::exchange(meanwhile, {})();
    } catch (...) {
      process_.reset(); // or its replies would be taken for those of the next batch
      throw;
    }
    ReplyReader replies(
        std::min((inbox_used_ - offset) * disassembly_per_byte, limits.max_memory / 2));
    const Stop stop = was_sent ? wait(limits, replies) : Stop::died;
    process_is_fresh_ &= replies.finished.empty();
    for (JobOutcome& outcome : replies.finished)
      if (job_waits())
        outcomes.push_back(std::move(outcome));
    if (stop == Stop::done && !job_waits())
      break;
    deaths = {outcomes.size(), deaths.first == outcomes.size() ? deaths.second + 1 : 1};
    std::optional<JobOutcome> outcome = end_process(stop, deaths.second, limits);
    if (outcome && job_waits())
      outcomes.push_back(std::move(*outcome));
  }
  clear();
  if (meanwhile)
    meanwhile();
  limits_met += std::ranges::count_if(outcomes, &JobOutcome::met_limit);
  return outcomes;
}

/// Gives the outcome of the job that it was running, unless that is to be tried again.
std::optional<JobOutcome> Worker::end_process(Stop stop, int attempt, const Limits& limits) {
  const int status = std::exchange(process_, nullptr)->end();
  std::optional<JobOutcome> outcome;
  if (stop == Stop::timed_out)
    outcome = {End::timeout,
               fmt::format("LLVM did not finish in {:g} s (--timeout)", limits.timeout_seconds)};
  else if (stop == Stop::no_room)
    outcome = {.end = End::out_of_memory,
               .text = "the system gave no memory for what LLVM made of it",
               .is_machines_fault = true};
  else
    outcome = explain_death({mailbox(), status, process_is_fresh_, attempt}, limits);
  if (outcome) {
    outcome->stage = mailbox().stage;
    mailbox().step.back() = '\0';
    outcome->step = mailbox().step.data();
  }
  return outcome;
}

void Worker::refuse_jobs_that_it_lacks(const Hello& hello) const {
  for (const size_t offset : job_offsets_)
    if (!hello.missing_functions.empty() && offset != not_in_inbox &&
        !hello.can_do(reinterpret_cast<const JobHeader*>(inbox_.data() + offset)->number))
      throw Error(fmt::format("{} lacks functions that this command needs: {}", llvm_.title(),
                              hello.missing_functions));
}

const WorkerProcess& Worker::process() {
  if (!process_) {
    process_ = start_worker(llvm_, !std::exchange(has_had_a_process_, true));
    process_is_fresh_ = true;
  }
  return *process_;
}

bool Worker::send_order(size_t offset, const Limits& limits) {
  if (!mailbox_ && !(mailbox_ = SharedMemory::create(sizeof(Mailbox))))
    throw cannot_share_memory();
  const int socket = process().socket();
  mailbox().death = Death::unexplained;
  mailbox().size = mailbox().jobs_done = 0;
  const Order order{mailbox_.id(), inbox_.id(), offset, inbox_used_, limits.max_memory};
  return send(socket, &order, sizeof order, MSG_NOSIGNAL) >= 0;
}

Worker::Stop Worker::wait(const Limits& limits, ReplyReader& replies) {
  const int socket = process_->socket();
  const auto collect = [&] {
    const size_t size = std::min<size_t>(mailbox().size.exchange(0), mailbox().replies.size());
    return replies.read({mailbox().replies.data(), size});
  };
  // Time is counted in short waits, so a scan that is suspended loses only one.
  const int wait_ms = static_cast<int>(std::clamp(limits.timeout_seconds * 100, 1.0, 100.0));
  double waited = 0;
  uint32_t done = 0;
  while (true) {
    const Stopwatch stopwatch;
    pollfd readable{socket, POLLIN, 0};
    if (poll(&readable, 1, wait_ms) <= 0) {
      process_->resume();
    } else {
      Signal signal{};
      const bool alive = recv(socket, &signal, 1, 0) == 1;
      if (!collect())
        return Stop::no_room;
      if (!alive || signal == Signal::done)
        return alive ? Stop::done : Stop::died;
      if (send(socket, &signal, 1, MSG_NOSIGNAL) < 0)
        return Stop::died;
    }
    const uint32_t earlier = std::exchange(done, mailbox().jobs_done);
    waited = done == earlier ? waited + std::min(stopwatch.seconds(), wait_ms / 1000.0) : 0;
    if (waited < limits.timeout_seconds)
      continue;
    process_->end();
    process_is_fresh_ = false;
    if (!collect())
      return Stop::no_room;
    // A reply that came at the last moment means that a later job was the one cut off.
    return mailbox().jobs_done == done ? Stop::timed_out : Stop::died;
  }
}

static std::map<const Llvm*, Worker>& this_threads_workers() {
  thread_local std::map<const Llvm*, Worker> workers;
  return workers;
}

static Worker& this_threads_worker(const Llvm& llvm) {
  return this_threads_workers().try_emplace(&llvm, llvm).first->second;
}

KeepLargeWorkers::KeepLargeWorkers() { ++keepers_of_large_workers; }

KeepLargeWorkers::~KeepLargeWorkers() {
  --keepers_of_large_workers;
  for (auto& [llvm, worker] : this_threads_workers())
    worker.end_if_large();
}

void use_fresh_worker(const Limits& limits) {
  this_threads_worker(limits.chosen_llvm()).end_if_used();
}

uint64_t jobs_that_met_a_limit() { return limits_met; }

JobBatch::JobBatch(const Limits& limits)
    : limits_(limits), worker_(this_threads_worker(limits.chosen_llvm())) {}

JobBatch::~JobBatch() { worker_.clear(); }

size_t JobBatch::add_encoded(JobNumber job, std::string_view request, std::string_view input,
                             Transfer transfer) {
  return worker_.add(job, request, input, transfer);
}

std::vector<JobOutcome> JobBatch::run(std::function<void()> meanwhile) {
  return worker_.run(limits_, std::move(meanwhile));
}

Hello greet_engine(const Limits& limits) {
  if (!limits.in_process)
    return this_threads_worker(limits.chosen_llvm()).process().hello;
  start_engine_in_process(limits.chosen_llvm());
  return hello_of_engine();
}

} // namespace irscan
