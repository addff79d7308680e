#include "tools/irscan/serve/site.h"

#include "support/paths.h"
#include "support/text.h"
#include "tools/irscan/serve/api/call.h"
#include "tools/irscan/serve/embedded.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <thread>

namespace irscan {
namespace {

/// openapi.yaml describes each.
constexpr std::pair<std::string_view, Reply (*)(const Call&)> routes[] = {
    {"/api/v1/search", opengrok_search_route},
    {"/api/search", search_route},
    {"/api/match", match_route},
    {"/api/xref", xref_route},
    {"/api/names", names_route},
    {"/api/file", file_route},
    {"/api/files", files_route},
    {"/api/diagnostics", diagnostics_route},
    {"/api/rules", rules_route},
    {"/api/checks", checks_route},
    {"/api/disagreements", disagreements_route},
    {"/api/lint", lint_route},
    {"/api/intrinsic", intrinsic_route},
    {"/api/overview", overview_route},
    {"/api/top", top_route},
    {"/api/complete", complete_route},
    {"/healthz", health_route},
};

constexpr std::string_view views[] = {"/",     "/search",        "/match", "/rules",
                                      "/lint", "/disagreements", "/xref"};

constexpr std::pair<std::string_view, std::string_view> media_types[] = {
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".svg", "image/svg+xml"},
    {".yaml", "application/yaml"},
};

/// With Trusted Types and no policy, the page could not turn text into markup even by mistake.
constexpr std::pair<std::string_view, std::string_view> headers_of_every_reply[] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'; trusted-types 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "no-referrer"},
    {"Cache-Control", "no-cache"},
};

Reply embedded_reply(std::string_view name, int status = 200) {
  if (const auto bytes = embedded_file(name))
    for (const auto& [suffix, type] : media_types)
      if (suffix == suffix_of(name))
        return {std::string(*bytes), type, status};
  throw HttpError(404, "the page has no such file");
}

/// The page is one document, which shows what its address asks for.
Reply route(const Call& call) {
  std::string_view path = call.address.path();
  for (const auto& [known, run] : routes)
    if (path == known)
      return run(call);
  if (is_one_of(path, views) || path.starts_with("/intrinsic/"))
    return embedded_reply("index.html");
  if (consume(path, "/xref/") || consume(path, "/more/")) {
    path = without_slashes(path);
    const bool exists = path.empty() || call.snapshot.find(path) != nullptr ||
                        !call.snapshot.files_in(path).empty();
    return embedded_reply("index.html", exists ? 200 : 404);
  }
  if (consume(path, "/raw/"))
    return raw_file_route(call, path);
  if (path == "/openapi.yaml")
    return embedded_reply(path.substr(1));
  if (consume(path, "/static/"))
    return embedded_reply(path);
  throw HttpError(404, "there is no such route; /openapi.yaml lists them");
}

/// A form that asks for the token, and then leads to the address that was refused.
Reply token_form(const Address& address) {
  std::string fields;
  llvm::raw_string_ostream html(fields);
  for (const auto& [name, value] : address.parameters()) {
    if (name == "token")
      continue;
    llvm::printHTMLEscaped(name, html << R"(<input type="hidden" name=")");
    llvm::printHTMLEscaped(value, html << R"(" value=")");
    html << "\">";
  }
  if (!address.text("token").empty())
    html << R"(<p role="alert">That token is not this server's.</p>)";
  Reply reply = embedded_reply("token.html", 401);
  reply.body.insert(reply.body.find("</form>"), fields);
  return reply;
}

Reply error_reply(int status, std::string_view message, Span where = {},
                  std::string_view parameter = {}) {
  Reply reply = json_reply([&](JsonWriter& json) {
    json.member("error", message);
    if (where.size() > 0)
      json.values("where", std::array{where.begin, where.end});
    if (!parameter.empty())
      json.member("parameter", parameter);
  });
  reply.status = status;
  return reply;
}

void send(HttpExchange& exchange, const Reply& reply) {
  exchange.add_header("Content-Type", reply.type);
  for (const auto& [name, value] : headers_of_every_reply)
    exchange.add_header(name, value);
  for (const auto& [name, value] : reply.headers)
    exchange.add_header(name, value);
  if (reply.status == 401)
    exchange.add_header("WWW-Authenticate", "Bearer");
  if (reply.status == 405)
    exchange.add_header("Allow", "GET, HEAD");
  exchange.reply(reply.status, reply.body);
}

} // namespace

Reply Site::reply_to(HttpExchange& exchange) const {
  const Deadline deadline(exchange, options_.request_seconds);
  const Address address(exchange.target());
  try {
    if (std::optional<Reply> redirection = options_.guard.check(exchange, address))
      return std::move(*redirection);
  } catch (const HttpError& refusal) {
    if (refusal.status == 401 && exchange.header("Accept").starts_with("text/html"))
      return token_form(address);
    throw;
  }
  if (exchange.method() != "GET" && exchange.method() != "HEAD")
    throw HttpError(405, "this server only answers GET and HEAD");
  // The kernel shares the cores out by thread, so many clients would starve a rescan. A request
  // that gets no permit goes ahead all the same: slow ones must not hold the others up.
  static Semaphore requests_during_a_rescan(std::max(std::thread::hardware_concurrency(), 2U));
  std::optional<Permit> permit;
  if (tree_.is_scanning() && address.path().starts_with("/api/"))
    permit.emplace(requests_during_a_rescan, std::chrono::seconds(1));
  const std::shared_ptr<const Snapshot> snapshot = tree_.snapshot();
  // The generation alone would not do, since a restarted server counts from 1 again.
  exchange.add_header("Irscan-Snapshot",
                      fmt::format("{:x}-{}", started_ns_, snapshot->generation()));
  return route({address, *snapshot, deadline, options_.verifier_source, tree_.is_scanning()});
}

void Site::answer(HttpExchange& exchange) noexcept {
  Reply reply;
  try {
    reply = reply_to(exchange);
  } catch (const HttpError& error) {
    reply = error_reply(error.status, error.what());
  } catch (const ParameterError& error) {
    reply = error_reply(400, error.what(), error.where, error.parameter);
  } catch (const QueryError& error) {
    reply = error_reply(400, error.what(), error.where);
  } catch (const std::exception& error) {
    reply = error_reply(500, error.what());
  }
  send(exchange, reply);
}

void Site::refuse(HttpExchange& exchange, int status) noexcept {
  send(exchange,
       error_reply(status, fmt::format("the request is malformed or too long: its first line and "
                                       "each header may have at most {} bytes, and all of them {}",
                                       max_request_line, max_request_head)));
}

} // namespace irscan
