// Answers each request: with a route of the API, with the page, or with an error.
#pragma once

#include "tools/irscan/serve/guard.h"
#include "tools/irscan/serve/live_tree.h"

namespace irscan {

struct SiteOptions {
  Guard guard;
  double request_seconds = 10;
  std::string verifier_source;
};

class Site final : public HttpHandler {
public:
  Site(const LiveTree& tree, SiteOptions options) : tree_(tree), options_(std::move(options)) {}

  void answer(HttpExchange& exchange) noexcept override;
  void refuse(HttpExchange& exchange, int status) noexcept override;

private:
  Reply reply_to(HttpExchange& exchange) const;

  const LiveTree& tree_;
  SiteOptions options_;
  int64_t started_ns_ = wall_clock_ns();
};

} // namespace irscan
