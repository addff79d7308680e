#include "tools/irscan/lsp/channel.h"

#include "support/characters.h"
#include "support/descriptor.h"
#include "support/text.h"
#include "support/utf8.h"
#include "tools/irscan/lsp/parameters.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <unistd.h>

namespace irscan {
namespace {

constexpr size_t most_header_bytes = 4096;
constexpr size_t most_json_depth = 256;

/// LLVM's parser would overflow the stack.
bool is_nested_too_deeply(std::string_view json) {
  size_t depth = 0;
  bool in_string = false;
  for (size_t at = 0; at < json.size() && depth <= most_json_depth; ++at) {
    if (in_string && json[at] == '\\')
      ++at;
    else if (json[at] == '"')
      in_string = !in_string;
    else if (!in_string && is_one_of(json[at], "[{"))
      ++depth;
    else if (!in_string && is_one_of(json[at], "]}") && depth > 0)
      --depth;
  }
  return depth > most_json_depth;
}

/// Empty unless it is a number or a string.
std::string id_as_json(Parameter id) {
  JsonWriter json;
  if (id.is_text())
    json.value(id.text());
  else if (id.is_integer())
    json.value(id.integer());
  return json.take();
}

ClientMessage no_message(RequestError::Code code, const std::string& reason,
                         const std::string& id = {}) {
  return {.id = id.empty() ? "null" : id, .fault = RequestError(code, reason)};
}

/// This takes LLVM's parser rather than simdjson, which refuses half of a surrogate pair. A buffer
/// may hold one, or bytes that are not UTF-8; each becomes U+FFFD, which has the same width.
ClientMessage parse_message(std::string_view body) {
  using Code = RequestError::Code;
  if (is_nested_too_deeply(body))
    return no_message(Code::parse_error, "the message is nested too deeply");
  llvm::Expected<llvm::json::Value> parsed = llvm::json::parse(as_utf8(body));
  if (!parsed)
    return no_message(Code::parse_error,
                      "the message is not JSON: " + llvm::toString(parsed.takeError()));
  const Parameter whole(*parsed);
  if (whole["result"].exists() || whole["error"].exists())
    return {};
  ClientMessage message{id_as_json(whole["id"])};
  if (whole["id"].is_given() && message.id.empty())
    return no_message(Code::invalid_request, "the message's id is no integer or string");
  if (!whole["method"].is_text())
    return no_message(Code::invalid_request, "the message has no method", message.id);
  message.method = whole["method"].text();
  if (const Parameter uri = whole["params"]["textDocument"]["uri"]; uri.is_text())
    message.uri = uri.text();
  if (message.method == "$/cancelRequest")
    message.cancelled_id = id_as_json(whole["params"]["id"]);
  if (llvm::json::Value* params = parsed->getAsObject()->get("params"))
    message.params = std::move(*params);
  return message;
}

void send_message(const WriteJson& write_members) {
  JsonWriter json;
  json.object([&] { write_members(json.member("jsonrpc", "2.0")); });
  const std::string body = json.take();
  if (!write_all(STDOUT_FILENO, fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body)))
    throw Error("cannot write to the editor: " + last_error());
}

/// Removes the first message from `rest`, if all of it is there.
std::optional<std::string_view> take_body(std::string_view& rest) {
  std::optional<size_t> length;
  for (std::string_view header = rest.substr(0, most_header_bytes); is_one_of('\n', header);) {
    std::string_view line = trim(take_until(header, '\n'));
    const size_t body = header.data() - rest.data();
    if (line.empty() && length) {
      if (rest.size() - body < *length)
        return std::nullopt;
      return std::exchange(rest, rest.substr(body + *length)).substr(body, *length);
    }
    const bool is_field = is_one_of(':', line) && ascii::is_letter(line[0]);
    const bool is_length = ascii::lowered(take_until(line, ':')) == "content-length";
    line = trim(line);
    if (!is_field || (is_length && std::from_chars(line.begin(), line.end(), length.emplace()) !=
                                       std::from_chars_result{line.end(), std::errc()}))
      throw Error("a message does not start with 'Content-Length: N'; irscan lsp is for an editor "
                  "to run");
  }
  if (rest.size() >= most_header_bytes)
    throw Error(fmt::format("a message has a header of over {} bytes", most_header_bytes));
  return std::nullopt;
}

} // namespace

bool MessageReader::read(std::vector<ClientMessage>& messages) {
  std::array<char, 64 << 10> piece{};
  const ssize_t size = TEMP_FAILURE_RETRY(::read(STDIN_FILENO, piece.data(), piece.size()));
  if (size < 0)
    throw Error("cannot read from the editor: " + last_error());
  if (size == 0 && !trim(unread_).empty())
    throw Error("the input ends within a message");
  std::string_view rest = unread_.append(piece.data(), size);
  while (const std::optional<std::string_view> body = take_body(rest))
    messages.push_back(parse_message(*body));
  unread_.erase(0, unread_.size() - rest.size());
  return size > 0;
}

void send_result(std::string_view id, const WriteJson& write_result) {
  send_message([&](JsonWriter& json) {
    json.key("id").verbatim(id);
    write_result(json.key("result"));
  });
}

void send_error(std::string_view id, const RequestError& error) {
  send_message([&](JsonWriter& json) {
    json.key("id").verbatim(id);
    json.key("error").object(
        [&] { json.member("code", int(error.code)).member("message", error.what()); });
  });
}

void send_call(std::string_view method, const WriteJson& write_params, std::string_view id) {
  send_message([&](JsonWriter& json) {
    if (!id.empty())
      json.key("id").verbatim(id);
    json.member("method", method).key("params").object([&] { write_params(json); });
  });
}

} // namespace irscan
