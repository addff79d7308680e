#include "scanner/fence/pass_descriptor.h"

#include <array>
#include <cerrno>
#include <cstring>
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
