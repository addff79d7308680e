#include "rules/lit/judge.h"

#include "rules/lit/expectations.h"
#include "rules/lit/tool_messages.h"
#include "support/text.h"

#include <fmt/format.h>

namespace irscan {
namespace {

/// What one use has to say. The weightiest decides.
struct Opinion {
  enum Weight {
    none,
    never_read,
    tolerated, ///< the tool may go on, but the test does not look for this fault
    untraceable,
    meant,
    violated,
  };

  Weight weight = none;
  std::string reason;
};

std::string line_of(const Witness& witness, uint32_t line) {
  return witness.test.empty() ? fmt::format("line {}", line)
                              : fmt::format("line {} of {}", line, witness.test);
}

std::string runs(const Witness& witness) {
  const Use& use = *witness.use;
  return fmt::format("{} runs '{}{}' on it", line_of(witness, use.line),
                     use.must_fail ? "not " : "", use.tool);
}

/// A check of this use that the tool's messages would not satisfy.
const Expectation* find_unmet_check(const ModuleResult& module, const Witness& witness,
                                    bool has_other_output) {
  const Use& use = *witness.use;
  // The other options of llvm-as turn on checks that irscan's verifier does not make.
  const bool may_say_more = use.tool == "llvm-as" && !use.does_nothing_else;
  const bool is_whole = knows_wording_of(use.tool) && !may_say_more && !has_other_output;
  const Transcript transcript(is_whole ? tool_messages(module, use, witness.hidden_lines)
                                       : bare_messages(module));
  for (const std::vector<Expectation>& checks : use.checks) {
    if (is_whole) {
      if (const Expectation* unmet = transcript.first_unmet(checks))
        return unmet;
    } else if (!checks.empty() && !transcript.meets_any(checks) &&
               !quotes_a_message(checks, module)) {
      return &checks.front();
    }
  }
  return nullptr;
}

bool has_checks(const Use& use) {
  return std::ranges::any_of(use.checks, [](const auto& checks) { return !checks.empty(); });
}

Opinion check_messages(const ModuleResult& module, const Witness& witness) {
  if (const Expectation* unmet = find_unmet_check(module, witness, false))
    return {Opinion::violated,
            fmt::format("{}, but line {} checks for another message", runs(witness), unmet->line)};
  return {Opinion::meant,
          runs(witness) +
              (witness.use->must_fail || witness.use->may_fail ? "" : " and checks the warning")};
}

Opinion on_valid(const Witness& witness) {
  const Use& use = *witness.use;
  if (use.scrutiny == Scrutiny::none || use.xfail_line != 0 || !use.altered_by.empty())
    return {};
  if (use.must_fail && use.does_nothing_else)
    return {Opinion::violated, runs(witness) + ", but LLVM accepts it"};
  for (const std::vector<Expectation>& checks : use.checks)
    if (const Expectation* check = find_check_for_rejection(checks))
      return {Opinion::violated,
              fmt::format("{} checks that the verifier rejects it, but LLVM accepts it",
                          line_of(witness, check->line))};
  return {};
}

/// The tools drop broken debug info with a warning, so a test may pass and never notice.
Opinion on_broken_debug_info(const ModuleResult& module, const Witness& witness) {
  const Use& use = *witness.use;
  const bool checks_only_messages =
      has_checks(use) && use.does_nothing_else && !use.checks_see_output;
  if (checks_only_messages || (use.must_fail && use.does_nothing_else))
    return check_messages(module, witness);
  if (has_checks(use) && !find_unmet_check(module, witness, true))
    return {Opinion::meant, runs(witness) + " and checks the warning"};
  return {Opinion::tolerated, runs(witness) + ", which drops its debug info; nothing checks why"};
}

Opinion on_failure(const ModuleResult& module, const Witness& witness) {
  const Use& use = *witness.use;
  if (!use.altered_by.empty())
    return {Opinion::untraceable, fmt::format("irscan cannot follow what '{}' makes of it for {}",
                                              use.altered_by, line_of(witness, use.line))};
  if (use.scrutiny == Scrutiny::none)
    return {Opinion::never_read, fmt::format("{} never reads it as IR",
                                             witness.test.empty() ? "its test" : witness.test)};
  if (use.xfail_line != 0)
    return {Opinion::meant, line_of(witness, use.xfail_line) + " marks its test XFAIL"};
  if (module.verdict == Verdict::broken_debug_info) {
    Opinion opinion = on_broken_debug_info(module, witness);
    if (opinion.weight == Opinion::meant || use.scrutiny == Scrutiny::verifies)
      return opinion;
  }
  const bool parses = module.verdict != Verdict::parse_error && module.verdict != Verdict::fatal;
  if (use.scrutiny == Scrutiny::parses && parses)
    return {Opinion::never_read, runs(witness) + ", which does not verify it"};
  if (use.must_fail || use.may_fail)
    return check_messages(module, witness);
  return {use.is_second_hand ? Opinion::tolerated : Opinion::violated,
          runs(witness) + ", which must succeed"};
}

Status status_of(Opinion::Weight weight) {
  if (weight == Opinion::never_read || weight == Opinion::meant)
    return Status::expected;
  return weight == Opinion::untraceable ? Status::unknown : Status::unexpected;
}

} // namespace

bool needs_checks(const Use& use, Verdict verdict) {
  return use.scrutiny != Scrutiny::none &&
         (verdict != Verdict::valid || use.must_fail || use.does_nothing_else);
}

void judge(ModuleResult& module, std::span<const Witness> witnesses) {
  if (module.verdict == Verdict::timeout || module.verdict == Verdict::too_large) {
    module.status = Status::unexpected;
    module.reason = "no test accounts for a module past a limit";
    return;
  }
  const bool is_valid = module.verdict == Verdict::valid;
  Opinion decisive;
  for (const Witness& witness : witnesses) {
    Opinion opinion = is_valid ? on_valid(witness) : on_failure(module, witness);
    if (opinion.weight > decisive.weight)
      decisive = std::move(opinion);
    if (decisive.weight == Opinion::violated)
      break;
  }
  module.status =
      is_valid && decisive.weight == Opinion::none ? Status::ok : status_of(decisive.weight);
  module.reason = !is_valid && witnesses.empty() ? "it has no RUN lines, and no test names it"
                                                 : std::move(decisive.reason);
}

} // namespace irscan
