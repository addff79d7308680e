#include "tools/irscan/serve/http/listener.h"

#include "support/error.h"
#include "tools/irscan/serve/http/connection.h"

#include <fmt/format.h>

#include <arpa/inet.h>
#include <array>
#include <cerrno>
#include <csignal>
#include <memory>
#include <netdb.h>
#include <thread>

namespace irscan {
namespace {

/// Listens on the first of the host's addresses that allows it. On failure `errno` says why.
Descriptor listen_on(const std::string& host, uint16_t port) {
  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const char* name = host.empty() ? nullptr : host.c_str(); // null means loopback
  if (getaddrinfo(name, std::to_string(port).c_str(), &wanted, &found) != 0) {
    errno = EADDRNOTAVAIL;
    return Descriptor();
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> addresses(found, freeaddrinfo);
  for (const addrinfo* address = found; address != nullptr; address = address->ai_next) {
    Descriptor listening(socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const int on = 1;
    const int off = 0;
    // A server that is started again can have its port at once, and "::" takes IPv4 clients too.
    setsockopt(listening.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (address->ai_family == AF_INET6)
      setsockopt(listening.get(), IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof off);
    if (bind(listening.get(), address->ai_addr, address->ai_addrlen) == 0 &&
        listen(listening.get(), SOMAXCONN) == 0)
      return listening;
  }
  return Descriptor();
}

} // namespace

Listener::Listener(const std::string& host, std::optional<uint16_t> port)
    : socket_(listen_on(host, port.value_or(default_port))) {
  if (!socket_ && !port)
    socket_ = listen_on(host, 0);
  if (!socket_) {
    const bool has_cause = errno == EADDRINUSE || errno == EACCES;
    throw Error(fmt::format("cannot listen on {}, port {}: {}", host, port.value_or(default_port),
                            has_cause ? last_error() : "that is no address of this machine"));
  }
  signal(SIGPIPE, SIG_IGN); // writing to a client that has gone must not end the server
  sem_init(&free_places_, 0, max_connections);

  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  std::array<char, NI_MAXHOST> digits{};
  std::array<char, NI_MAXSERV> bound_port{};
  if (getsockname(socket_.get(), address, &size) != 0 ||
      getnameinfo(address, size, digits.data(), digits.size(), bound_port.data(), bound_port.size(),
                  NI_NUMERICHOST | NI_NUMERICSERV) != 0)
    throw Error("cannot tell the server's address: " + last_error());
  is_loopback_ = is_loopback_host(digits.data());
  url_ = storage.ss_family == AF_INET6
             ? fmt::format("http://[{}]:{}/", digits.data(), bound_port.data())
             : fmt::format("http://{}:{}/", digits.data(), bound_port.data());
}

std::string Listener::run(HttpHandler& handler) {
  for (;;) {
    while (sem_wait(&free_places_) != 0) { // a signal interrupted it
    }
    if (Descriptor client(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC)); client) {
      start_thread(std::move(client), handler);
      continue;
    }
    if (errno == EBADF || errno == EINVAL)
      return "cannot accept connections: " + last_error();
    // Other failures pass: a client gave up, or the process has no descriptor to spare just now.
    sem_post(&free_places_);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

/// There is no pool of threads: one that ends with its connection leaves no memory and no worker
/// process behind.
void Listener::start_thread(Descriptor client, HttpHandler& handler) {
  try {
    std::thread([this, &handler, client = std::move(client)] {
      serve_connection(client.get(), handler);
      sem_post(&free_places_);
    }).detach();
  } catch (const std::system_error&) { // the system has no thread to spare, so drop this client
    sem_post(&free_places_);
  }
}

bool is_loopback_host(const std::string& host) {
  in_addr four{};
  in6_addr six{};
  return host == "localhost" ||
         (inet_pton(AF_INET, host.c_str(), &four) == 1 && ntohl(four.s_addr) >> 24 == 127) ||
         (inet_pton(AF_INET6, host.c_str(), &six) == 1 && IN6_IS_ADDR_LOOPBACK(&six));
}

} // namespace irscan
