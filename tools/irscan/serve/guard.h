// Decides whose requests are answered, by the Host header and the token.
#pragma once

#include "tools/irscan/serve/http/exchange.h"
#include "tools/irscan/serve/http/message.h"

#include <optional>
#include <string>

namespace irscan {

struct Guard {
  bool is_loopback = true; ///< whether only this machine can connect
  std::string host;        ///< as typed after --host
  std::string token;       ///< empty when none is needed

  /// Returns nothing if the request may go on, and throws HttpError to refuse it. For an address
  /// with `?token=TOKEN` it returns a redirection, which moves the token into a cookie.
  std::optional<Reply> check(const HttpExchange& exchange, const Address& address) const;
};

/// Throws Error unless the file holds one token, of characters that are safe in a header.
std::string read_token(const std::string& path);

} // namespace irscan
