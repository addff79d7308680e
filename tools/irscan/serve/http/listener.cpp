#include "tools/irscan/serve/http/listener.h"

#include "support/descriptor.h"
#include "support/error.h"
#include "tools/irscan/plugins.h"

#include <fmt/format.h>

#include <arpa/inet.h>
#include <array>
#include <cerrno>
#include <netdb.h>

extern "C" const char irscan_http_plugin_begin[], irscan_http_plugin_end[];

namespace irscan {

static HttpServer& load_server() {
  void* make = load_plugin({irscan_http_plugin_begin, irscan_http_plugin_end},
                           "irscan_make_http_server", "the HTTP server, which needs cpp-httplib");
  return *reinterpret_cast<decltype(&irscan_make_http_server)>(make)();
}

Listener::Listener(const std::string& host, std::optional<uint16_t> port) : server_(load_server()) {
  errno = 0;
  int socket = server_.bind(host.c_str(), port.value_or(default_port));
  if (socket < 0 && !port)
    socket = server_.bind(host.c_str(), 0);
  if (socket < 0) {
    const bool has_cause = errno == EADDRINUSE || errno == EACCES;
    throw Error(fmt::format("cannot listen on {}, port {}: {}", host, port.value_or(default_port),
                            has_cause ? last_error() : "that is no address of this machine"));
  }

  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  std::array<char, NI_MAXHOST> digits{};
  std::array<char, NI_MAXSERV> bound_port{};
  if (getsockname(socket, address, &size) != 0 ||
      getnameinfo(address, size, digits.data(), digits.size(), bound_port.data(), bound_port.size(),
                  NI_NUMERICHOST | NI_NUMERICSERV) != 0)
    throw Error("cannot tell the server's address: " + last_error());
  is_loopback_ = is_loopback_host(digits.data());
  url_ = storage.ss_family == AF_INET6
             ? fmt::format("http://[{}]:{}/", digits.data(), bound_port.data())
             : fmt::format("http://{}:{}/", digits.data(), bound_port.data());
}

std::string Listener::run(HttpHandler& handler) {
  server_.run(handler);
  return "cannot accept connections: " + last_error();
}

bool is_loopback_host(const std::string& host) {
  in_addr four{};
  in6_addr six{};
  return host == "localhost" ||
         (inet_pton(AF_INET, host.c_str(), &four) == 1 && ntohl(four.s_addr) >> 24 == 127) ||
         (inet_pton(AF_INET6, host.c_str(), &six) == 1 && IN6_IS_ADDR_LOOPBACK(&six));
}

} // namespace irscan
