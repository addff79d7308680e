// irscan reduce: prints a small module that fails as a given one does.
#include "tools/irscan/commands.h"

#include "scanner/reduce/find_failure.h"
#include "support/descriptor.h"
#include "support/lines.h"
#include "support/stopwatch.h"
#include "tools/irscan/common_flags.h"
#include "tools/irscan/reports/destination.h"

#include <llvm/ADT/StringRef.h>

#include <csignal>
#include <filesystem>
#include <mutex>
#include <thread>
#include <unistd.h>

namespace irscan {
namespace {

using namespace reduce;

/// Keeps the best result, shows its size, and writes it at the end or on Ctrl-C.
class BestSoFar {
public:
  /// Make it before any other thread, so that only its own gets the signals.
  explicit BestSoFar(const std::string& output_path) : output_(output_path) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::thread([this, signals] {
      int signal_number = 0;
      sigwait(&signals, &signal_number);
      try {
        write("interrupted; the best so far has");
      } catch (const Error& error) {
        notice(error.what());
      }
      _exit(128 + signal_number);
    }).detach();
  }

  void set(std::string test) {
    const std::scoped_lock lock(mutex_);
    test_ = std::move(test);
    if (is_terminal_ && since_drawn_.seconds() > 0.1) {
      write_all(error_descriptor,
                fmt::format("\rReducing: {}, {}\033[K", counted(count_newlines(test_), "line"),
                            counted(test_.size(), "byte")));
      since_drawn_.lap();
    }
  }

  void write(std::string_view outcome) {
    const std::scoped_lock lock(mutex_);
    if (is_terminal_)
      write_all(error_descriptor, "\r\033[K");
    if (test_.empty())
      return;
    output_.write(output_.is_terminal() ? printable_lines(test_) : test_);
    output_.flush();
    notice(fmt::format("{} {}, after {:.1f} s", outcome, counted(count_newlines(test_), "line"),
                       since_start_.seconds()));
    test_.clear();
  }

private:
  static std::string printable_lines(llvm::StringRef text) {
    std::string shown;
    for (; !text.empty(); text = text.split('\n').second)
      shown += printable(text.split('\n').first) + '\n';
    return shown;
  }

  std::mutex mutex_;
  Output output_;
  std::string test_;
  bool is_terminal_ = isatty(error_descriptor) != 0;
  Stopwatch since_start_;
  Stopwatch since_drawn_;
};

/// Takes ":LINE" or ":LINE:COLUMN" off a path, unless a file has that very name.
uint32_t take_line(std::string& path) {
  uint32_t line = 0;
  std::error_code absent;
  for (int numbers = 0; numbers < 2 && !std::filesystem::exists(path, absent); ++numbers)
    if (const auto [rest, number] = llvm::StringRef(path).rsplit(':');
        !number.getAsInteger(10, line))
      path.resize(rest.size());
  return line;
}

/// Each module that still hangs costs a whole time limit, so a short one is tried first.
Reduced reduce_within_limits(const FoundFailure& found, BestSoFar& best) {
  Trial trial = found.trial;
  trial.limits.confirms_crashes = false;
  const double whole_limit = trial.limits.timeout_seconds;
  const bool hangs = found.start.failure.verdict == Verdict::timeout;
  const double quick =
      hangs ? 0.2 + 2e-6 * double(found.start.text.size()) : 1 + 10 * found.seconds;
  const ReduceOptions options{
      .on_better = [&](const Reduced& one) { best.set(one.as_test(trial)); }};
  for (double limit = quick;; limit *= 10) {
    trial.limits.timeout_seconds = std::min(limit, whole_limit);
    const std::optional<Reduced> reduced = reduce_failure(found.start, trial, options);
    if (!reduced && found.start.failure.verdict == Verdict::parse_error)
      throw Error(fmt::format("{}: the fault lies in how the file is saved, not in a statement: {}",
                              found.where, found.scan_says));
    if (auto result = reduced ? confirmed(*reduced, found.trial) : std::nullopt)
      return std::move(*result);
    best.set(found.start.as_test(trial));
    if (trial.limits.confirms_crashes && limit >= whole_limit)
      throw Error(found.where + ": it does not fail every time, so it cannot be reduced");
    trial.limits.confirms_crashes = true;
  }
}

} // namespace

int reduce_command(CommandLine& line) {
  ScanOptions options;
  FailureChoice choice;
  std::string path, part, variant, passes, output_path;
  line.path(
      "FILE", path, "FILE",
      "The file that fails, or - for standard input; FILE:LINE picks the error or dump there");
  line.text("--rule", choice.rule, "ID", "Keep an error of this rule (default: the first error)");
  line.text("--passes", passes, "PIPELINE", "Keep the failure of this pipeline of opt");
  line.text("--part", part, "NAME", "Take this member, dump or other part, as a scan names it");
  line.text("--variant", variant, "NAME", "Take this variant of a test, as a scan names it");
  line.path("-o,--output", output_path, "FILE", "Write the module to FILE");
  line.flag("--ignore-run-lines", options.verify.ignore_run_lines,
            "Read the file as llvm-as would");
  line.flag("--allow-incomplete-ir", options.verify.allow_incomplete_ir,
            "Accept functions without their declarations and metadata");
  add_limit_flags(line, options.limits);
  CommonFlags common(line, options.workspace);
  line.footer("Exit code: 0 with a reduced module, 2 if the file does not fail or cannot be read,\n"
              "130 after Ctrl-C, which writes the best so far.\n\n"
              "Examples:\n"
              "  irscan reduce broken.ll -o small.ll\n"
              "  irscan reduce passes.log:5120\n"
              "  irscan reduce a.bc --passes 'default<O2>' --llvm build");
  line.parse();
  if (path.empty())
    throw Error("reduce takes a FILE that fails; see 'irscan help reduce'");
  choice.line = take_line(path);
  if (std::error_code absent; std::filesystem::is_directory(path, absent))
    throw Error(path + ": it is a folder, and reduce takes one file");
  protect_file(output_path, path, "the file to reduce");
  static BestSoFar& best = *new BestSoFar(output_path); // its thread never ends
  options.workspace.paths = {path};
  options.workspace.no_index = true;
  common.apply();
  check_incomplete_ir(options.verify);
  if (line.given("--part"))
    choice.part = part;
  if (line.given("--variant"))
    choice.variant = variant;
  std::optional<Pipeline> pipeline;
  if (line.given("--passes"))
    pipeline.emplace(passes, options.limits);

  const KeepLargeWorkers keep;
  const FoundFailure found = find_failure(options, choice, pipeline ? &*pipeline : nullptr);
  const Diagnostic& error = found.start.error;
  best.set(found.start.as_test(found.trial));
  notice(fmt::format("reducing {} ({}) for {}{}", found.where,
                     counted(count_newlines(found.start.text), "line"), error.rule,
                     error.subject_suffix()));
  best.set(reduce_within_limits(found, best).as_test(found.trial));
  best.write("reduced to");
  return 0;
}

} // namespace irscan
