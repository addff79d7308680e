#include "scanner/fence/worker_process.h"

#include "scanner/fence/pass_descriptor.h"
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

/// The parent's end, and the worker's.
std::pair<Descriptor, Descriptor> make_sockets() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Error("cannot start a worker: " + last_error());
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::unique_ptr<WorkerProcess> spawn(std::string_view role) {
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
  const std::array<char*, 4> arguments = {name.data(), flag.data(), parent.data(), nullptr};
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

} // namespace

std::unique_ptr<WorkerProcess> WorkerStarter::start() {
  if (std::exchange(has_started_one_, true)) {
    if (!template_)
      template_ = spawn(template_flag);
    if (auto copy = copy_of(*template_))
      return copy;
    template_.reset();
  }
  return spawn(worker_flag);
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
