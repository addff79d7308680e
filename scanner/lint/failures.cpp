#include "scanner/lint/failures.h"

#include "rules/lint/run_lines.h"
#include "scanner/scan/verify.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

namespace irscan {
namespace {

class FailureLinter {
public:
  FailureLinter(const LitTest& test, std::span<const ModuleSource> modules, std::string_view text,
                const Limits& limits, std::vector<Finding>& findings)
      : test_(test), script_(test.script()), modules_(modules), text_(text), limits_(limits),
        findings_(findings) {}

  /// Reports `RUN: not llvm-as %s`, and quotes the error that the test could check for.
  void find_unchecked() {
    const std::vector<const ShellCommand*> commands = find_unchecked_failures(script_);
    std::map<uint32_t, size_t> module_on_line;
    for (size_t i = 0; i < modules_.size() && !commands.empty(); ++i)
      for (const ModuleUse& use : test_.uses_of(i, Verdict::valid))
        if (use.must_fail && use.depth != ReadDepth::none)
          module_on_line.emplace(use.line, i);
    uint32_t last_line = 0;
    for (const ShellCommand* command : commands) {
      if (std::exchange(last_line, command->line) == command->line)
        continue;
      const auto module = module_on_line.find(command->line);
      const Diagnostic* error = module == module_on_line.end() ? nullptr : error_of(module->second);
      findings_.push_back(
          {LintRule::unchecked_failure, command->line, 0,
           fmt::format("nothing checks why '{}' fails, so any error passes the test",
                       command->tool),
           error ? fmt::format("add '2>&1 | FileCheck %s' and check the message, which is now: {}",
                               error->message)
                 : "add '2>&1 | FileCheck %s' and check the message"});
    }
  }

  /// Reports an XFAIL test in which a command that should succeed already rejects the module.
  void find_early_xfail() {
    for (size_t i = 0; i < modules_.size(); ++i) {
      const Diagnostic* error = error_of(i);
      if (!error)
        continue;
      const ReadDepth needed =
          results_[i].verdict == Verdict::invalid ? ReadDepth::verifies : ReadDepth::parses;
      if (std::ranges::none_of(test_.uses_of(i, Verdict::valid), [&](const ModuleUse& use) {
            return use.depth >= needed && !use.must_fail && use.altered_by.empty();
          }))
        continue;
      findings_.push_back(
          {LintRule::xfail_dies_early, script_.xfail_line, 0,
           fmt::format("this XFAIL test fails before it tests anything: {}", error->message),
           error->line == 0 ? "mend the IR" : fmt::format("mend the IR on line {}", error->line)});
      return;
    }
  }

private:
  /// The first error of a module, which is verified when first asked for; null if it is accepted.
  const Diagnostic* error_of(size_t module) {
    if (!results_.contains(module))
      results_[module] = verify_alone(modules_[module], text_, limits_);
    const ModuleResult& result = results_[module];
    const auto error =
        std::ranges::find(result.diagnostics, Severity::error, &Diagnostic::severity);
    const bool stops_tool =
        result.verdict != Verdict::broken_debug_info && error != result.diagnostics.end();
    return stops_tool ? &*error : nullptr;
  }

  const LitTest& test_;
  const TestScript& script_;
  std::span<const ModuleSource> modules_;
  std::string_view text_;
  const Limits& limits_;
  std::vector<Finding>& findings_;
  std::map<size_t, ModuleResult> results_;
};

} // namespace

void lint_failures(const LitTest& test, std::span<const ModuleSource> modules,
                   std::string_view text, const Limits& limits, std::vector<Finding>& findings) {
  FailureLinter linter(test, modules, text, limits, findings);
  linter.find_unchecked();
  if (test.script().xfail_line != 0)
    linter.find_early_xfail();
}

} // namespace irscan
