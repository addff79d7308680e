// The Language Server Protocol's messages, and their way over standard input and output: a header
// with "Content-Length", an empty line, and that many bytes of JSON-RPC.
#pragma once

#include "support/error.h"
#include "support/json.h"

#include <llvm/Support/JSON.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace irscan {

/// What a request is answered with, if not a result.
struct RequestError : Error {
  enum class Code : int {
    parse_error = -32700,
    invalid_request = -32600,
    method_not_found = -32601,
    invalid_params = -32602,
    not_initialized = -32002,
    cancelled = -32800,
    content_modified = -32801,
    failed = -32803,
  };

  RequestError(Code code, const std::string& message) : Error(message), code(code) {}

  Code code;
};

struct ClientMessage {
  std::string id;     ///< as JSON; empty in a notification
  std::string method; ///< empty in the reply to a request of the server's
  llvm::json::Value params = nullptr;
  std::string uri;                   ///< of the document that it is about, if any
  std::string cancelled_id;          ///< in a `$/cancelRequest`
  std::optional<RequestError> fault; ///< why it is no message
};

class MessageReader {
public:
  /// Waits for more input, and adds the messages that it completes. False at the end of the input.
  /// Throws Error at a bad header, since nothing then says where the next message starts.
  bool read(std::vector<ClientMessage>& messages);

private:
  std::string unread_;
};

using WriteJson = std::function<void(JsonWriter&)>;

// These throw Error if standard output cannot be written.
void send_result(std::string_view id, const WriteJson& write_result);
void send_error(std::string_view id, const RequestError& error);
/// With an `id` it is a request, and without one a notification.
void send_call(std::string_view method, const WriteJson& write_params, std::string_view id = {});

} // namespace irscan
