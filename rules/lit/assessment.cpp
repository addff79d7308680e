// A command passes if its tool ends as the words before it demand (`not`, `not --crash` or none),
// and every command that checks the tool's text passes too.
#include "rules/lit/assessment.h"

#include "rules/lit/output_checks.h"
#include "rules/lit/tool_run.h"
#include "support/text.h"

#include <fmt/format.h>

namespace irscan {
namespace {

/// Only the parser gives an error the line of the module on which it stands.
bool places_an_error(std::string_view pattern) {
  return contains_text(pattern, "@LINE") && contains_text(pattern, "error:");
}

class Assessor {
public:
  Assessor(const ModuleResult& module, const LocatedUse& located, const Limits& limits)
      : module_(module), located_(located), use_(*located.use), limits_(limits),
        is_valid_(module.verdict == Verdict::valid) {}

  Assessment assess() {
    Assessment assessment = assess_reading();
    assessment.met_limit = met_limit_;
    if (is_valid_ && assessment.rank < Assessment::uncertain)
      assessment.rank = Assessment::none;
    return assessment;
  }

private:
  std::string line_of(uint32_t line) const {
    return located_.test.empty() ? fmt::format("line {}", line)
                                 : fmt::format("line {} of {}", line, located_.test);
  }

  /// Such as "line 1 runs 'not opt' on it", and then `more`.
  Assessment about_command(Assessment::Rank rank, std::string_view more = {}) const {
    const std::string_view wrapper = !use_.must_fail   ? ""
                                     : use_.must_crash ? "not --crash "
                                                       : "not ";
    return {rank,
            fmt::format("{} runs '{}{}' on it{}", line_of(use_.line), wrapper, use_.tool, more)};
  }

  Assessment assess_reading() {
    if (use_.unsupported_line != 0)
      return {Assessment::never_read,
              line_of(use_.unsupported_line) + " keeps its test from running"};
    // Valid text is in doubt only if a tool is seen to read what was made of it.
    if (!use_.altered_by.empty() && !(is_valid_ && use_.depth == ReadDepth::none))
      return {Assessment::uncertain,
              fmt::format("irscan cannot follow what '{}' makes of it for {}", use_.altered_by,
                          line_of(use_.line))};
    if (use_.depth == ReadDepth::none)
      return {Assessment::never_read,
              fmt::format("{} never reads it as IR",
                          located_.test.empty() ? "its test" : located_.test)};

    run_ = predict_run(module_, use_, located_.blank_lines);
    if (use_.relay == Relay::edited)
      return run_.rejects_module() ? about_command(Assessment::uncertain,
                                                   ", after a tool that may have dropped its fault")
                                   : Assessment();
    Assessment assessment = assess_run();
    if (use_.xfail_line != 0 && assessment.rank != Assessment::uncertain)
      return {Assessment::intended, line_of(use_.xfail_line) + " marks its test XFAIL",
              assessment.surely_passes};
    if (use_.is_fallback && assessment.rank == Assessment::violated)
      return about_command(Assessment::uncertain, ", if the command before '||' fails");
    return assessment;
  }

  Assessment assess_run() {
    if (run_.ending == Ending::unknown)
      return about_command(Assessment::uncertain, ", which may or may not stop at its fault");
    if (const std::string_view objection = object_to_ending(); !objection.empty())
      return about_command(Assessment::violated, objection);

    Assessment decisive = as_if_checks_pass();
    bool surely_passes = run_.ending != Ending::goes_on && run_.ending != Ending::failure;
    for (const OutputCheck& check : use_.checks) {
      // A tool that rejects its module writes nothing else.
      const bool is_whole =
          run_.rejects_module() || (run_.ending == Ending::success && !check.sees_output);
      Assessment assessment = is_whole ? check_whole(check) : check_start(check);
      surely_passes &= assessment.surely_passes;
      if (assessment.rank > decisive.rank)
        decisive = std::move(assessment);
      if (met_limit_)
        break;
    }
    decisive.surely_passes = surely_passes && !met_limit_;
    return decisive;
  }

  /// Empty if the tool's exit status is one that the test takes.
  std::string_view object_to_ending() const {
    if (use_.may_fail || run_.ending == Ending::goes_on)
      return {};
    if (!use_.must_fail) // `not not --crash` takes any ending but a crash
      return run_.ending == Ending::success || (use_.must_crash && run_.ending != Ending::crash)
                 ? ""
                 : ", which must succeed";
    if (run_.ending == Ending::success)
      return is_valid_                                       ? ", but LLVM accepts it"
             : module_.verdict == Verdict::broken_debug_info ? ", but that only warns of it"
                                                             : ", but that does not verify it";
    if (run_.ending == Ending::error && use_.must_crash)
      return ", but that exits with an error and does not crash";
    if (run_.ending == Ending::crash && !use_.must_crash && !use_.may_crash)
      return ", but that aborts, which takes 'not --crash'";
    return {};
  }

  Assessment as_if_checks_pass() const {
    if (is_valid_)
      return {};
    if ((module_.verdict == Verdict::fatal || use_.must_crash) && run_.ending == Ending::failure &&
        !use_.may_fail && !use_.may_crash)
      return about_command(Assessment::uncertain,
                           ", and irscan cannot tell whether that exits or aborts");
    if (run_.rejects_module())
      return about_command(Assessment::intended,
                           use_.may_fail && !use_.must_fail ? ", and lets it fail" : "");
    // The tools drop broken debug info with a warning, so a test may pass and never notice.
    if (module_.verdict == Verdict::broken_debug_info && use_.depth == ReadDepth::verifies)
      return about_command(Assessment::tolerated,
                           ", which drops its debug info; nothing checks why");
    if (use_.must_fail && !use_.may_fail && module_.verdict == Verdict::invalid)
      return about_command(Assessment::uncertain, ", which does not verify it, and may not fail");
    return about_command(Assessment::never_read, ", which does not verify it");
  }

  CheckResult run(const OutputCheck& check) {
    CheckResult result = run_check(check, use_, run_, limits_);
    met_limit_ |= result.met_limit;
    return result;
  }

  bool has_a_message(std::string_view text) const {
    return contains_text(text, debug_info_warning) ||
           std::ranges::any_of(module_.diagnostics, [&](const Diagnostic& diagnostic) {
             return contains_text(text, diagnostic.message);
           });
  }

  Assessment checks_the_warning() const {
    return about_command(Assessment::intended, " and checks the warning");
  }

  Assessment mismatch_on(uint32_t line) const {
    if (is_valid_)
      return {Assessment::violated,
              fmt::format("{} checks for a message, but LLVM accepts it", line_of(line))};
    return about_command(Assessment::violated,
                         fmt::format(", but line {} checks for another message", line));
  }

  /// The checker is given the tool's messages and nothing else.
  Assessment check_whole(const OutputCheck& check) {
    const CheckResult result = run(check);
    switch (result.kind) {
    case CheckResult::Kind::passed: {
      Assessment passed = has_a_message(result.matched) ? checks_the_warning() : Assessment();
      passed.surely_passes = run_.has_exact_words;
      return passed;
    }
    case CheckResult::Kind::refused:
      return about_command(
          Assessment::violated,
          fmt::format(", but FileCheck refuses the checks (line {})", result.line));
    case CheckResult::Kind::failed:
      if (!check.sees_errors)
        return about_command(Assessment::violated,
                             fmt::format(", but line {} is not given its messages", check.line));
      return mismatch_on(result.line);
    case CheckResult::Kind::unknown:
      break;
    }
    if (is_valid_)
      return check_start(check);
    return about_command(
        Assessment::uncertain,
        fmt::format(", and irscan cannot tell whether the check on line {} passes", result.line));
  }

  /// 0 if there is none. FileCheck holds a `CHECK-NOT` against the text only once the next check
  /// has matched, so the checks that are about later text are left out.
  uint32_t find_line_that_forbids_messages(OutputCheck check) {
    if (run_.errors.empty() || !forbids_text(check))
      return 0;
    CheckResult result = run(check);
    const auto is_left = [&](const CheckLine& line) { return line.file_line >= result.line; };
    if (!result.found_forbidden_text && result.line != check.line) {
      std::erase_if(check.check_lines, is_left);
      result = run(check);
    }
    return result.found_forbidden_text ? result.line : 0;
  }

  /// The module is valid, so a check must not wait for the reader or the verifier to refuse it.
  Assessment check_for_rejection(const OutputCheck& check) const {
    if (const uint32_t line = find_line_that_wants(check, quotes_a_rejection); line != 0)
      return {Assessment::violated,
              line_of(line) + " checks that the verifier rejects it, but LLVM accepts it"};
    const uint32_t line =
        use_.must_fail && !use_.reads_mir ? find_line_that_wants(check, places_an_error) : 0;
    if (line == 0)
      return {};
    return {Assessment::uncertain,
            line_of(line) + " seems to check for a parse error, but LLVM accepts it"};
  }

  /// After the messages comes text that irscan does not have, as in `opt -S %s 2>&1 | FileCheck
  /// %s`. Most checks are about that, so all that can be asked is whether some are about the
  /// messages.
  Assessment check_start(OutputCheck check) {
    if (const uint32_t line = find_line_that_forbids_messages(check); line != 0)
      return about_command(Assessment::violated,
                           fmt::format(", but line {} forbids its warning", line));
    if (is_valid_)
      return check_for_rejection(check);
    if (run_.errors.empty()) {
      const uint32_t line = find_line_that_wants(check, quotes_a_rejection);
      return line == 0 ? Assessment() : mismatch_on(line);
    }
    const uint32_t warning_line = find_line_that_wants(
        check, [](std::string_view pattern) { return contains_text(pattern, debug_info_warning); });
    // FileCheck looks for labels before all else, and would stop at one that is in the output.
    const auto is_label = [](const CheckLine& line) { return contains_text(line.text, "-LABEL:"); };
    check.check_lines.erase(std::ranges::find_if(check.check_lines, is_label),
                            check.check_lines.end());
    const CheckResult result = run(check);
    if (result.kind == CheckResult::Kind::failed && result.line != check.line &&
        result.line <= warning_line)
      return mismatch_on(result.line);
    if (has_a_message(result.matched))
      return checks_the_warning();
    return warning_line == 0
               ? Assessment()
               : about_command(Assessment::uncertain,
                               ", and irscan cannot tell whether its warning is checked");
  }

  const ModuleResult& module_;
  const LocatedUse& located_;
  const ModuleUse& use_;
  const Limits& limits_;
  bool is_valid_;
  ToolRun run_;
  bool met_limit_ = false;
};

} // namespace

Assessment assess(const ModuleResult& module, const LocatedUse& located, const Limits& limits) {
  return Assessor(module, located, limits).assess();
}

} // namespace irscan
