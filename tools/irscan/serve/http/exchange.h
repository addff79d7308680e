// What the site sees of HTTP: one request, and the means to reply to it.
#pragma once

#include <cstddef>
#include <string_view>

namespace irscan {

/// The limit for a request's first line and for each header, line ends included.
constexpr size_t max_request_line = 8192;
/// The limit for all of those lines together.
constexpr size_t max_request_head = 64 << 10;

/// One request and its reply. This is an interface so that only connection.cpp has to include
/// Boost.Beast, which is slow to compile.
class HttpExchange {
public:
  virtual std::string_view method() const = 0;
  /// The path and query, still percent-encoded.
  virtual std::string_view target() const = 0;
  /// Empty when the request has no such header.
  virtual std::string_view header(const char* name) const = 0;
  /// Whether the client has hung up. Any thread may ask.
  virtual bool is_abandoned() const = 0;

  /// Adds a header to the reply. `value` must hold no line end.
  virtual void add_header(std::string_view name, std::string_view value) = 0;
  /// Sends the reply. Call it once, after the headers are added.
  virtual void reply(int status, std::string_view body) = 0;

protected:
  ~HttpExchange() = default;
};

/// Replies to requests. Each connection calls it from a thread of its own.
class HttpHandler {
public:
  virtual void answer(HttpExchange& exchange) noexcept = 0;
  /// Replies to a request that is malformed (status 400) or whose first line is too long (414).
  virtual void refuse(HttpExchange& exchange, int status) noexcept = 0;

protected:
  ~HttpHandler() = default;
};

} // namespace irscan
