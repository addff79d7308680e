// What a route is given, the limits that all routes keep, and the routes.
#pragma once

#include "rules/lint/finding.h"
#include "support/stopwatch.h"
#include "tools/irscan/reports/json.h"
#include "tools/irscan/serve/http/exchange.h"
#include "tools/irscan/serve/http/message.h"
#include "tools/irscan/serve/snapshot.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <semaphore>

namespace irscan {

constexpr uint32_t max_results = 10'000;
constexpr size_t max_reply_size = 64 << 20;

/// Ends the work for a request that has run out of time or lost its client.
class Deadline {
public:
  Deadline(const HttpExchange& exchange, double seconds) : exchange_(exchange), seconds_(seconds) {}

  /// Any thread may ask. Once it is true, it stays so.
  bool has_passed() const;
  /// Throws HttpError if `has_passed` was ever true, since some result may then be incomplete.
  void check() const;

  double seconds() const { return seconds_; }
  uint64_t milliseconds_taken() const { return uint64_t(stopwatch_.seconds() * 1000); }

private:
  const HttpExchange& exchange_;
  double seconds_;
  Stopwatch stopwatch_;
  mutable std::atomic<double> last_poll_ = 0; ///< of the client's socket
  mutable std::atomic<bool> has_passed_ = false;
};

using Semaphore = std::counting_semaphore<>;

/// Holds one unit of `semaphore`, if one comes free within `timeout`.
class Permit {
public:
  Permit(Semaphore& semaphore, std::chrono::milliseconds timeout)
      : semaphore_(semaphore), is_held_(semaphore.try_acquire_for(timeout)) {}
  Permit(const Permit&) = delete;
  Permit& operator=(const Permit&) = delete;
  ~Permit() {
    if (is_held_)
      semaphore_.release();
  }

  explicit operator bool() const { return is_held_; }

private:
  Semaphore& semaphore_;
  bool is_held_;
};

struct Call {
  const Address& address;
  const Snapshot& snapshot;
  const Deadline& deadline;
  const std::string& verifier_source; ///< as given to --source
  bool is_scanning;

  /// Throws HttpError unless `path` is served. It may start with a slash, as OpenGrok's do.
  const ScannedFile& file(std::string_view path) const;
  /// The file or the files in the folder that the parameter `path` names; by default, all.
  std::span<const ScannedFile> files_at_path() const;
  SearchOptions search_options(const Query& query) const;
  /// Runs work that needs LLVM. A thread keeps its worker process for as long as it lives, so the
  /// work gets a new thread that ends with it, and only a few requests may do so at a time.
  void run_llvm(const std::function<void()>& work) const;
};

std::string_view without_slashes(std::string_view path);

/// The deepest folder that holds both paths, and so all that are sorted between them.
std::string_view common_folder(std::string_view first, std::string_view last);

/// A fault in the query or pattern that one parameter holds.
struct ParameterError : QueryError {
  ParameterError(const QueryError& error, std::string_view parameter)
      : QueryError(error), parameter(parameter) {}

  std::string_view parameter;
};

/// Runs `work`, and blames any QueryError on `parameter` unless it is blamed on another already.
auto reading(std::string_view parameter, const auto& work) {
  try {
    return work();
  } catch (const ParameterError&) {
    throw;
  } catch (const QueryError& error) {
    throw ParameterError(error, parameter);
  }
}

/// The `start` and `limit` of a list.
struct Window {
  static Window of(const Address& address, uint32_t default_limit) {
    return {address.number("start", 0), address.number("limit", default_limit, max_results)};
  }

  uint64_t end() const { return start + limit; }

  /// Writes `start`, `next` and `total`, and returns the items within the window.
  template <class Item>
  std::span<const Item> cut(JsonWriter& json, const std::vector<Item>& items) const {
    json.member("start", start).member("total", items.size());
    json.member("next", end() < items.size() ? std::optional(end()) : std::nullopt);
    return std::span(items)
        .first(std::min(end(), items.size()))
        .subspan(std::min(start, items.size()));
  }

  uint64_t start;
  uint64_t limit;
};

Reply json_reply(const std::function<void(JsonWriter&)>& write_members);

/// Writes `path`, and `address`, which keeps the bytes of a name that is not UTF-8.
void write_path(JsonWriter& json, std::string_view path);

/// Unlike in a report, every member is always there, if only as null.
void write_diagnostic(JsonWriter& json, const Diagnostic& diagnostic);

/// With its diagnostics.
void write_module_in_full(JsonWriter& json, const ModuleResult& module);

void write_skipped_files(JsonWriter& json, const std::vector<SkippedFile>& files);

/// A warning whose hint is the finding's fix.
Diagnostic as_diagnostic(const Finding& finding);

// search.cpp
Reply search_route(const Call& call);
Reply opengrok_search_route(const Call& call);
// match.cpp
Reply match_route(const Call& call);
// file.cpp
Reply file_route(const Call& call);
Reply raw_file_route(const Call& call, std::string_view path);
Reply xref_route(const Call& call);
Reply names_route(const Call& call);
// findings.cpp
Reply files_route(const Call& call);
Reply diagnostics_route(const Call& call);
Reply overview_route(const Call& call);
Reply health_route(const Call& call);
// rules.cpp
Reply rules_route(const Call& call);
Reply checks_route(const Call& call);
// disagreements.cpp
Reply disagreements_route(const Call& call);
// lint.cpp
Reply lint_route(const Call& call);
// intrinsic.cpp
Reply intrinsic_route(const Call& call);
// names.cpp
Reply top_route(const Call& call);
Reply complete_route(const Call& call);

} // namespace irscan
