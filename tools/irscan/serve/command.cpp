// irscan serve: answers searches over HTTP, and shows a web page for them.
#include "tools/irscan/commands.h"

#include "scanner/rules/coverage.h"
#include "scanner/scan/version_advice.h"
#include "tools/irscan/common_flags.h"
#include "tools/irscan/serve/http/listener.h"
#include "tools/irscan/serve/site.h"

#include <csignal>
#include <filesystem>
#include <thread>
#include <unistd.h>

namespace irscan {
namespace {

constexpr const char* footer =
    R"(It scans first, prints its address, and then follows changes to the tree until it is
interrupted. /openapi.yaml describes the API.

Examples:
  irscan serve llvm/test
  irscan serve llvm/test --port 9000 --source llvm/lib/IR/Verifier.cpp
  irscan serve --host 0.0.0.0 --token-file ~/.irscan-token)";

/// Nothing needs saving: the index is replaced in one step, and workers end with their parent.
void stop(int) { _exit(0); }

/// Runs in a thread of its own, while the main thread follows changes to the tree.
void accept_requests(Listener& listener, Site& site) {
  notice(listener.run(site));
  _exit(2);
}

} // namespace

int serve_command(CommandLine& line) {
  ScanOptions scanning;
  SiteOptions options{.guard = {.host = "127.0.0.1"}};
  uint32_t port = default_port;
  std::string token_file;
  line.list("PATH", scanning.workspace.paths, "PATH",
            "Folders or files; by default every root of the index, or else the current folder");
  line.number("--port", port, 0, UINT16_MAX,
              "Listen on this port; 0 is any free one (default: 8080 if it is free)");
  line.text("--host", options.guard.host, "ADDRESS",
            "Listen on this address (default: 127.0.0.1); any but loopback needs --token-file");
  line.text("--token-file", token_file, "FILE", "Answer only requests with the token in FILE");
  line.seconds("--request-timeout", options.request_seconds,
               "Time limit for one request (default: 10)");
  line.text("--source", options.verifier_source, "FILE",
            "Verifier.cpp or an LLVM checkout, for rule coverage (default: the tree's checkout)");
  line.flag("--ignore-run-lines", scanning.verify.ignore_run_lines,
            "Read each file as llvm-as or opt would, and call every failure unexpected");
  line.flag("--allow-incomplete-ir", scanning.verify.allow_incomplete_ir,
            "Accept functions without their declarations and metadata, as JITs print them");
  add_selection_flags(line, scanning.workspace.selection);
  add_limit_flags(line, scanning.limits);
  const CommonFlags common(line, scanning.workspace, Llvms::several);
  line.footer(footer);
  line.parse();
  common.apply();
  for (const Llvm* llvm : chosen_llvms()) // so that a later relink does not reach the server
    if (!llvm->is_builtin())
      greet_engine(scanning.limits.with(*llvm));
  check_incomplete_ir(scanning.verify);

  if (line.given("--token-file"))
    options.guard.token = read_token(token_file);
  if (!options.verifier_source.empty()) {
    catalogue_of({}, options.verifier_source); // throws now for a bad file, not at a request
    options.verifier_source = std::filesystem::absolute(options.verifier_source);
  }
  // The socket comes before the scan, so that a port in use is reported without a long wait.
  Listener listener(options.guard.host,
                    line.given("--port") ? std::optional<uint16_t>(port) : std::nullopt);
  options.guard.is_loopback = listener.is_loopback();
  if (!listener.is_loopback() && options.guard.token.empty())
    throw Error(fmt::format("other machines can reach {}, so a token is required: make one with "
                            "'openssl rand -hex 16 > FILE', and add --token-file FILE",
                            options.guard.host));

  move_above_roots(scanning.workspace);
  scanning.write_index = !scanning.workspace.no_index;
  LiveTree tree(scanning);
  Site site(tree, std::move(options));
  for (const std::string& warning : checkout_warnings(tree.snapshot()->scan()->workspace.roots))
    notice(warning);
  signal(SIGINT, stop);
  signal(SIGTERM, stop);
  Output output;
  output.print("Serving {} at {}\n", counted(tree.snapshot()->scan()->files.size(), "file"),
               listener.url());
  output.flush();
  std::thread(accept_requests, std::ref(listener), std::ref(site)).detach();
  tree.follow_changes();
}

} // namespace irscan
