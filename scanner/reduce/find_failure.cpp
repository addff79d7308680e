#include "scanner/reduce/find_failure.h"

#include "rules/verifier/rule_id.h"
#include "scanner/scan/reopened_file.h"
#include "support/sort_unique.h"
#include "support/stopwatch.h"
#include "support/terminal.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace irscan::reduce {
namespace {

uint32_t distance(uint32_t line, uint32_t other) {
  return std::max(line, other) - std::min(line, other);
}

class FailureFinder {
public:
  FailureFinder(const ScanOptions& options, const FailureChoice& choice, const Pipeline* pipeline)
      : options_(options), choice_(choice), pipeline_(pipeline) {}

  /// Nothing if the module does not fail as wanted. `result` is the scan's.
  std::optional<FoundFailure> examine(const ModuleSource& source, const ModuleResult& result,
                                      const std::string& path) {
    const bool is_valid = result.verdict == Verdict::valid;
    if (!is_chosen(source) ||
        (pipeline_ != nullptr ? !is_valid && result.verdict != Verdict::broken_debug_info
                              : is_valid))
      return std::nullopt;
    ++examined;
    if (pipeline_ == nullptr && pick(result.diagnostics, {}) == nullptr)
      return std::nullopt;
    FoundFailure found{.trial = {source.reading, options_.limits, pipeline_}};
    found.where = source.part.empty() ? path : fmt::format("{} [{}]", path, source.part);
    if (pipeline_ == nullptr)
      found.scan_says = pick(result.diagnostics, {})->message;
    found.start.text = text_of_module(source, result, found.where);
    for (const Reading& reading : readings_to_try(source)) {
      found.trial.reading = reading;
      const Diagnostic* error =
          pipeline_ != nullptr ? run_passes(found, source) : verify(found, source, result);
      if (error != nullptr) {
        found.start.error = *error;
        return found;
      }
    }
    if (pipeline_ == nullptr)
      throw Error(fmt::format("{}: it fails only as {}, which cannot be reduced: {}", found.where,
                              source.is_bitcode ? "bitcode" : "it was first read",
                              pick(result.diagnostics, {})->message));
    return std::nullopt;
  }

  size_t examined = 0;
  std::vector<std::string> other_rules; ///< of errors that --rule has passed over

private:
  // These two fill in how the text fails, and give the error to keep, if there is one.

  const Diagnostic* verify(FoundFailure& found, const ModuleSource& source,
                           const ModuleResult& result) {
    const Stopwatch stopwatch;
    found.start.failure = failure_of(found.start.text, found.trial, /*wants_places=*/true);
    found.seconds = stopwatch.seconds();
    const std::string& rule = pick(result.diagnostics, {})->rule;
    return found.start.failure.verdict != result.verdict
               ? nullptr
               : pick(found.start.failure.errors, &source,
                      [&](auto& one) { return one.rule == rule; });
  }

  /// As a scan does, so that watching the passes cannot make a failure of its own.
  const Diagnostic* run_passes(FoundFailure& found, const ModuleSource& source) {
    found.trial.limits = pipeline_->limits();
    const Stopwatch stopwatch;
    Failure plain = failure_of(found.start.text, found.trial);
    if (plain.errors.empty())
      return nullptr;
    ModuleResult result{.verdict = plain.verdict, .diagnostics = std::move(plain.errors)};
    pipeline_->blame(result, {.in_file = found.start.text}, {found.trial.reading});
    found.seconds = stopwatch.seconds();
    if (!result.diagnostics.front().pass.empty())
      found.trial.watch = result.verdict == Verdict::invalid ? Pipeline::Watch::verify_each
                                                             : Pipeline::Watch::steps;
    found.start.failure = {result.verdict, std::move(result.diagnostics)};
    return pick(found.start.failure.errors, &source);
  }

  bool is_chosen(const ModuleSource& source) const {
    const uint32_t last_line = source.first_line + count_newlines(source.in_file);
    return choice_.part.value_or(source.part) == source.part &&
           choice_.variant.value_or(source.variant) == source.variant &&
           (choice_.line == 0 || source.is_bitcode || !source.file_lines.empty() ||
            (choice_.line >= source.first_line && choice_.line <= last_line));
  }

  /// The first error, or that nearest to the line. With a `source`, lines are the module's.
  const Diagnostic* pick(const std::vector<Diagnostic>& errors, const ModuleSource* source,
                         const std::function<bool(const Diagnostic&)>& fits = {}) {
    const auto remoteness = [&](const Diagnostic& error) {
      return choice_.line == 0
                 ? 0
                 : distance(source ? source->file_line(error.line) : error.line, choice_.line);
    };
    const Diagnostic* best = nullptr;
    for (const Diagnostic& error : errors)
      if (error.severity != Severity::error || (fits && !fits(error)))
        continue;
      else if (!choice_.rule.empty() && !names_rule(choice_.rule, error.rule))
        other_rules.push_back(error.rule);
      else if (best == nullptr || remoteness(error) < remoteness(*best))
        best = &error;
    return best;
  }

  std::string text_of_module(const ModuleSource& source, const ModuleResult& result,
                             const std::string& where) const {
    if (!source.error.empty() || result.verdict == Verdict::too_large ||
        (source.is_bitcode && result.verdict == Verdict::parse_error))
      throw Error(fmt::format("{}: LLVM cannot read it, so there is no text to reduce: {}", where,
                              result.diagnostics.front().message));
    if (!source.is_bitcode)
      return std::string(source.bytes());
    JobOutcome printed = run_job(
        options_.limits, PrintJob{.is_bitcode = true, .keeps_debug_info = pipeline_ == nullptr},
        source.bytes());
    if (!printed.returned())
      throw Error(fmt::format("{}: LLVM cannot print it, so there is no text to reduce: {}", where,
                              printed.text));
    return std::move(printed.attachment);
  }

  /// The plainest first, since it gives the plainest RUN line.
  std::vector<Reading> readings_to_try(const ModuleSource& source) const {
    Reading by_opt = source.reading;
    by_opt.reader = Reader::opt;
    by_opt.back_end.clear();
    std::vector<Reading> readings =
        pipeline_ != nullptr
            ? std::vector{Pipeline::form_of(source).reading, by_opt}
            : std::vector{Reading{.allow_incomplete_ir = source.reading.allow_incomplete_ir,
                                  .opaque_pointers = source.reading.opaque_pointers},
                          by_opt, source.reading};
    readings.erase(std::ranges::unique(readings).begin(), readings.end());
    return readings;
  }

  const ScanOptions& options_;
  const FailureChoice& choice_;
  const Pipeline* pipeline_;
};

} // namespace

FoundFailure find_failure(const ScanOptions& options, const FailureChoice& choice,
                          const Pipeline* pipeline) {
  const ScanResult scanned = scan(options);
  const std::string& path = options.workspace.paths.front();
  if (!scanned.skipped.empty())
    throw Error(fmt::format("{}: {}", path, scanned.skipped.front().reason));
  if (scanned.files.size() != 1 || scanned.files.front().record.modules.empty())
    throw Error(fmt::format("{}: it holds no module", path));
  const ReopenedFile file(scanned, 0, options);
  if (!file.error.empty())
    throw Error(fmt::format("{}: {}", path, file.error));

  if (!scanned.version_advice.empty())
    notice(scanned.version_advice);
  FailureFinder finder(options, choice, pipeline);
  const std::vector<ModuleResult>& results = scanned.files.front().record.modules;
  // A failure that nobody meant comes before one that a test expects.
  for (const bool is_unexpected : {true, false})
    for (size_t module = 0; module < results.size(); ++module)
      if ((results[module].status == Status::unexpected) == is_unexpected)
        if (auto found = finder.examine(file.modules.sources[module], results[module], path))
          return std::move(*found);

  sort_unique(finder.other_rules);
  if (!finder.other_rules.empty())
    throw Error(fmt::format("{}: it has no error of the rule '{}', but of these:\n  {}", path,
                            choice.rule, fmt::join(finder.other_rules, "\n  ")));
  const bool is_narrowed = choice.line != 0 || choice.part || choice.variant;
  if (pipeline != nullptr && finder.examined == 0)
    throw Error(fmt::format("{}: no valid module {}to run passes on; try it without --passes", path,
                            is_narrowed ? "is at that place " : "is there "));
  throw Error(fmt::format("{}: it does not fail{}{}, so there is nothing to reduce", path,
                          is_narrowed ? " at that place" : "",
                          pipeline != nullptr ? " under these passes" : ""));
}

} // namespace irscan::reduce
