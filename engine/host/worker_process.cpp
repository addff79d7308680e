// Loading the program and its LLVM takes most of a worker's start. So most workers are copies of a
// template: a process that has loaded both and has run no job. There is one for each LLVM. It also
// keeps the library that it loaded, so a build that is relinked during a scan does not change it.
#include "engine/host/worker_process.h"

#include "engine/host/deaths.h"
#include "engine/host/protocol.h"
#include "support/version.h"

#include <fmt/format.h>
#include <sys/auxv.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <future>
#include <map>
#include <mutex>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

namespace irscan {
namespace {

/// Only needed after `ld.so irscan`. It is found at once, since a command may change its folder.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): only without a current folder
const std::string path_at_start =
    getauxval(AT_BASE) != 0 ? "" : std::filesystem::absolute(program_invocation_name).string();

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

/// After `ld.so irscan`, the running program is the loader, which needs irscan's path again.
std::vector<std::string> command_of_this_program() {
  if (path_at_start.empty())
    return {"irscan"};
  return {"irscan", path_at_start};
}

std::unique_ptr<WorkerProcess> spawn(std::string_view role, const Llvm& llvm, bool tuned) {
  auto [socket, workers_end] = make_sockets();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, workers_end.get(), worker_socket);
  // LLVM prints some things itself; and a server's sockets must not stay open in here.
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, standard, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, worker_socket + 1);
  std::vector<std::string> words = command_of_this_program();
  words.insert(words.end(), {std::string(role), std::to_string(getpid()), tuned ? "tuned" : "any"});
  words.insert(words.end(), llvm.libraries.begin(), llvm.libraries.end());
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t id = 0;
  const int error =
      posix_spawn(&id, "/proc/self/exe", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    errno = error;
    throw Error("cannot start a worker: " +
                (error == ENOENT ? "/proc/self/exe is missing; is /proc mounted?" : last_error()));
  }
  return std::make_unique<WorkerProcess>(id, std::move(socket));
}

/// The kernel ends a child with the thread that started it, and a template must outlive any but the
/// main one. So it gets a thread that never ends.
std::unique_ptr<WorkerProcess> spawn_template(const Llvm& llvm, bool tuned) {
  if (gettid() == getpid())
    return spawn(template_flag, llvm, tuned);
  std::packaged_task start([&] { return spawn(template_flag, llvm, tuned); });
  auto started = start.get_future();
  try {
    std::thread([start = std::move(start)]() mutable {
      for (start();;)
        pause();
    }).detach();
  } catch (const std::system_error& error) {
    throw Error(fmt::format("cannot start a worker: {}", error.what()));
  }
  return started.get();
}

/// Null if the template has died or could make no copy.
std::unique_ptr<WorkerProcess> copy_of(const WorkerProcess& original) {
  auto [socket, workers_end] = make_sockets();
  pid_t id = 0;
  if (!send_descriptor(original.socket(), workers_end) || !original.await_message() ||
      TEMP_FAILURE_RETRY(recv(original.socket(), &id, sizeof id, 0)) != sizeof id || id <= 0)
    return nullptr;
  return std::make_unique<WorkerProcess>(id, std::move(socket));
}

/// Nothing if the worker has died without a word.
std::optional<Greeting> await_greeting(const WorkerProcess& process) {
  if (!process.await_message())
    return Greeting{.error = "it said nothing for a minute"};
  std::string message(64 << 10, '\0');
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
  return is_crash(WTERMSIG(status));
}

std::string describe_silent_end(int status) {
  if (WIFSIGNALED(status))
    return fmt::format("it was ended by a signal: {}", strsignal(WTERMSIG(status)));
  if (Death(WEXITSTATUS(status)) == Death::out_of_memory)
    return "out of memory";
  return fmt::format("it exited with code {}", WEXITSTATUS(status));
}

std::unique_ptr<WorkerProcess> launch(const Llvm& llvm, bool tuned, bool is_first) {
  struct Templates {
    std::mutex mutex;
    std::map<std::pair<const Llvm*, bool>, std::unique_ptr<WorkerProcess>> by_engine;
  };
  static auto* templates = new Templates; // never destroyed, like `live_workers`
  // Most scans lose no worker, and with the built-in LLVM a template would only delay their start.
  if (!is_first || !llvm.libraries.empty()) {
    const std::scoped_lock lock(templates->mutex);
    std::unique_ptr<WorkerProcess>& original = templates->by_engine[{&llvm, tuned}];
    if (!original)
      original = spawn_template(llvm, tuned);
    if (auto copy = copy_of(*original))
      return copy;
    original.reset();
  }
  return spawn(worker_flag, llvm, tuned);
}

/// Results are stored under the LLVM's identity, so they must come from what that stands for.
void check_identity(const Hello& hello, const Llvm& llvm) {
  if (hello.program != build_id())
    throw Error("cannot start a worker: it is another program, with LLVM " + hello.llvm_version);
  if (!llvm.files.empty() && hello.files != llvm.files)
    throw Error(fmt::format("--llvm {}: it has changed since irscan started", llvm.which));
}

} // namespace

std::unique_ptr<WorkerProcess> start_worker(const Llvm& llvm, bool is_first) {
  const bool tuned = llvm.libraries.empty() && prefers_tuned_engine() && runs_chosen_engine();
  std::unique_ptr<WorkerProcess> process = launch(llvm, tuned, is_first);
  std::optional<Greeting> greeting = await_greeting(*process);
  if (!greeting) {
    const int status = process->end();
    if (!llvm.libraries.empty() && failed_by_itself(status))
      throw Error("LLVM crashed while it was loaded: " + describe_silent_end(status));
    if (!tuned || !failed_by_itself(status))
      throw Error("cannot start a worker: " + describe_silent_end(status));
    report_failed_self_test();
    return start_worker(llvm, is_first);
  }
  if (!greeting->error.empty())
    throw Error((greeting->is_llvms_fault ? "" : "cannot start a worker: ") + greeting->error);
  check_identity(greeting->hello, llvm);
  process->hello = std::move(greeting->hello);
  return process;
}

void WorkerProcess::resume() const { kill(id_, SIGCONT); }

bool WorkerProcess::await_message() const {
  // Time is counted in short waits, so a scan that is suspended loses only one.
  pollfd readable{socket(), POLLIN, 0};
  for (int waits = 0; poll(&readable, 1, 100) <= 0; ++waits) {
    if (waits == 600)
      return false;
    resume();
  }
  return true;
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
