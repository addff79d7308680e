// A connection repeats three steps on a blocking socket:
//
//  1. Receive until the blank line that ends a request's head (its first line and its headers).
//  2. Check the head's size, and have Boost.Beast parse it.
//  3. Let the handler reply.
//
// No route takes a body, so none is ever read. A request that has one gets its reply, and then the
// connection ends. Beast is used as a parser alone: its streams need Asio, whose blocking reads
// cannot have a deadline.
#include "tools/irscan/serve/http/connection.h"

#include "support/descriptor.h"
#include "support/text.h"

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/status.hpp>
#include <fmt/format.h>

#include <array>
#include <chrono>
#include <climits>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

namespace irscan {
namespace {

namespace http = boost::beast::http;
using Clock = std::chrono::steady_clock;

/// How long a client may take to send a whole request, or to take more of a reply.
constexpr std::chrono::seconds idle_limit{10};
/// Without the first CR, so that a head whose last line lacks it gets a 400 rather than a wait.
constexpr std::string_view end_of_head = "\n\r\n";

std::string_view as_view(boost::beast::string_view text) { return {text.data(), text.size()}; }

/// Appends what arrives next to `input`. Returns false if the client hangs up, or at `deadline`.
bool receive(int socket, std::string& input, Clock::time_point deadline) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
  pollfd wanted{socket, POLLIN, 0};
  if (left.count() <= 0 || poll(&wanted, 1, int(left.count())) <= 0)
    return false;
  std::array<char, 4096> bytes;
  const ssize_t count = recv(socket, bytes.data(), bytes.size(), 0);
  input.append(bytes.data(), std::max<ssize_t>(count, 0));
  return count > 0;
}

/// Takes the next head off `input`, which holds what has arrived so far, and receives more as
/// needed. A head that is too long is cut at the limit. Returns "" if the client sends none.
std::string take_head(int socket, std::string& input) {
  const auto deadline = Clock::now() + idle_limit;
  while (input.find(end_of_head) == input.npos && input.size() < max_request_head)
    if (!receive(socket, input, deadline))
      return {};
  const size_t end = std::min(input.find(end_of_head), max_request_head - end_of_head.size());
  std::string head = input.substr(0, end + end_of_head.size());
  input.erase(0, head.size());
  return head;
}

class SocketExchange final : public HttpExchange {
public:
  explicit SocketExchange(int socket) : socket_(socket) {}

  /// Returns the status to refuse the request with, or 0 if it can be answered.
  int parse(std::string_view head) {
    for (std::string_view rest = head; !rest.empty();)
      if (const std::string_view line = take_until(rest, '\n'); line.size() >= max_request_line)
        return line.data() == head.data() ? 414 : 400;

    http::request_parser<http::empty_body> parser;
    parser.header_limit(max_request_head);
    parser.body_limit(UINT64_MAX); // a large upload should be told that its method is wrong
    boost::beast::error_code error;
    parser.put(boost::asio::buffer(head.data(), head.size()), error);
    if (error || !parser.is_header_done() || parser.get().method() == http::verb::unknown)
      return 400;
    const bool has_body = !parser.is_done() || parser.get().count("Transfer-Encoding") > 0;
    stays_open_ = parser.keep_alive() && !has_body;
    request_ = parser.release();
    return 0;
  }

  /// Whether another request can follow this one.
  bool stays_open() const { return stays_open_; }

  std::string_view method() const override { return as_view(request_.method_string()); }

  std::string_view target() const override {
    const std::string_view target = as_view(request_.target());
    return target.substr(0, target.find('#'));
  }

  std::string_view header(const char* name) const override { return as_view(request_[name]); }

  bool is_abandoned() const override {
    pollfd wanted{socket_, POLLRDHUP, 0};
    return poll(&wanted, 1, 0) > 0;
  }

  void add_header(std::string_view name, std::string_view value) override {
    reply_headers_.append(name).append(": ").append(value).append("\r\n");
  }

  void reply(int status, std::string_view body) override {
    add_header("Content-Length", std::to_string(body.size()));
    if (stays_open_)
      add_header("Keep-Alive", fmt::format("timeout={}, max={}", idle_limit.count(), INT_MAX));
    else
      add_header("Connection", "close");
    const std::string head =
        fmt::format("HTTP/1.1 {} {}\r\n{}\r\n", status,
                    as_view(http::obsolete_reason(http::int_to_status(status))), reply_headers_);
    if (request_.method() == http::verb::head)
      body = {};
    if (!write_all(socket_, head) || !write_all(socket_, body))
      stays_open_ = false;
  }

private:
  int socket_;
  http::request<http::empty_body> request_;
  std::string reply_headers_;
  bool stays_open_ = false;
};

void set_options(int socket) {
  const int on = 1; // or a short body would wait for the client to acknowledge its head
  setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  const timeval limit{.tv_sec = idle_limit.count()};
  setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

/// Closing a socket that has unread bytes resets the connection, and the client may then lose the
/// reply. So this gives a client that is still sending a second to finish.
void discard_input(int socket) {
  shutdown(socket, SHUT_WR);
  const auto deadline = Clock::now() + std::chrono::seconds(1);
  for (std::string input; receive(socket, input, deadline);)
    input.clear();
}

} // namespace

void serve_connection(int socket, HttpHandler& handler) {
  set_options(socket);
  std::string input;
  for (std::string head; !(head = take_head(socket, input)).empty();) {
    SocketExchange exchange(socket);
    if (const int status = exchange.parse(head))
      handler.refuse(exchange, status);
    else
      handler.answer(exchange);
    if (!exchange.stays_open())
      break;
  }
  discard_input(socket);
}

} // namespace irscan
