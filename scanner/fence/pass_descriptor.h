// Hands a file descriptor to another process, over a Unix socket.
#pragma once

#include "support/descriptor.h"

namespace irscan {

bool send_descriptor(int socket, const Descriptor& descriptor);

/// Empty once the other end has closed.
Descriptor receive_descriptor(int socket);

} // namespace irscan
