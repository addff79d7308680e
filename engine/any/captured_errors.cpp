// Standard error is pointed at a pipe. A file would be simpler, but a limit on the size of files
// would then cut LLVM's messages short. A thread empties the pipe, so that LLVM never waits on it.
#include "engine/any/captured_errors.h"

#include "support/descriptor.h"
#include "support/error.h"
#include "support/terminal.h"

#include <array>
#include <fcntl.h>
#include <mutex>
#include <poll.h>
#include <thread>
#include <unistd.h>
#include <utility>

namespace irscan::any {
namespace {

struct Capture {
  std::array<int, 2> pipe_ends{};
  int original = -1;
  int depth = 0;
  /// For reading the pipe into `text`, which keeps the pieces in order. A signal's handler may take
  /// it again.
  std::recursive_mutex mutex;
  std::string text;
  std::function<void(std::string&, size_t)> listener;

  void empty_pipe() {
    std::array<char, 4096> piece;
    for (ssize_t size = 0; (size = read(pipe_ends[0], piece.data(), piece.size())) > 0;) {
      text.append(piece.data(), size);
      if (listener)
        listener(text, text.size() - size);
    }
  }

  std::string take() {
    const std::scoped_lock lock(mutex);
    empty_pipe();
    return std::exchange(text, {});
  }
};

/// Never destroyed, since its thread never ends.
constinit Capture* capture = nullptr;

} // namespace

void prepare_to_capture_errors(bool in_worker) {
  capture = new Capture;
  capture->original = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
  if (capture->original < 0 || pipe2(capture->pipe_ends.data(), O_CLOEXEC) != 0 ||
      fcntl(capture->pipe_ends[0], F_SETFL, O_NONBLOCK) != 0)
    throw Error("cannot capture LLVM's messages: " + last_error());
  // With --in-process, irscan's own notices must not be taken for LLVM's.
  error_descriptor = capture->original;
  if (in_worker && dup2(capture->pipe_ends[1], STDERR_FILENO) < 0)
    throw Error("cannot capture LLVM's messages: " + last_error());
  capture->depth = in_worker ? 1 : 0;
  std::thread([] {
    while (true) {
      pollfd readable{capture->pipe_ends[0], POLLIN, 0};
      poll(&readable, 1, -1);
      usleep(1000); // LLVM writes word by word, and each would wake this thread
      const std::scoped_lock lock(capture->mutex);
      capture->empty_pipe();
    }
  }).detach();
}

std::string last_printed_errors() { return capture != nullptr ? capture->take() : ""; }

void flush_to_listener() {
  if (capture == nullptr || !capture->listener)
    return;
  const std::scoped_lock lock(capture->mutex);
  capture->empty_pipe();
}

CapturedErrors::CapturedErrors() {
  if (capture->depth++ == 0)
    dup2(capture->pipe_ends[1], STDERR_FILENO);
  take(); // whatever an earlier module printed and nobody wanted
}

CapturedErrors::~CapturedErrors() {
  if (has_listener_)
    listen({});
  if (--capture->depth == 0)
    dup2(capture->original, STDERR_FILENO);
}

std::string CapturedErrors::take() { return capture->take(); }

void CapturedErrors::listen(std::function<void(std::string&, size_t)> listener) {
  const std::scoped_lock lock(capture->mutex);
  has_listener_ = true;
  capture->listener = std::move(listener);
}

} // namespace irscan::any
