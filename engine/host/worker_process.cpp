#include "engine/host/worker_process.h"

#include "engine/host/protocol.h"

#include <fmt/format.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <mutex>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace irscan {
namespace {

struct LiveWorkers {
  std::mutex mutex;
  std::vector<pid_t> ids;
};

/// Never destroyed: threads end their workers as late as they exit.
LiveWorkers& live_workers() {
  static auto* workers = new LiveWorkers;
  return *workers;
}

int wait_for(pid_t id) {
  int status = 0;
  while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

/// The parent's end, and the worker's.
std::pair<Descriptor, Descriptor> make_sockets() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Error("cannot start a worker: " + last_error());
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::unique_ptr<WorkerProcess> spawn(std::string_view role, bool tuned) {
  auto [socket, workers_end] = make_sockets();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, workers_end.get(), worker_socket);
  // LLVM prints some things itself; and a server's sockets must not stay open in here.
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, standard, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, worker_socket + 1);
  std::string name = "irscan";
  std::string flag(role);
  std::string parent = std::to_string(getpid());
  std::string engine = tuned ? "tuned" : "any";
  const std::array<char*, 5> arguments = {name.data(), flag.data(), parent.data(), engine.data(),
                                          nullptr};
  pid_t id = 0;
  const int error =
      posix_spawn(&id, "/proc/self/exe", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    errno = error;
    throw Error("cannot start a worker: " + last_error());
  }
  return std::make_unique<WorkerProcess>(id, std::move(socket));
}

/// Null if the template has died or could make no copy.
std::unique_ptr<WorkerProcess> copy_of(const WorkerProcess& original) {
  auto [socket, workers_end] = make_sockets();
  pid_t id = 0;
  if (!send_descriptor(original.socket(), workers_end) ||
      TEMP_FAILURE_RETRY(recv(original.socket(), &id, sizeof id, 0)) != sizeof id || id <= 0)
    return nullptr;
  return std::make_unique<WorkerProcess>(id, std::move(socket));
}

/// Nothing if the worker has died without a word.
std::optional<Greeting> await_greeting(const WorkerProcess& process) {
  // Time is counted in short waits, so a scan that is suspended loses only one.
  constexpr int most_seconds = 60;
  pollfd readable{process.socket(), POLLIN, 0};
  for (int waits = 0; poll(&readable, 1, 100) <= 0;)
    if (++waits == most_seconds * 10)
      return Greeting{.error = fmt::format("it said nothing for {} s", most_seconds)};
  std::array<char, 1024> message{};
  const ssize_t size =
      TEMP_FAILURE_RETRY(recv(process.socket(), message.data(), message.size(), 0));
  if (size <= 0)
    return std::nullopt;
  return decode<Greeting>({message.data(), size_t(size)});
}

/// Whether a worker that never said hello was ended by its own code, rather than from outside.
bool failed_by_itself(int status) {
  if (!WIFSIGNALED(status))
    return Death(WEXITSTATUS(status)) == Death::fatal_error ||
           Death(WEXITSTATUS(status)) == Death::stack_overflow;
  const int signal = WTERMSIG(status);
  return signal == SIGSEGV || signal == SIGBUS || signal == SIGABRT || signal == SIGILL ||
         signal == SIGTRAP;
}

std::string describe_silent_end(int status) {
  if (WIFSIGNALED(status))
    return fmt::format("it was ended by a signal: {}", strsignal(WTERMSIG(status)));
  if (Death(WEXITSTATUS(status)) == Death::out_of_memory)
    return "out of memory";
  return fmt::format("it exited with code {}", WEXITSTATUS(status));
}

} // namespace

std::unique_ptr<WorkerProcess> WorkerStarter::launch(bool tuned) {
  if (std::exchange(has_started_one_, true)) {
    if (std::exchange(template_is_tuned_, tuned) != tuned || !template_)
      template_ = spawn(template_flag, tuned);
    if (auto copy = copy_of(*template_))
      return copy;
    template_.reset();
  }
  return spawn(worker_flag, tuned);
}

std::unique_ptr<WorkerProcess> WorkerStarter::start() {
  const bool tuned = prefers_tuned_engine() && runs_chosen_engine();
  std::unique_ptr<WorkerProcess> process = launch(tuned);
  std::optional<Greeting> greeting = await_greeting(*process);
  if (!greeting) {
    const int status = process->end();
    if (!tuned || !failed_by_itself(status))
      throw Error("cannot start a worker: " + describe_silent_end(status));
    report_failed_self_test();
    return start();
  }
  if (!greeting->error.empty())
    throw Error("cannot start a worker: " + greeting->error);
  // Results are stored under this identity, so they must come from the LLVM that it stands for.
  if (greeting->hello.llvm_identity != llvm_identity())
    throw Error("cannot start a worker: it is another program, with LLVM " +
                greeting->hello.llvm_version);
  process->hello = std::move(greeting->hello);
  return process;
}

WorkerProcess::WorkerProcess(pid_t id, Descriptor socket) : id_(id), socket_(std::move(socket)) {
  const std::scoped_lock lock(live_workers().mutex);
  live_workers().ids.push_back(id_);
}

int WorkerProcess::end() {
  {
    const std::scoped_lock lock(live_workers().mutex);
    if (std::erase(live_workers().ids, id_) == 0)
      return 0;
  }
  kill(id_, SIGKILL);
  return wait_for(std::exchange(id_, 0));
}

void end_all_workers() {
  const std::scoped_lock lock(live_workers().mutex);
  for (const pid_t id : live_workers().ids)
    kill(id, SIGKILL);
  for (const pid_t id : live_workers().ids)
    wait_for(id);
  live_workers().ids.clear();
}

} // namespace irscan
