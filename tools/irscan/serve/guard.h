// Decides whose requests are answered.
#pragma once

#include "tools/irscan/serve/http/exchange.h"
#include "tools/irscan/serve/http/message.h"

#include <optional>
#include <string>

namespace irscan {

struct Guard {
  bool is_loopback = true;
  std::string host;  ///< as typed after --host
  std::string token; ///< empty when none is needed

  /// Throws HttpError to refuse a request. A browser that brings the token in the address gets a
  /// reply that moves it into a cookie.
  std::optional<Reply> check(const HttpExchange& exchange, const Address& address) const;
};

/// Throws Error unless the file holds one token that is fit for use.
std::string read_token(const std::string& path);

} // namespace irscan
