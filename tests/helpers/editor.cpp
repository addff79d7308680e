#include "helpers/editor.h"

#include "support/paths.h"
#include "support/text.h"

#include <fmt/format.h>
#include <llvm/Support/FormatVariadic.h>

#include <array>
#include <fcntl.h>
#include <poll.h>
#include <ranges>
#include <stdexcept>
#include <sys/stat.h>
#include <unistd.h>

namespace irscan::testing {

const Json& at(const Json& value, std::string_view path) {
  static const Json none = nullptr;
  const Json* found = &value;
  while (found != nullptr && !path.empty()) {
    const std::string name(take_until(path, '.'));
    if (const llvm::json::Array* array = found->getAsArray())
      found = std::stoul(name) < array->size() ? &(*array)[std::stoul(name)] : nullptr;
    else
      found = found->getAsObject() != nullptr ? found->getAsObject()->get(name) : nullptr;
  }
  return found != nullptr ? *found : none;
}

std::string text_at(const Json& value, std::string_view path) {
  const Json& found = at(value, path);
  return found.getAsString() ? found.getAsString()->str() : llvm::formatv("{0}", found).str();
}

std::string range_text(const Json& range) {
  return fmt::format("{}:{}-{}:{}", text_at(range, "start.line"), text_at(range, "start.character"),
                     text_at(range, "end.line"), text_at(range, "end.character"));
}

Json position(int line, int character) {
  return JsonObject{{"line", line}, {"character", character}};
}

Editor::Editor(const Sandbox& box, const Words& flags, std::string_view abilities) : box_(box) {
  Words command{"bash", "-c", R"(exec "$0" lsp "$@" <.to-server >.from-server)",
                std::string(trim(box.shell("command -v irscan").out))};
  command.insert(command.end(), flags.begin(), flags.end());
  mkfifo(box.path(".to-server").c_str(), 0600);
  mkfifo(box.path(".from-server").c_str(), 0600);
  server_.emplace(command, box.path(), "");
  to_server_ = Descriptor(::open(box.path(".to-server").c_str(), O_WRONLY | O_CLOEXEC));
  from_server_ = Descriptor(::open(box.path(".from-server").c_str(), O_RDONLY | O_CLOEXEC));
  reply_to(ask("initialize",
               JsonObject{{"capabilities", llvm::cantFail(llvm::json::parse(abilities))}}));
  notify("initialized", JsonObject{});
}

std::string Editor::uri_of(std::string_view name) const {
  return is_one_of(':', name) ? std::string(name) : "file://" + percent_encoded(box_.path(name));
}

void Editor::send_body(std::string_view body) {
  unsent_ += fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
}

void Editor::notify(std::string_view method, Json params) {
  const Json message = JsonObject{
      {"jsonrpc", "2.0"}, {"method", std::string(method)}, {"params", std::move(params)}};
  send_body(text_at(message, ""));
}

int Editor::ask(std::string_view method, Json params) {
  const Json message = JsonObject{{"jsonrpc", "2.0"},
                                  {"id", ++last_id_},
                                  {"method", std::string(method)},
                                  {"params", std::move(params)}};
  send_body(text_at(message, ""));
  return last_id_;
}

Json Editor::read_message() {
  write_all(to_server_.get(), std::exchange(unsent_, {}));
  while (true) {
    if (const size_t end = unread_.find("\r\n\r\n"); end != unread_.npos) {
      const size_t length = std::stoul(unread_.substr(unread_.find(':') + 1, end));
      if (unread_.size() >= end + 4 + length) {
        Json message = llvm::cantFail(llvm::json::parse(unread_.substr(end + 4, length)));
        unread_.erase(0, end + 4 + length);
        return message;
      }
    }
    std::array<char, 4096> piece{};
    pollfd readable{from_server_.get(), POLLIN, 0};
    const ssize_t size =
        poll(&readable, 1, 120'000) > 0 ? read(readable.fd, piece.data(), piece.size()) : 0;
    if (size <= 0)
      throw std::runtime_error("the server says no more: " + server_->printed());
    unread_.append(piece.data(), size);
  }
}

Json Editor::await(const std::function<bool(const Json&)>& is_wanted) {
  for (size_t place = 0;; ++place) {
    if (place == passed_over_.size())
      passed_over_.push_back(read_message());
    if (is_wanted(passed_over_[place])) {
      Json message = std::move(passed_over_[place]);
      passed_over_.erase(passed_over_.begin() + place);
      return message;
    }
  }
}

Json Editor::reply_to(const Json& id) {
  return await([&](const Json& message) {
    return at(message, "method") == nullptr && at(message, "id") == id;
  });
}

Json Editor::await_call(std::string_view method) {
  return await([&](const Json& message) { return text_at(message, "method") == method; });
}

void Editor::open(std::string_view name, std::string_view text) {
  JsonObject item{{"uri", uri_of(name)},
                  {"languageId", "llvm"},
                  {"version", ++versions_[uri_of(name)]},
                  {"text", std::string(text)}};
  notify("textDocument/didOpen", JsonObject{{"textDocument", std::move(item)}});
}

void Editor::edit(std::string_view name, Json start, Json end, std::string_view text) {
  const Json change =
      JsonObject{{"range", JsonObject{{"start", std::move(start)}, {"end", std::move(end)}}},
                 {"text", std::string(text)}};
  JsonObject document{{"uri", uri_of(name)}, {"version", ++versions_[uri_of(name)]}};
  notify("textDocument/didChange",
         JsonObject{{"textDocument", std::move(document)},
                    {"contentChanges", llvm::json::Array(std::array{change})}});
}

int Editor::ask_about(std::string_view method, std::string_view name, JsonObject params) {
  params["textDocument"] = JsonObject{{"uri", uri_of(name)}};
  return ask(fmt::format("textDocument/{}", method), std::move(params));
}

llvm::json::Array Editor::diagnostics(std::string_view name) {
  const Json found = await([&](const Json& message) {
    return text_at(message, "params.uri") == uri_of(name) &&
           at(message, "params.version") == versions_.at(uri_of(name));
  });
  return *at(found, "params.diagnostics").getAsArray();
}

RunResult Editor::quit() {
  reply_to(ask("shutdown", nullptr));
  notify("exit", nullptr);
  write_all(to_server_.get(), unsent_);
  return server_->wait();
}

std::string with_text_edits(std::string text, const Json& edits) {
  if (edits.getAsArray() == nullptr)
    return "no edits";
  for (const Json& edit : *edits.getAsArray() | std::views::reverse) {
    const auto offset_of = [&](const Json& place) {
      return LineSeeker(text, 0).start_of(*at(place, "line").getAsInteger()) +
             *at(place, "character").getAsInteger();
    };
    const size_t start = offset_of(at(edit, "range.start"));
    text.replace(start, offset_of(at(edit, "range.end")) - start, text_at(edit, "newText"));
  }
  return text;
}

} // namespace irscan::testing
