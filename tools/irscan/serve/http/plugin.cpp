// cpp-httplib reads the requests and writes the replies, but the connections are kept here. Left to
// itself it would buffer a request of any length, poll idle connections a hundred times a second,
// and hide from a handler that its client has gone.
#include "tools/irscan/serve/http/plugin.h"

#include <httplib.h>

#include <poll.h>
#include <semaphore.h>
#include <utility>

namespace irscan {
namespace {

using Clock = std::chrono::steady_clock;

/// How long a client may take to send its next request.
constexpr std::chrono::seconds patience{10};

class Connection : public httplib::Stream {
public:
  explicit Connection(int socket) : socket_(socket) {}

  /// Takes in a request's line and headers, or as much of them as is allowed.
  bool await_request() {
    input_.erase(0, std::exchange(taken_, 0));
    const auto deadline = Clock::now() + patience;
    while (!has_whole_head() && input_.size() < max_request_head)
      if (!receive(deadline))
        return false;
    escape_wildcards();
    return true;
  }

  bool has_whole_head() const { return input_.find("\n\r\n") != std::string::npos; }

  /// Closing a socket with unread bytes resets it, and the client may then lose the reply.
  void hang_up() {
    shutdown(socket_, SHUT_WR);
    for (const auto deadline = Clock::now() + std::chrono::seconds(1); receive(deadline);)
      input_.clear();
    close(socket_);
  }

  ssize_t read(char* bytes, size_t size) override {
    const size_t count = input_.copy(bytes, size, taken_);
    taken_ += count;
    return ssize_t(count);
  }
  ssize_t write(const char* bytes, size_t size) override {
    return send(socket_, bytes, size, MSG_NOSIGNAL);
  }
  bool is_readable() const override { return taken_ < input_.size(); }
  bool is_writable() const override { return true; }
  void get_remote_ip_and_port(std::string&, int&) const override {}
  void get_local_ip_and_port(std::string&, int&) const override {}
  socket_t socket() const override { return socket_; }

private:
  bool receive(Clock::time_point deadline) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    pollfd wanted{socket_, POLLIN, 0};
    if (left.count() <= 0 || poll(&wanted, 1, int(left.count())) <= 0)
      return false;
    std::array<char, 4096> bytes;
    const ssize_t count = recv(socket_, bytes.data(), bytes.size(), 0);
    input_.append(bytes.data(), std::max<ssize_t>(count, 0));
    return count > 0;
  }

  /// cpp-httplib refuses a second '?' in an address, though a query may hold it as a wildcard.
  void escape_wildcards() {
    size_t line_end = std::min(input_.find('\n'), max_request_line);
    for (size_t at = input_.find('?'); at < line_end && (at = input_.find('?', at + 1)) < line_end;
         line_end += 2)
      input_.replace(at, 1, "%3F");
  }

  int socket_;
  std::string input_;
  size_t taken_ = 0;
};

/// cpp-httplib does not tell a handler which connection it serves; each has its own thread.
thread_local int current_socket = -1;
/// Whether the request was read to its end, so that another can follow it.
thread_local bool goes_on = true;

class Exchange final : public HttpExchange {
public:
  Exchange(const httplib::Request& request, httplib::Response& response)
      : request_(request), response_(response) {}

  std::string_view method() const override { return request_.method; }
  std::string_view target() const override { return request_.target; }
  std::string_view header(const char* name) const override {
    const auto found = request_.headers.find(name);
    return found == request_.headers.end() ? std::string_view() : found->second;
  }
  bool is_abandoned() const override {
    pollfd wanted{socket_, POLLRDHUP, 0};
    return poll(&wanted, 1, 0) > 0;
  }
  void add_header(std::string_view name, std::string_view value) override {
    response_.set_header(std::string(name), std::string(value));
  }
  void reply(int status, std::string_view body) override {
    response_.status = status;
    response_.body = body;
  }

private:
  const httplib::Request& request_;
  httplib::Response& response_;
  int socket_ = current_socket;
};

class Server final : public HttpServer, httplib::Server {
public:
  Server() {
    sem_init(&free_places_, 0, max_connections);
    new_task_queue = [] { return new httplib::ThreadPool(1); };
    set_tcp_nodelay(true);
    set_write_timeout(patience);
    set_keep_alive_timeout(patience.count());
    set_keep_alive_max_count(INT_MAX);
    // The default, SO_REUSEPORT, would let a second server take half of this one's requests.
    set_socket_options([](int socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
  }

  int bind(const char* host, int port) override {
    if (!bind_to_port(host, port))
      return -1;
    ::listen(svr_sock_, SOMAXCONN); // cpp-httplib lets only five connections wait
    return svr_sock_;
  }

  void run(HttpHandler& handler) override {
    set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
      Exchange exchange(request, response);
      handler.answer(exchange);
      return HandlerResponse::Handled;
    });
    set_error_handler(
        HandlerWithResponse([&](const httplib::Request& request, httplib::Response& response) {
          if (!response.body.empty())
            return HandlerResponse::Unhandled;
          Exchange exchange(request, response);
          handler.refuse(exchange, response.status);
          return HandlerResponse::Handled;
        }));
    set_post_routing_handler([](const httplib::Request&, httplib::Response& response) {
      if (!goes_on && response.headers.erase("Keep-Alive") > 0)
        response.set_header("Connection", "close");
    });
    listen_after_bind();
  }

private:
  /// A thread that ends with its connection leaves no memory or worker process behind.
  bool process_and_close_socket(socket_t socket) override {
    while (sem_wait(&free_places_) != 0) {
    }
    try {
      std::thread([this, socket] {
        converse(socket);
        sem_post(&free_places_);
      }).detach();
    } catch (const std::system_error&) {
      close(socket);
      sem_post(&free_places_);
    }
    return true;
  }

  void converse(int socket) {
    current_socket = socket;
    Connection connection(socket);
    while (goes_on && connection.await_request()) {
      bool client_is_done = false;
      goes_on = false;
      const auto prepare = [](httplib::Request& request) {
        goes_on = request.get_header_value<uint64_t>("Content-Length") == 0 &&
                  !request.has_header("Transfer-Encoding");
        request.ranges.clear();
        request.headers.erase("Accept-Encoding"); // it would compress for longer than we search
      };
      if (!process_request(connection, false, client_is_done, prepare) || client_is_done)
        break;
    }
    connection.hang_up();
  }

  sem_t free_places_{};
};

} // namespace
} // namespace irscan

irscan::HttpServer* irscan_make_http_server() { return new irscan::Server; }
