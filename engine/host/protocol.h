// What passes between a thread and its worker.
//
// They share a socket and two blocks of memory. A worker that has started its engine sends an
// encoded `Greeting` over the socket. The thread then lays jobs end to end in the inbox, which the
// worker can only read, and sends an Order. The worker appends each reply to the mailbox as soon as
// it has it, so after a crash the replies there tell which job was running. It sends one byte when
// the mailbox is full, and one when the batch is done.
#pragma once

#include "engine/engine.h"
#include "support/descriptor.h"

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace irscan {

// A worker's arguments are one of these two flags, its parent's id, "tuned" or "any", and the
// libraries to load, if any.
constexpr std::string_view worker_flag = "--run-as-worker";
/// Such a process answers each socket that it is sent with the id of a new worker on that socket.
constexpr std::string_view template_flag = "--run-as-worker-template";
constexpr int worker_socket = 3;

/// What a worker knows of its own death. One that ends itself has this for its exit code.
enum class Death : uint8_t {
  unexplained = 1,
  fatal_error, ///< also a failed self-test
  stack_overflow,
  out_of_memory,
  grew_too_large, ///< past the limit, though perhaps by what earlier jobs left behind
  aborted,        ///< its last words are what LLVM had printed
  cut_off = 75,   ///< it lost its socket or its mailbox; LLVM's own exits have small codes
};

struct Greeting {
  Hello hello;
  std::string error; ///< why the worker can take no job
  bool is_llvms_fault = false;

  IRSCAN_FIELDS(hello, error, is_llvms_fault)
};

/// Followed by the input and a NUL, then the request.
struct alignas(16) JobHeader {
  JobNumber number;
  uint64_t input_size;
  uint64_t request_size;

  std::string_view input() const { return {reinterpret_cast<const char*>(this + 1), input_size}; }
  std::string_view request() const { return {input().data() + input_size + 1, request_size}; }
  size_t size() const { return sizeof *this + (input_size + request_size + 16) / 16 * 16; }
  std::string run() const { return run_numbered_job(number, request(), input()); }
};

struct Order {
  int mailbox_id;
  int inbox_id;
  uint64_t begin; ///< offsets in the inbox
  uint64_t end;
  uint64_t max_memory;
};

enum class Signal : char { full, done };

struct Mailbox {
  static constexpr size_t most_last_words = 4095;

  /// Set in the size of a piece of the attachment to the next reply.
  static constexpr uint64_t is_attachment = uint64_t{1} << 63;

  std::atomic<uint32_t> size;
  std::atomic<uint32_t> jobs_done;
  Death death;
  Stage stage;
  std::array<char, most_last_words + 1> last_words; ///< ends in a NUL
  std::array<char, 4096> step;                      ///< likewise
  std::array<char, 1 << 20> replies;                ///< each is its size in 8 bytes, then its bytes
};

/// Where `enter_stage` writes for this thread's job, if it is running one.
extern constinit thread_local volatile Stage* stage_of_job;

/// Where `attach` appends for a job that runs in irscan's own process.
extern constinit thread_local std::string* attachment_of_job;

/// Leaves the cause in the mailbox and exits. A signal handler may call it.
[[noreturn]] void end_worker(Death death, std::string_view last_words = {});

/// System V memory: unlike a memfd it is no file, so a limit on file size does not apply to it. It
/// is marked for removal at once, and goes with the last process that has it.
class SharedMemory {
public:
  SharedMemory() = default;
  /// Both leave it empty, with `errno` set, when they fail.
  static SharedMemory create(size_t size);
  static SharedMemory attach(int id, bool writable);

  explicit operator bool() const { return data_ != nullptr; }
  int id() const { return id_; }
  char* data() const { return data_.get(); }
  /// Known only to its creator.
  size_t size() const { return size_; }

private:
  struct Detach {
    void operator()(char* data) const;
  };

  int id_ = -1;
  std::unique_ptr<char, Detach> data_;
  size_t size_ = 0;
};

/// Hands a file descriptor to the process at the other end of a Unix socket.
bool send_descriptor(int socket, const Descriptor& descriptor);

/// Empty once the other end has closed.
Descriptor receive_descriptor(int socket);

} // namespace irscan
