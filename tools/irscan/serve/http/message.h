// What a route takes and gives: the request's address, and a reply or an error.
#pragma once

#include "support/error.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace irscan {

/// A route throws this, and the client gets the status and `{"error": message}`.
struct HttpError : Error {
  HttpError(int status, const std::string& message) : Error(message), status(status) {}

  int status;
};

struct Reply {
  std::string body;
  std::string_view type = "application/json";
  int status = 200;
  std::vector<std::pair<std::string_view, std::string>> headers;
};

constexpr size_t max_parameter_size = 2000;

/// A path and its parameters, as in `/api/search?q=op:add&limit=10`. An empty parameter counts as
/// absent, since forms send their empty fields. Methods throw HttpError for a value that is not
/// allowed.
class Address {
public:
  explicit Address(std::string_view target);

  /// With its %XX escapes decoded.
  const std::string& path() const { return path_; }

  /// The parameter's first value, or "" if it is absent.
  std::string_view text(std::string_view name) const;
  std::string_view required(std::string_view name) const;
  std::vector<std::string_view> all(std::string_view name) const;
  uint32_t number(std::string_view name, uint32_t fallback, uint32_t most = UINT32_MAX) const;
  /// The value's place among `choices`; the first is the default.
  size_t choice(std::string_view name, std::span<const std::string_view> choices) const;
  bool flag(std::string_view name) const;

  const std::vector<std::pair<std::string, std::string>>& parameters() const { return parameters_; }

  /// The path and query, encoded again, with one parameter left out.
  std::string without(std::string_view name) const;

private:
  std::string path_;
  std::vector<std::pair<std::string, std::string>> parameters_;
};

} // namespace irscan
