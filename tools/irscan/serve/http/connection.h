// Speaks HTTP/1.1 with one client.
#pragma once

#include "tools/irscan/serve/http/exchange.h"

namespace irscan {

/// Hands each request that arrives on `socket` to `handler`. It returns when the client hangs up,
/// stalls, or sends something that no request can follow. The caller closes the socket.
void serve_connection(int socket, HttpHandler& handler);

} // namespace irscan
