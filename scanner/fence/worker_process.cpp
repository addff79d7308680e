#include "scanner/fence/worker_process.h"

#include "scanner/fence/protocol.h"

#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <mutex>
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

} // namespace

WorkerProcess::WorkerProcess() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Error("cannot start a worker: " + last_error());
  socket_ = Descriptor(ends[0]);
  const Descriptor workers_end(ends[1]);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, workers_end.get(), worker_socket);
  // LLVM prints some things itself; and a server's sockets must not stay open in here.
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, standard, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, worker_socket + 1);
  std::string name = "irscan";
  std::string flag(worker_flag);
  std::string parent = std::to_string(getpid());
  const std::array<char*, 4> arguments = {name.data(), flag.data(), parent.data(), nullptr};
  const int error =
      posix_spawn(&id_, "/proc/self/exe", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    errno = error;
    throw Error("cannot start a worker: " + last_error());
  }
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
