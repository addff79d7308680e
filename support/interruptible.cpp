#include "support/interruptible.h"

#include "support/descriptor.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace irscan {
namespace {

[[noreturn]] void work_as_child(const std::function<std::string()>& work, int pipe,
                                pid_t parent) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent || dup2(pipe, STDOUT_FILENO) < 0)
    _exit(1);
  // It would keep the parent's connections open, and its index locked.
  closefrom(STDERR_FILENO + 1);
  _exit(write_all(STDOUT_FILENO, work()) ? 0 : 1);
}

/// Nothing if it is cancelled before the pipe ends.
std::optional<std::string> read_until_cancelled(int pipe, const std::function<bool()>& cancelled) {
  constexpr int milliseconds_between_polls = 20;
  std::string bytes;
  std::array<char, 64 << 10> buffer;
  while (!cancelled()) {
    if (pollfd wanted{pipe, POLLIN, 0}; poll(&wanted, 1, milliseconds_between_polls) <= 0)
      continue;
    const ssize_t size = read(pipe, buffer.data(), buffer.size());
    if (size == 0)
      return bytes;
    if (size > 0)
      bytes.append(buffer.data(), size);
  }
  return std::nullopt;
}

} // namespace

std::optional<std::string> run_interruptibly(const std::function<std::string()>& work,
                                             const std::function<bool()>& cancelled) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    return work();
  const Descriptor reader(ends[0]);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child == 0)
    work_as_child(work, ends[1], parent);
  close(ends[1]);
  if (child < 0)
    return work();
  std::optional<std::string> result = read_until_cancelled(reader.get(), cancelled);
  if (!result)
    kill(child, SIGKILL);
  int status = 0;
  const bool has_succeeded = TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status == 0;
  if (result && !has_succeeded)
    return work();
  return result;
}

} // namespace irscan
