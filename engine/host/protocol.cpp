#include "engine/host/protocol.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <sys/shm.h>
#include <sys/socket.h>
#include <unistd.h>

namespace irscan {
namespace {

/// A descriptor can only travel beside some data.
struct Envelope {
  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{.msg_iov = &data,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
};

} // namespace

SharedMemory SharedMemory::create(size_t size) {
  const int id = shmget(IPC_PRIVATE, size, IPC_CREAT | 0600);
  if (id < 0)
    return {};
  SharedMemory memory = attach(id, true);
  shmctl(id, IPC_RMID, nullptr);
  memory.size_ = memory ? size : 0;
  return memory;
}

SharedMemory SharedMemory::attach(int id, bool writable) {
  SharedMemory memory;
  void* data = shmat(id, nullptr, writable ? 0 : SHM_RDONLY);
  if (reinterpret_cast<intptr_t>(data) != -1) {
    memory.id_ = id;
    memory.data_.reset(static_cast<char*>(data));
  }
  return memory;
}

void SharedMemory::Detach::operator()(char* data) const { shmdt(data); }

bool send_descriptor(int socket, const Descriptor& descriptor) {
  Envelope envelope;
  cmsghdr* header = CMSG_FIRSTHDR(&envelope.message);
  header->cmsg_len = CMSG_LEN(sizeof(int));
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  const int number = descriptor.get();
  std::memcpy(CMSG_DATA(header), &number, sizeof number);
  return TEMP_FAILURE_RETRY(sendmsg(socket, &envelope.message, MSG_NOSIGNAL)) == 1;
}

Descriptor receive_descriptor(int socket) {
  Envelope envelope;
  int number = -1;
  if (TEMP_FAILURE_RETRY(recvmsg(socket, &envelope.message, 0)) == 1)
    if (const cmsghdr* header = CMSG_FIRSTHDR(&envelope.message))
      std::memcpy(&number, CMSG_DATA(header), sizeof number);
  return Descriptor(number);
}

} // namespace irscan
