// Loads the HTTP plugin, and binds its socket.
#pragma once

#include "tools/irscan/serve/http/plugin.h"

#include <cstdint>
#include <optional>
#include <string>

namespace irscan {

constexpr uint16_t default_port = 8080;

class Listener {
public:
  /// Without a `port` it takes the default one, or any if that is in use. Throws Error.
  Listener(const std::string& host, std::optional<uint16_t> port);

  bool is_loopback() const { return is_loopback_; }
  /// Such as "http://127.0.0.1:8080/".
  const std::string& url() const { return url_; }

  /// Answers requests until the program ends. If the socket fails first, it returns why.
  std::string run(HttpHandler& handler);

private:
  HttpServer& server_;
  bool is_loopback_ = false;
  std::string url_;
};

/// Whether `host` is "localhost" or a loopback address in digits.
bool is_loopback_host(const std::string& host);

} // namespace irscan
