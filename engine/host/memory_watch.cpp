#include "engine/host/memory_watch.h"

#include "engine/host/protocol.h"
#include "support/error.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <ctime>
#include <fcntl.h>
#include <unistd.h>

namespace irscan {
namespace {

constinit int sizes_file = -1;
constinit uint64_t size_at_start = 0;
constinit std::atomic<uint64_t> last_growth = 0;
constinit std::atomic<uint64_t> allowed_growth = UINT64_MAX;

/// The bytes in memory that are this process's own: neither the program nor its inbox. A signal
/// handler may call it.
uint64_t private_size() {
  std::array<char, 128> text{};
  const char* end =
      text.data() + std::max<ssize_t>(pread(sizes_file, text.data(), text.size(), 0), 0);
  std::array<uint64_t, 3> pages{}; // mapped, resident, and resident but shared
  const char* next = text.data();
  for (uint64_t& count : pages)
    next = std::min(std::from_chars(next, end, count).ptr + 1, end);
  return (pages[1] - pages[2]) * getpagesize();
}

void start_timer() {
  struct sigaction action{};
  action.sa_handler = [](int) {
    const int error = errno;
    check_watched_memory();
    errno = error;
  };
  action.sa_flags = SA_RESTART | SA_ONSTACK;
  // This clock stands still while the worker waits, so an idle one is never woken.
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGALRM;
  event._sigev_un._tid = gettid();
  constexpr timespec period{0, 5'000'000};
  constexpr itimerspec schedule{period, period};
  timer_t timer{};
  if (sigaction(SIGALRM, &action, nullptr) != 0 ||
      timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0 ||
      timer_settime(timer, 0, &schedule, nullptr) != 0)
    throw Error("cannot watch its memory: " + last_error());
}

} // namespace

void watch_memory(uint64_t limit) {
  // Jobs leave memory behind, above all a module that LLVM gave up on halfway. A worker that ends
  // without a cause is replaced, and its job is run again.
  constexpr uint64_t most_left_behind = 128 << 20;
  if (last_growth > most_left_behind)
    end_worker(Death::unexplained);
  allowed_growth = limit;
  if (sizes_file >= 0)
    return;
  sizes_file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  if (sizes_file < 0)
    throw Error("cannot read /proc/self/statm: " + last_error());
  size_at_start = private_size();
  start_timer();
}

// It may end the worker from the stack for signals, of which AddressSanitizer knows nothing.
[[gnu::no_sanitize_address]] void check_watched_memory() {
  const uint64_t size = private_size();
  last_growth = size - std::min(size, size_at_start);
  if (last_growth > allowed_growth)
    end_worker(Death::grew_too_large);
}

} // namespace irscan
