// An editor for tests: it runs the real `irscan lsp`, and speaks the protocol with it.
#pragma once

#include "helpers/sandbox.h"
#include "support/descriptor.h"

#include <deque>
#include <map>
#include <optional>

namespace irscan::testing {

using Json = llvm::json::Value;
using JsonObject = llvm::json::Object;

/// A member by its path, such as "error.code" or "0.range"; null if there is none.
const Json& at(const Json& value, std::string_view path);
std::string text_at(const Json& value, std::string_view path);
/// "3:2-3:9" for a range, counted from 0 as in the protocol.
std::string range_text(const Json& range);
Json position(int line, int character);

class Editor {
public:
  /// Starts the server in the sandbox, and initializes it.
  explicit Editor(const Sandbox& box, const Words& flags = {}, std::string_view abilities = "{}");

  std::string uri_of(std::string_view name) const;

  // Messages are held back until the test waits for one, so the server gets them all at once.
  void notify(std::string_view method, Json params);
  int ask(std::string_view method, Json params);
  void send_body(std::string_view body);

  /// These throw if the message does not come.
  Json reply_to(const Json& id);
  Json await_call(std::string_view method);

  void open(std::string_view name, std::string_view text);
  void edit(std::string_view name, Json start, Json end, std::string_view text);
  /// Sends `textDocument/METHOD` about a file, with `params` besides, and gives its id.
  int ask_about(std::string_view method, std::string_view name, JsonObject params = {});
  /// The whole reply.
  Json request(std::string_view method, std::string_view name, JsonObject params = {}) {
    return reply_to(ask_about(method, name, std::move(params)));
  }
  /// Waits for those of the file's latest version.
  llvm::json::Array diagnostics(std::string_view name);

  /// Shuts the server down as an editor does.
  RunResult quit();

private:
  Json await(const std::function<bool(const Json&)>& is_wanted);
  Json read_message();

  const Sandbox& box_;
  std::optional<Process> server_;
  Descriptor to_server_;
  Descriptor from_server_;
  std::string unsent_;
  std::string unread_;
  std::deque<Json> passed_over_;
  std::map<std::string, int, std::less<>> versions_;
  int last_id_ = 0;
};

/// `text`, which must be ASCII, with an array of the protocol's edits applied.
std::string with_text_edits(std::string text, const Json& edits);

} // namespace irscan::testing
