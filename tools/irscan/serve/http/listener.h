// The server's socket. It accepts connections, and gives each a thread.
#pragma once

#include "support/descriptor.h"
#include "tools/irscan/serve/http/exchange.h"

#include <cstdint>
#include <optional>
#include <semaphore.h>
#include <string>

namespace irscan {

constexpr uint16_t default_port = 8080;
/// Further clients wait in the kernel's queue until one of these ends.
constexpr int max_connections = 256;

class Listener {
public:
  /// Without a `port` it takes the default one, or any if that is in use. Throws Error.
  Listener(const std::string& host, std::optional<uint16_t> port);

  /// Whether only this machine can connect.
  bool is_loopback() const { return is_loopback_; }
  /// Such as "http://127.0.0.1:8080/".
  const std::string& url() const { return url_; }

  /// Answers requests until the program ends. If the socket fails first, it returns why. The
  /// connections' threads are never joined, so the listener and `handler` must not be destroyed.
  std::string run(HttpHandler& handler);

private:
  void start_thread(Descriptor client, HttpHandler& handler);

  Descriptor socket_;
  bool is_loopback_ = false;
  std::string url_;
  sem_t free_places_{}; ///< not std::counting_semaphore, which can miss a wake-up in libstdc++
};

/// Whether `host` is "localhost" or a loopback address in digits.
bool is_loopback_host(const std::string& host);

} // namespace irscan
