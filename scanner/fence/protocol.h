// What passes between a thread and its worker.
//
// The thread lays jobs end to end in the inbox, which the worker can only read, and sends an Order
// over their socket. The worker appends each reply to the mailbox as soon as it has it, so after a
// crash the replies there tell which job was running. It sends one byte when the mailbox is full,
// and one when the batch is done.
#pragma once

#include "scanner/fence/fence.h"

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

namespace irscan {

constexpr std::string_view worker_flag = "--run-as-worker";
/// Such a process answers each socket that it is sent with the id of a new worker on that socket.
constexpr std::string_view template_flag = "--run-as-worker-template";
constexpr int worker_socket = 3;

/// Where `enter_stage` writes for this thread's job, if it is running one.
extern constinit thread_local volatile Stage* stage_of_job;

/// Followed by the input and a NUL, then the request.
struct alignas(16) JobHeader {
  intptr_t function; ///< from `become_worker_if_asked`, as the program may load anywhere
  uint64_t input_size;
  uint64_t request_size;

  static intptr_t origin() { return reinterpret_cast<intptr_t>(&become_worker_if_asked); }

  std::string_view input() const { return {reinterpret_cast<const char*>(this + 1), input_size}; }
  std::string_view request() const { return {input().data() + input_size + 1, request_size}; }
  size_t size() const { return sizeof *this + (input_size + request_size + 16) / 16 * 16; }

  std::string run() const {
    enter_stage(Stage::parser);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<JobBatch::ErasedJob>(origin() + function)(request(), input());
  }
};

struct Order {
  int mailbox_id;
  int inbox_id;
  uint64_t begin; ///< offsets in the inbox
  uint64_t end;
  uint64_t max_memory;
};

enum class Signal : char { full, done };

/// What a worker knows of its own death.
enum class Death : uint8_t { unexplained, fatal_error, stack_overflow, out_of_memory };

struct Mailbox {
  std::atomic<uint32_t> size;
  Death death;
  Stage stage;
  std::array<char, 2048> last_words; ///< ends in a NUL
  std::array<char, 1 << 20> replies; ///< each is its size in 8 bytes, then its bytes
};

} // namespace irscan
