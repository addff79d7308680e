#include "rules/lit/tool_messages.h"

#include "rules/lit/posix_regex.h"
#include "support/text.h"

#include <fmt/format.h>

namespace irscan {
namespace {

constexpr std::string_view llvm_as_rejects = "does not verify as correct";
constexpr std::string_view opt_rejects = "input module is broken";
constexpr std::string_view llc_rejects = "input module cannot be verified";
constexpr std::string_view debug_info_rejected = "ignoring invalid debug info";

std::string reader_message(const Diagnostic& error, const Use& use, uint32_t hidden_lines) {
  const std::string speaker = use.tool == "llc" ? "llc: error: llc" : use.tool;
  if (error.line == 0 && use.tool == "llvm-dis")
    return fmt::format("{}: error: {}\n", speaker, error.message);
  if (error.line == 0)
    return fmt::format("{}: {}: error: {}\n", speaker, use.input_name, error.message);
  return fmt::format("{}: {}:{}:{}: error: {}\n{}\n ^\n", speaker, use.input_name,
                     error.line - hidden_lines, error.column, error.message, error.source_line);
}

} // namespace

bool knows_wording_of(std::string_view tool) {
  return tool == "llvm-as" || tool == "opt" || tool == "llc" || tool == "llvm-dis";
}

std::string tool_messages(const ModuleResult& module, const Use& use, uint32_t hidden_lines) {
  if (module.verdict == Verdict::parse_error)
    return reader_message(module.diagnostics.front(), use, hidden_lines);
  if (module.verdict == Verdict::fatal)
    return "LLVM ERROR: " + bare_messages(module);

  std::string text;
  if (module.verdict == Verdict::invalid && use.tool == "llvm-as")
    text = fmt::format("llvm-as: assembly parsed, but {}!\n", llvm_as_rejects);
  for (const Diagnostic& diagnostic : module.diagnostics)
    text += fmt::format("{}{}\n{}\n", diagnostic.severity == Severity::warning ? "warning: " : "",
                        diagnostic.message, diagnostic.detail);
  if (module.verdict == Verdict::broken_debug_info)
    return text + fmt::format("warning: {} in {}\n", debug_info_rejected, use.input_name);
  if (use.tool == "opt")
    text += fmt::format("opt: {}: error: {}!\n", use.input_name, opt_rejects);
  else if (use.tool == "llc")
    text += fmt::format("llc: error: '{}': {}\n", use.input_name, llc_rejects);
  // Said instead when the module has debug info, for then the reader verifies it.
  return text + "LLVM ERROR: Broken module found, compilation aborted!\n";
}

std::string bare_messages(const ModuleResult& module) {
  std::string text;
  for (const Diagnostic& diagnostic : module.diagnostics)
    text += diagnostic.message + '\n';
  if (module.verdict == Verdict::broken_debug_info)
    text += fmt::format("warning: {} in\n", debug_info_rejected);
  return text;
}

bool quotes_a_message(std::span<const Expectation> checks, const ModuleResult& module) {
  const auto is_quoted = [&](std::string_view message) {
    const std::string quoted = quote_regex(message);
    return std::ranges::any_of(
        checks, [&](const Expectation& check) { return contains_text(check.pattern, quoted); });
  };
  return (module.verdict == Verdict::broken_debug_info && is_quoted(debug_info_rejected)) ||
         (module.verdict == Verdict::invalid &&
          (is_quoted("module is broken") || is_quoted("Broken module"))) ||
         std::ranges::any_of(module.diagnostics, is_quoted, &Diagnostic::message);
}

const Expectation* find_check_for_rejection(std::span<const Expectation> checks) {
  for (const Expectation& check : checks)
    for (const auto words : {llvm_as_rejects, opt_rejects, llc_rejects, debug_info_rejected})
      if (contains_text(check.pattern, words))
        return &check;
  return nullptr;
}

} // namespace irscan
