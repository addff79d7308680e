// The worker's side of the fence: runs jobs until its thread goes away.
//
// A worker is irscan itself, started again with a flag. It moves to a thread with a large stack,
// starts its engine, says hello, and then waits for orders. Whatever goes wrong in a job ends the
// worker; where it can, it first leaves the cause in the mailbox.
#include "engine/any/captured_errors.h"
#include "engine/host/protocol.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ErrorHandling.h>

#include <algorithm>
#include <csignal>
#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace irscan {
namespace {

// LLVM recurses over nested constants and chains of metadata. Untouched stack costs nothing.
constexpr size_t largest_stack = 256 << 20;
constexpr size_t stack_guard = 1 << 20;

constinit bool is_worker = false;
constinit Mailbox* mailbox = nullptr; ///< null until the first order
constinit uint64_t room_for_attachment = 0;
constinit const char* stack_end = nullptr;
constinit bool has_whole_stack = true; ///< if not, an overflow may be the fault of `ulimit -v`

[[gnu::no_sanitize_address]] void on_crash(int signal_number, siginfo_t* fault, void*) {
  any::flush_to_listener();
  const auto* address = static_cast<const char*>(fault->si_addr);
  if (signal_number == SIGSEGV && address >= stack_end - stack_guard &&
      address < stack_end + stack_guard)
    end_worker(has_whole_stack ? Death::stack_overflow : Death::out_of_memory);
  raise(signal_number);
}

/// It may allocate, since mimalloc takes no lock that the aborting code could hold.
[[gnu::no_sanitize_address]] void on_abort(int signal_number) {
  const std::string printed = any::last_printed_errors();
  if (printed.empty())
    raise(signal_number);
  else
    end_worker(Death::aborted, llvm::StringRef(printed).take_back(Mailbox::most_last_words));
}

void catch_deaths(size_t stack_size) {
  has_whole_stack = stack_size == largest_stack;
  stack_end = static_cast<const char*>(__builtin_frame_address(0)) - stack_size;
  static std::array<char, 64 << 10> handler_stack;
  const stack_t spare{handler_stack.data(), 0, handler_stack.size()};
  sigaltstack(&spare, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
  for (const int signal_number : {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE})
    sigaction(signal_number, &action, nullptr);
  std::atexit(any::flush_to_listener); // some passes call `exit`
  action.sa_handler = on_abort;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  sigaction(SIGABRT, &action, nullptr);

  llvm::install_bad_alloc_error_handler(
      [](void*, const char*, bool) { end_job_for_want_of_memory(); });
}

void send_signal(Signal signal) {
  if (send(worker_socket, &signal, 1, MSG_NOSIGNAL) != 1)
    end_worker(Death::cut_off);
}

void receive(void* message, size_t size) {
  ssize_t received = 0;
  do
    received = recv(worker_socket, message, size, 0);
  while (received < 0 && errno == EINTR);
  if (received <= 0)
    end_worker(Death::cut_off);
}

void post(std::string_view bytes) {
  while (true) {
    const uint32_t size = mailbox->size;
    const size_t copied =
        bytes.copy(mailbox->replies.data() + size, mailbox->replies.size() - size);
    mailbox->size.store(size + copied, std::memory_order_release);
    bytes.remove_prefix(copied);
    if (bytes.empty())
      return;
    send_signal(Signal::full);
    char emptied = 0;
    receive(&emptied, 1);
  }
}

void post_with_size(std::string_view bytes, uint64_t mark = 0) {
  const uint64_t size = bytes.size() | mark;
  post({reinterpret_cast<const char*>(&size), sizeof size});
  post(bytes);
}

void do_job(const JobHeader& job, uint64_t max_memory) {
  // The thread holds the attachment, in a string that doubles as it grows.
  room_for_attachment = max_memory / 2;
  enter_step({});
  memory_guard().begin_job(max_memory);
  try {
    const std::string reply = job.run();
    memory_guard().check_job();
    ++mailbox->jobs_done;
    post_with_size(reply);
  } catch (const std::bad_alloc&) {
    end_job_for_want_of_memory();
  } catch (const std::exception& error) {
    end_worker(Death::fatal_error, error.what());
  }
  memory_guard().end_job();
}

void greet(const Greeting& greeting) {
  const std::string message = encode(greeting);
  if (send(worker_socket, message.data(), message.size(), MSG_NOSIGNAL) < 0)
    end_worker(Death::cut_off);
}

[[noreturn]] void refuse_jobs(std::string reason) {
  greet({.error = std::move(reason)});
  end_worker(Death::unexplained);
}

void start_and_greet(bool tuned) {
  try {
    if (!start_engine(tuned, /*in_worker=*/true))
      end_worker(Death::fatal_error);
    // A guard that cannot be set up is the machine's fault, and must not be taken for a job's.
    memory_guard().begin_job(UINT64_MAX);
    memory_guard().end_job();
  } catch (const std::bad_alloc&) {
    end_job_for_want_of_memory();
  } catch (const std::exception& error) {
    refuse_jobs(error.what());
  }
  greet({hello_of_engine()});
}

struct JobThread {
  size_t stack_size;
  bool tuned;
};

[[noreturn]] void* run_jobs(void* argument) {
  const auto& [stack_size, tuned] = *static_cast<const JobThread*>(argument);
  catch_deaths(stack_size);
  start_and_greet(tuned);
  SharedMemory mailbox_memory;
  SharedMemory inbox;
  while (true) {
    Order order{};
    receive(&order, sizeof order);
    if (!mailbox_memory)
      mailbox_memory = SharedMemory::attach(order.mailbox_id, true);
    if (!mailbox_memory)
      end_worker(Death::cut_off);
    mailbox = reinterpret_cast<Mailbox*>(mailbox_memory.data());
    stage_of_job = &mailbox->stage;
    if (inbox.id() != order.inbox_id)
      inbox = SharedMemory::attach(order.inbox_id, false);
    if (!inbox)
      end_job_for_want_of_memory();
    for (uint64_t offset = order.begin; offset < order.end;) {
      const auto& job = *reinterpret_cast<const JobHeader*>(inbox.data() + offset);
      do_job(job, order.max_memory);
      offset += job.size();
    }
    send_signal(Signal::done);
  }
}

/// From here on the kernel ends this process with its parent, which may have ended already.
void end_with_parent(std::string_view parent_id) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (std::to_string(getppid()) != parent_id)
    _exit(1);
}

/// Returns in each copy. Unlike `fork`, this makes the copy a child of the thread that asked for
/// it.
void copy_self_on_request() {
  while (const Descriptor socket = receive_descriptor(worker_socket)) {
    const auto id = static_cast<pid_t>(syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0));
    if (id == 0) {
      dup2(socket.get(), worker_socket);
      return;
    }
    if (send(worker_socket, &id, sizeof id, MSG_NOSIGNAL) < 0)
      break;
  }
  _exit(0);
}

} // namespace

// Before a call that never returns AddressSanitizer clears the stack, and a full one is too much.
[[gnu::no_sanitize_address]] void end_worker(Death death, std::string_view last_words) {
  if (mailbox != nullptr) {
    auto& kept = mailbox->last_words;
    kept[last_words.copy(kept.data(), kept.size() - 1)] = 0;
    mailbox->death = death;
  }
  _exit(static_cast<int>(death));
}

void enter_step(std::string_view step) {
  if (mailbox != nullptr)
    mailbox->step[step.copy(mailbox->step.data(), mailbox->step.size() - 1)] = 0;
}

void attach(std::string_view bytes) {
  if (!is_worker) {
    attachment_of_job->append(bytes);
    return;
  }
  if (bytes.size() > room_for_attachment)
    end_job_for_want_of_memory();
  room_for_attachment -= bytes.size();
  post_with_size(bytes, Mailbox::is_attachment);
}

void end_job_fatally(const char* reason) {
  if (!is_worker)
    throw Error(reason);
  any::flush_to_listener();
  end_worker(Death::fatal_error, reason);
}

void restart_job() {
  if (!is_worker)
    throw Error("with --in-process this LLVM cannot undo the flags of an earlier test");
  end_worker(Death::unexplained);
}

void end_job_for_want_of_memory() { end_worker(Death::out_of_memory); }

void become_worker_if_asked(int argc, char** argv) {
  if (argc < 4 || (argv[1] != worker_flag && argv[1] != template_flag))
    return;
  is_worker = true;
  end_with_parent(argv[2]);
  prctl(PR_SET_NAME, "irscan-worker");
  // A limit of 1 also keeps cores from a handler such as systemd-coredump, which ignores 0.
  for (const rlim_t size : {1, 0})
    if (const rlimit no_core{size, size}; setrlimit(RLIMIT_CORE, &no_core) == 0)
      break;
  // A terminal signals the whole process group; what follows is the parent's to decide.
  for (const int signal_number : {SIGINT, SIGHUP, SIGQUIT})
    signal(signal_number, SIG_IGN);
  std::string failure;
  try {
    load_llvm(std::vector<std::string>(argv + 4, argv + argc));
  } catch (const std::exception& error) {
    failure = error.what();
  }
  if (argv[1] == template_flag) {
    copy_self_on_request();
    end_with_parent(argv[2]);
  }
  if (!failure.empty()) {
    greet({.error = failure, .is_llvms_fault = true});
    end_worker(Death::unexplained);
  }

  // Under a cap on address space, the stack leaves most of it to the module.
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  JobThread job_thread{std::min<rlim_t>(largest_stack, address_space.rlim_cur >> 23 << 20),
                       argv[3] == std::string_view("tuned")};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, job_thread.stack_size);
  pthread_attr_setguardsize(&attributes, stack_guard);
  pthread_t thread{};
  if ((errno = pthread_create(&thread, &attributes, run_jobs, &job_thread)) != 0)
    refuse_jobs("it cannot have a thread: " + last_error());
  pthread_join(thread, nullptr);
  _exit(1);
}

} // namespace irscan
