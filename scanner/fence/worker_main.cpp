// The worker's side of the fence: runs jobs until its thread goes away.
#include "scanner/fence/job_memory.h"
#include "scanner/fence/pass_descriptor.h"
#include "scanner/fence/protocol.h"
#include "scanner/fence/shared_memory.h"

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

constinit Mailbox* mailbox = nullptr;
constinit const char* stack_end = nullptr;

// Before a call that never returns AddressSanitizer clears the stack, and a full one is too much.
[[noreturn, gnu::no_sanitize_address]] void die(Death death, std::string_view words = {}) {
  mailbox->last_words[words.copy(mailbox->last_words.data(), mailbox->last_words.size() - 1)] = 0;
  mailbox->death = death;
  _exit(1);
}

void die_of_memory() { die(Death::out_of_memory); }

[[gnu::no_sanitize_address]] void on_segmentation_fault(int signal_number, siginfo_t* fault,
                                                        void*) {
  const auto* address = static_cast<const char*>(fault->si_addr);
  if (address >= stack_end - stack_guard && address < stack_end + stack_guard)
    die(Death::stack_overflow);
  raise(signal_number);
}

void catch_deaths(size_t stack_size) {
  stack_end = static_cast<const char*>(__builtin_frame_address(0)) - stack_size;
  static std::array<char, 64 << 10> handler_stack;
  const stack_t spare{handler_stack.data(), 0, handler_stack.size()};
  sigaltstack(&spare, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_segmentation_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
  sigaction(SIGSEGV, &action, nullptr);

  llvm::install_fatal_error_handler(
      [](void*, const char* reason, bool) { die(Death::fatal_error, reason); });
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { die_of_memory(); });
}

void send_signal(Signal signal) {
  if (send(worker_socket, &signal, 1, MSG_NOSIGNAL) != 1)
    _exit(0);
}

void receive(void* message, size_t size) {
  ssize_t received = 0;
  do
    received = recv(worker_socket, message, size, 0);
  while (received < 0 && errno == EINTR);
  if (received <= 0)
    _exit(0);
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

void run_job(const JobHeader& job, uint64_t max_memory) {
  begin_job_memory(max_memory, die_of_memory);
  try {
    const std::string reply = job.run();
    const uint64_t size = reply.size();
    post({reinterpret_cast<const char*>(&size), sizeof size});
    post(reply);
  } catch (const std::bad_alloc&) {
    die_of_memory();
  } catch (const std::exception& error) {
    die(Death::fatal_error, error.what());
  }
  end_job_memory();
}

[[noreturn]] void* run_jobs(void* stack_size) {
  catch_deaths(*static_cast<size_t*>(stack_size));
  SharedMemory mailbox_memory;
  SharedMemory inbox;
  while (true) {
    Order order{};
    receive(&order, sizeof order);
    if (!mailbox_memory)
      mailbox_memory = SharedMemory::attach(order.mailbox_id, true);
    if (!mailbox_memory)
      _exit(1);
    mailbox = reinterpret_cast<Mailbox*>(mailbox_memory.data());
    stage_of_job = &mailbox->stage;
    if (inbox.id() != order.inbox_id)
      inbox = SharedMemory::attach(order.inbox_id, false);
    if (!inbox)
      die_of_memory();
    for (uint64_t offset = order.begin; offset < order.end;) {
      const auto& job = *reinterpret_cast<const JobHeader*>(inbox.data() + offset);
      run_job(job, order.max_memory);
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
    send(worker_socket, &id, sizeof id, MSG_NOSIGNAL);
  }
  _exit(0);
}

} // namespace

void become_worker_if_asked(int argc, char** argv) {
  if (argc != 3 || (argv[1] != worker_flag && argv[1] != template_flag))
    return;
  end_with_parent(argv[2]);
  prctl(PR_SET_NAME, "irscan-worker");
  // A limit of 1 also keeps cores from a handler such as systemd-coredump, which ignores 0.
  for (const rlim_t size : {1, 0})
    if (const rlimit no_core{size, size}; setrlimit(RLIMIT_CORE, &no_core) == 0)
      break;
  // A terminal signals the whole process group; what follows is the parent's to decide.
  for (const int signal_number : {SIGINT, SIGHUP, SIGQUIT})
    signal(signal_number, SIG_IGN);
  if (argv[1] == template_flag) {
    copy_self_on_request();
    end_with_parent(argv[2]);
  }

  // Under a cap on address space, the stack leaves most of it to the module.
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  size_t stack_size = std::min<rlim_t>(largest_stack, address_space.rlim_cur >> 23 << 20);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_size);
  pthread_attr_setguardsize(&attributes, stack_guard);
  pthread_t thread{};
  if (pthread_create(&thread, &attributes, run_jobs, &stack_size) == 0)
    pthread_join(thread, nullptr);
  _exit(1);
}

} // namespace irscan
