// A `fatal` verdict is stored, and repeated by every later scan, so it must be the module's doing.
// A crash counts only if it recurs in a fresh worker, since an earlier module may have done the
// damage. A signal from outside never counts.
#include "engine/host/deaths.h"

#include "support/text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include <csignal>
#include <cstring>
#include <sys/resource.h>
#include <sys/wait.h>

namespace irscan {
namespace {

using End = JobOutcome::End;

/// After this many workers have been ended from outside in one job, it is no accident.
constexpr int most_attempts = 3;

JobOutcome past_memory_limit(const Limits& limits) {
  const bool in_megabytes = limits.max_memory % (1 << 20) == 0;
  return {End::out_of_memory,
          fmt::format("LLVM needed more memory than it could have (--max-memory is {}{})",
                      limits.max_memory >> (in_megabytes ? 20 : 0), in_megabytes ? "M" : "")};
}

/// An allocation that fails does not say whose limit it met.
JobOutcome failed_to_allocate(const Limits& limits) {
  JobOutcome outcome = past_memory_limit(limits);
  for (const auto& [resource, flag] : {std::pair(RLIMIT_AS, 'v'), {RLIMIT_DATA, 'd'}})
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      outcome.text.insert(outcome.text.size() - 1,
                          fmt::format(", and ulimit -{} is {}", flag, limit.rlim_cur >> 10));
      outcome.is_machines_fault = true;
    }
  return outcome;
}

/// `printed` ends in one of these, or else in whatever a user's own build prints:
///
///   irscan: /src/Casting.h:578: void f(): Assertion `x && "why"' failed.
///   why\nUNREACHABLE executed at /src/Type.cpp:40!
JobOutcome describe_abort(llvm::StringRef printed, Stage stage) {
  const auto last_line_of = [](llvm::StringRef text) { return text.substr(text.rfind('\n') + 1); };
  printed = printed.rtrim();
  llvm::StringRef line = last_line_of(printed);
  if (const size_t at = line.find(": Assertion `"); at != line.npos)
    return {End::fatal, line.substr(at + 2).rtrim('.').str(), stage,
            line.take_front(at).split(": ").second.str()};
  if (line.starts_with("UNREACHABLE executed")) {
    const llvm::StringRef why = last_line_of(printed.drop_back(line.size()).rtrim());
    return {End::fatal, "UNREACHABLE executed" + (why.empty() ? "" : ": " + why.str()), stage,
            line.split(" at ").second.rtrim('!').str()};
  }
  return {End::fatal, "LLVM crashed: Aborted", stage, line.str()};
}

/// A linker makes a new file, which leaves a loaded one as it was. `cp` writes into the old one.
void refuse_if_overwritten(const Llvm& llvm) {
  for (const StampedFile& file : llvm.files)
    if (const FileStamp now = StampedFile::of(file.path).stamp;
        now.inode == file.stamp.inode && now != file.stamp)
      throw Error(fmt::format("--llvm {}: {} was overwritten while in use", llvm.which, file.path));
}

std::optional<JobOutcome> explain_end_from_outside(const DeadWorker& worker) {
  if (worker.attempt < most_attempts)
    return std::nullopt;
  if (!WIFSIGNALED(worker.status))
    throw Error("workers keep losing their socket or their shared memory");
  const int signal_number = WTERMSIG(worker.status);
  if (signal_number == SIGKILL)
    return JobOutcome{.end = End::out_of_memory,
                      .text = "LLVM was killed, probably for want of memory",
                      .is_machines_fault = true};
  if (signal_number == SIGXCPU)
    return JobOutcome{.end = End::timeout,
                      .text = "LLVM did not finish within ulimit -t",
                      .is_machines_fault = true};
  throw Error(fmt::format("workers keep being ended from outside: {}", strsignal(signal_number)));
}

} // namespace

bool is_crash(int signal_number) {
  return signal_number == SIGSEGV || signal_number == SIGBUS || signal_number == SIGABRT ||
         signal_number == SIGILL || signal_number == SIGTRAP || signal_number == SIGFPE;
}

std::optional<JobOutcome> explain_death(const DeadWorker& worker, const Limits& limits) {
  refuse_if_overwritten(limits.chosen_llvm());
  const auto& [mailbox, status, was_fresh, attempt] = worker;
  mailbox.last_words.back() = '\0';
  const std::string last_words = mailbox.last_words.data();
  const Stage stage = mailbox.stage;
  const bool is_confirmed = attempt > 1 || !limits.confirms_crashes;
  switch (mailbox.death) {
  case Death::fatal_error:
    return JobOutcome{End::fatal, std::string(trim_end(last_words)), stage};
  case Death::stack_overflow:
    return JobOutcome{End::fatal, "LLVM crashed: stack overflow", stage};
  case Death::out_of_memory:
    return failed_to_allocate(limits);
  case Death::grew_too_large:
    return was_fresh ? std::optional(past_memory_limit(limits)) : std::nullopt;
  case Death::aborted:
    // A loaded LLVM's handler for this cannot be replaced through the C interface.
    if (contains_text(last_words, "LLVM ERROR: out of memory") ||
        contains_text(last_words, "std::bad_alloc"))
      return failed_to_allocate(limits);
    return is_confirmed ? std::optional(describe_abort(last_words, stage)) : std::nullopt;
  default:
    break;
  }
  if (WIFSIGNALED(status) ? !is_crash(WTERMSIG(status))
                          : Death(WEXITSTATUS(status)) == Death::cut_off)
    return explain_end_from_outside(worker);
  // A worker that ends itself without a cause asks for the job to be run again.
  if (!is_confirmed || (attempt == 1 && !WIFSIGNALED(status)))
    return std::nullopt;
  return JobOutcome{End::fatal,
                    WIFSIGNALED(status)
                        ? fmt::format("LLVM crashed: {}", strsignal(WTERMSIG(status)))
                        : fmt::format("LLVM exited with code {}", WEXITSTATUS(status)),
                    stage};
}

} // namespace irscan
