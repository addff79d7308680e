#include "tools/irscan/serve/guard.h"

#include "support/characters.h"
#include "support/file_contents.h"
#include "support/lines.h"
#include "support/text.h"
#include "tools/irscan/serve/http/listener.h"

#include <fmt/format.h>

#include <algorithm>

namespace irscan {
namespace {

constexpr size_t longest_token = 512;
constexpr std::string_view cookie_start = "irscan-token=";

/// The host of a Host header: "localhost" for "LocalHost:80", and "::1" for "[::1]:80".
std::string host_name(std::string_view header) {
  const size_t colon = header.rfind(':');
  if (colon != header.npos && std::ranges::all_of(header.substr(colon + 1), ascii::is_digit))
    header = header.substr(0, colon);
  if (header.starts_with('[') && header.ends_with(']'))
    header = header.substr(1, header.size() - 2);
  return ascii::lowered(header);
}

/// Compares every byte, even after a difference, so that the time taken tells nothing of `secret`.
bool is_secret(std::string_view offered, std::string_view secret) {
  size_t difference = offered.size() ^ secret.size();
  for (size_t at = 0; at < offered.size(); ++at)
    difference |= static_cast<unsigned char>(offered[at] ^ secret[at % secret.size()]);
  return difference == 0;
}

/// Programs send `Authorization: Bearer TOKEN`, and browsers `Cookie: irscan-token=TOKEN`.
bool has_token_in_headers(const HttpExchange& exchange, std::string_view token) {
  std::string_view credentials = exchange.header("Authorization");
  if (ascii::lowered(take_until(credentials, ' ')) == "bearer" &&
      is_secret(trim(credentials), token))
    return true;
  for (std::string_view cookies = exchange.header("Cookie"); !cookies.empty();)
    if (std::string_view cookie = trim(take_until(cookies, ';'));
        consume(cookie, cookie_start) && is_secret(cookie, token))
      return true;
  return false;
}

} // namespace

std::optional<Reply> Guard::check(const HttpExchange& exchange, const Address& address) const {
  // Any web site can point its own name at 127.0.0.1 (DNS rebinding), and its scripts could then
  // read this server's replies. Their requests still carry that name in the Host header.
  if (const std::string name = host_name(exchange.header("Host"));
      is_loopback && !is_loopback_host(name) && name != ascii::lowered(host))
    throw HttpError(403, "this server answers only to localhost; the Host header names another");
  if (token.empty())
    return std::nullopt;

  std::string offered(address.text("token"));
  // A token such as "ab+cd" is pasted into the address as it is, and so decodes as "ab cd".
  std::ranges::replace(offered, ' ', '+');
  if (is_secret(offered, token) || is_secret(trim(address.text("token")), token))
    return Reply{.status = 303,
                 .headers = {{"Location", address.without("token")},
                             {"Set-Cookie", fmt::format("{}{}; Path=/; HttpOnly; SameSite=Lax",
                                                        cookie_start, token)}}};
  if (!has_token_in_headers(exchange, token))
    throw HttpError(401, "this server needs its token: send 'Authorization: Bearer TOKEN', or "
                         "open /?token=TOKEN in a browser");
  return std::nullopt;
}

std::string read_token(const std::string& path) {
  const FileContents file(path);
  if (!file)
    throw Error(fmt::format("cannot read the token in {}: {}", path, file.error()));
  const std::string_view token = trim(file.bytes().substr(byte_order_mark_size(file.bytes())));
  const auto is_allowed = [](char c) {
    return ascii::is_word(c) || std::string_view("-.~+/=").find(c) != std::string_view::npos;
  };
  if (token.empty() || token.size() > longest_token || !std::ranges::all_of(token, is_allowed))
    throw Error(fmt::format("{} must hold one token, of up to {} letters, digits and -._~+/=", path,
                            longest_token));
  return std::string(token);
}

} // namespace irscan
