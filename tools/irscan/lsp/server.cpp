// Three threads pass events through one queue. The reader turns standard input into messages. The
// checker finds the problems of one copy of a buffer at a time. The main thread owns all the open
// files, answers requests and does all the writing, so it never waits for a slow module.
//
// The main thread looks ahead in the queue. A request is dropped if its cancellation or a change of
// its file is waiting behind it, and a file is checked only once its last waiting change is made.
// So a burst of keystrokes costs one check, without a timer that would delay a single keystroke.
#include "tools/irscan/lsp/server.h"

#include "support/terminal.h"
#include "tools/irscan/lsp/channel.h"
#include "tools/irscan/lsp/replies.h"

#include <fmt/format.h>
#include <tbb/concurrent_queue.h>

#include <algorithm>
#include <deque>
#include <map>
#include <thread>
#include <unistd.h>
#include <variant>

namespace irscan {
namespace {

using ErrorCode = RequestError::Code;

/// The main thread fills in all but the problems, and gets it back with those.
struct Check {
  std::string uri;
  uint64_t revision = 0;
  std::optional<Buffer> buffer;
  std::vector<Problem> problems;
};

struct EndOfInput {
  std::string error; ///< empty if it simply ended
};

using Event = std::variant<std::vector<ClientMessage>, Check, EndOfInput>;

/// Nothing needs saving, and workers end with their parent. The other threads may be in the middle
/// of a read or a job, so they are not waited for.
[[noreturn]] void end_server(int exit_code, std::string_view reason = {}) {
  if (!reason.empty())
    notice(reason);
  _exit(exit_code);
}

bool changes_file(const ClientMessage& message, std::string_view uri) {
  return message.uri == uri &&
         (message.method == "textDocument/didChange" || message.method == "textDocument/didClose");
}

void publish_problems(const OpenFile& file) {
  send_call("textDocument/publishDiagnostics",
            [&](JsonWriter& json) { write_problems(json, file); });
}

class LanguageServer {
public:
  explicit LanguageServer(const CheckOptions& options) : options_(options) {}

  [[noreturn]] void run();

private:
  using Messages = std::deque<ClientMessage>;

  void read_messages();
  [[noreturn]] void check_files();

  void take(Event event);
  std::optional<RequestError> reason_to_drop(const Messages::iterator& request);
  bool awaits_check(const Messages::iterator& request);
  bool handle_next_message();
  void answer(const ClientMessage& request);
  void obey(const ClientMessage& notification);
  void watch_settings() const;
  void change_file(OpenFile& file, Parameter params);
  void mark_changed(OpenFile& file);
  void start_check();
  void finish_check(Check check);

  const CheckOptions& options_;
  tbb::concurrent_bounded_queue<Event> events_;
  tbb::concurrent_bounded_queue<Check> checks_;

  Messages waiting_;
  std::optional<EndOfInput> end_of_input_;
  std::optional<ClientAbilities> client_; ///< nothing before `initialize`
  bool is_shut_down_ = false;
  std::map<std::string, OpenFile> files_; ///< by URI
  uint64_t last_revision_ = 0;
  bool is_checking_ = false;
};

void LanguageServer::read_messages() {
  std::vector<ClientMessage> messages;
  EndOfInput end;
  try {
    for (MessageReader reader; reader.read(messages);)
      events_.emplace(std::exchange(messages, {}));
  } catch (const std::exception& error) {
    end.error = error.what();
  }
  events_.emplace(std::move(messages));
  events_.emplace(std::move(end));
}

void LanguageServer::check_files() {
  const KeepLargeWorkers keep;
  for (Check check;;) {
    checks_.pop(check);
    check.problems = find_problems(*check.buffer, options_);
    check.buffer.reset();
    events_.emplace(std::move(check));
  }
}

void LanguageServer::run() {
  try {
    std::thread([this] { read_messages(); }).detach();
    std::thread([this] { check_files(); }).detach();
    for (Event event;;) {
      while (events_.try_pop(event))
        take(std::move(event));
      start_check();
      if (handle_next_message())
        continue;
      if (end_of_input_)
        end_server(!end_of_input_->error.empty() ? 2 : is_shut_down_ ? 0 : 1, end_of_input_->error);
      events_.pop(event);
      take(std::move(event));
    }
  } catch (const std::exception& error) {
    end_server(2, error.what());
  }
}

void LanguageServer::take(Event event) {
  if (auto* messages = std::get_if<std::vector<ClientMessage>>(&event))
    std::ranges::move(*messages, std::back_inserter(waiting_));
  else if (auto* check = std::get_if<Check>(&event))
    finish_check(std::move(*check));
  else
    end_of_input_ = std::get<EndOfInput>(std::move(event));
}

std::optional<RequestError> LanguageServer::reason_to_drop(const Messages::iterator& request) {
  if (request->fault || request->id.empty() || request->uri.empty())
    return request->fault;
  for (auto later = std::next(request); later != waiting_.end(); ++later) {
    if (later->cancelled_id == request->id)
      return RequestError(ErrorCode::cancelled, "the request was cancelled");
    if (changes_file(*later, request->uri))
      return RequestError(ErrorCode::content_modified, "the text has changed since");
  }
  return std::nullopt;
}

/// Such a request lets later messages pass it.
bool LanguageServer::awaits_check(const Messages::iterator& request) {
  const auto file = files_.find(request->uri);
  return request->method == code_action_method && !request->id.empty() && file != files_.end() &&
         !file->second.problems && !is_shut_down_ && !reason_to_drop(request);
}

/// False if none is ready.
bool LanguageServer::handle_next_message() {
  auto next = waiting_.begin();
  while (next != waiting_.end() && awaits_check(next))
    ++next;
  if (next == waiting_.end())
    return false;
  std::optional<RequestError> error = reason_to_drop(next);
  const ClientMessage message = std::move(*next);
  waiting_.erase(next);
  try {
    if (!error)
      message.id.empty() ? obey(message) : answer(message);
  } catch (const RequestError& refusal) {
    error = refusal;
  } catch (const std::exception& failure) {
    error = RequestError(ErrorCode::failed, failure.what());
  }
  if (error && message.id.empty())
    notice(fmt::format("{}: {}", message.method, error->what()));
  else if (error)
    send_error(message.id, *error);
  return true;
}

void LanguageServer::answer(const ClientMessage& request) {
  const Parameter params(request.params);
  if (is_shut_down_)
    throw RequestError(ErrorCode::invalid_request, "the server has been shut down");
  if (request.method == "initialize") {
    if (client_)
      throw RequestError(ErrorCode::invalid_request, "the server is initialized already");
    client_ = ClientAbilities(params["capabilities"]);
    return send_result(request.id, write_capabilities);
  }
  if (!client_)
    throw RequestError(ErrorCode::not_initialized, "'initialize' must come first");
  if (request.method == "shutdown") {
    is_shut_down_ = true;
    return send_result(request.id, [](JsonWriter& json) { json.value(std::nullopt); });
  }
  const Answerer answerer = answerer_for(request.method);
  if (answerer == nullptr)
    throw RequestError(ErrorCode::method_not_found, "irscan has no method " + request.method);
  const auto file = files_.find(request.uri);
  if (file == files_.end())
    throw RequestError(ErrorCode::invalid_params, fmt::format("'{}' is not open", request.uri));
  send_result(request.id, [&](JsonWriter& json) {
    answerer({file->second, params, *client_, options_}, json);
  });
}

void LanguageServer::obey(const ClientMessage& notification) {
  const std::string& method = notification.method;
  const Parameter params(notification.params);
  if (method == "exit")
    end_server(is_shut_down_ ? 0 : 1);
  if (!client_ || is_shut_down_)
    return;
  if (method == "initialized" && client_->watches_files) {
    watch_settings();
  } else if (method == "textDocument/didOpen") {
    files_.erase(notification.uri);
    mark_changed(files_.try_emplace(notification.uri, params["textDocument"]).first->second);
  } else if (method == "textDocument/didChange") {
    const auto file = files_.find(notification.uri);
    if (file == files_.end())
      throw Error(fmt::format("'{}' is not open", notification.uri));
    change_file(file->second, params);
  } else if (method == "textDocument/didClose" && !notification.uri.empty()) {
    files_.erase(notification.uri);
    send_call("textDocument/publishDiagnostics", [&](JsonWriter& json) {
      json.member("uri", notification.uri).key("diagnostics").array([] {});
    });
  } else if (method == "textDocument/didSave" && files_.contains(notification.uri)) {
    mark_changed(files_.at(notification.uri)); // its settings may have changed
  } else if (method == "workspace/didChangeWatchedFiles") {
    for (auto& [uri, file] : files_)
      mark_changed(file);
  }
}

void LanguageServer::watch_settings() const {
  const auto write_registration = [](JsonWriter& json) {
    json.member("id", "settings").member("method", "workspace/didChangeWatchedFiles");
    json.key("registerOptions").object([&] {
      json.objects("watchers", std::array{"**/.irscan.toml"},
                   [&](const char* glob) { json.member("globPattern", glob); });
    });
  };
  send_call(
      "client/registerCapability",
      [&](JsonWriter& json) {
        json.key("registrations").array([&] { json.object([&] { write_registration(json); }); });
      },
      "1");
}

/// After a change that cannot be made, the text is no longer the editor's, and an edit that was
/// worked out on it would damage the editor's. So the file is given up.
void LanguageServer::change_file(OpenFile& file, Parameter params) {
  mark_changed(file);
  try {
    file.change(params);
  } catch (const RequestError& error) {
    file.problems.emplace().push_back(
        {.message = fmt::format("not checked: the editor sent a faulty change, in which {}; close "
                                "the file and open it again",
                                error.what())});
    publish_problems(file);
    files_.erase(std::string(file.uri()));
  }
}

void LanguageServer::mark_changed(OpenFile& file) {
  file.revision = ++last_revision_;
  file.problems.reset();
}

/// The file that changed last goes first, since the user is looking at it.
void LanguageServer::start_check() {
  if (is_checking_ || is_shut_down_)
    return;
  const OpenFile* latest = nullptr;
  for (const auto& [uri, file] : files_) {
    const auto changes_it = [&uri = uri](const ClientMessage& message) {
      return changes_file(message, uri);
    };
    if (!file.problems && (latest == nullptr || file.revision > latest->revision) &&
        std::ranges::none_of(waiting_, changes_it))
      latest = &file;
  }
  is_checking_ = latest != nullptr;
  if (is_checking_)
    checks_.push({latest->uri(), latest->revision, latest->buffer()});
}

void LanguageServer::finish_check(Check check) {
  is_checking_ = false;
  const auto found = files_.find(check.uri);
  if (found == files_.end() || found->second.revision != check.revision)
    return;
  found->second.problems = std::move(check.problems);
  if (!is_shut_down_)
    publish_problems(found->second);
}

} // namespace

void serve_editor(const CheckOptions& options) { LanguageServer(options).run(); }

} // namespace irscan
