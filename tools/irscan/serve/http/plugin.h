// The line between irscan and the shared object that calls cpp-httplib. Only views cross it:
// neither side frees the other's memory or catches its exceptions.
#pragma once

#include <cstddef>
#include <string_view>

namespace irscan {

constexpr size_t max_connections = 256;
constexpr size_t max_request_line = 8192; // cpp-httplib's own limit
constexpr size_t max_request_head = 64 << 10;

/// One request and its reply.
class HttpExchange {
public:
  virtual std::string_view method() const = 0;
  /// The path and query, as they were sent.
  virtual std::string_view target() const = 0;
  /// Empty when the request has none.
  virtual std::string_view header(const char* name) const = 0;
  /// Whether the client has hung up. Any thread may ask.
  virtual bool is_abandoned() const = 0;

  virtual void add_header(std::string_view name, std::string_view value) = 0;
  virtual void reply(int status, std::string_view body) = 0;

protected:
  ~HttpExchange() = default;
};

/// Called from the thread of each connection.
class HttpHandler {
public:
  virtual void answer(HttpExchange& exchange) noexcept = 0;
  /// For a request that could not be read, with the status that says why.
  virtual void refuse(HttpExchange& exchange, int status) noexcept = 0;

protected:
  ~HttpHandler() = default;
};

/// It lives as long as the program.
class HttpServer {
public:
  /// The listening socket, or -1 with `errno` set. Port 0 means any free one.
  virtual int bind(const char* host, int port) = 0;
  /// Returns only if the socket fails.
  virtual void run(HttpHandler& handler) = 0;

protected:
  ~HttpServer() = default;
};

} // namespace irscan

extern "C" [[gnu::visibility("default")]] irscan::HttpServer* irscan_make_http_server();
