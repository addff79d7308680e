#include "rules/lint/run_lines.h"

#include "rules/lint/comments.h"
#include "rules/lit/tools.h"
#include "support/characters.h"
#include "support/edit_distance.h"
#include "support/text.h"

#include <fmt/format.h>

namespace irscan {
namespace {

/// Programs whose exit status is their whole answer.
constexpr std::string_view predicates[] = {"grep", "egrep", "diff", "cmp",       "test",  "ls",
                                           "[",    "cat",   "lli",  "llvm-diff", "count", "stat",
                                           "rm",   "false", "cd",   "find",      "python"};

bool looks_like_command(std::string_view text) {
  return contains_text(text, "%s") || contains_text(text, "%t") || contains_text(text, "%S") ||
         contains_text(text, "FileCheck") || trim_end(text).ends_with('\\');
}

} // namespace

void find_dead_run_lines(const Comments& comments, std::vector<Finding>& findings) {
  constexpr uint32_t reach_of_a_remark = 3; // lines
  uint32_t excused_until = 0;
  for (const LeadingWord& comment : comments.words) {
    if (comment.word.size() > 24 || comment.word.size() < 2)
      continue;
    const std::string word = ascii::uppercased(comment.word);
    const bool is_remark = comment.word.size() > 3 && marks_as_disabled(word);
    if (is_remark)
      excused_until = comment.line + reach_of_a_remark;
    const bool has_colon = comment.rest.starts_with(':');
    const bool is_near = edit_distance(word, "RUN", 1) <= 1;
    const bool is_marked =
        word != "RUN" && (word.starts_with("RUN") || word.find("UN") == 1 || word.ends_with("UN"));
    if ((!is_near && !is_marked) || !looks_like_command(comment.rest) ||
        (!has_colon && (comment.word != "RUN" || is_prose(comment.rest))))
      continue;
    const bool is_crossed_out = word.find_first_of("X_-") != word.npos || word == "UN" ||
                                (word.size() > 3 && word.starts_with("RUN") && word != "RUNN");
    const std::string written = std::string(comment.word) + (has_colon ? ":" : "");
    if (written == "RUN:") {
      findings.push_back(
          {LintRule::misspelt_run, comment.line, comment.column,
           "lit stops at a line above that ends in 'END.', so this command never runs",
           "reword that line"});
    } else if (is_near && !is_crossed_out && comment.line > excused_until) {
      findings.push_back({LintRule::misspelt_run, comment.line, comment.column,
                          fmt::format("lit ignores '{}'{}, so this command never runs", written,
                                      has_colon ? "" : " without a colon right after it"),
                          "write 'RUN:'"});
    } else if (is_near || is_remark || is_crossed_out) {
      findings.push_back({LintRule::disabled_run, comment.line, comment.column,
                          fmt::format("this command is switched off with '{}'", written)});
      excused_until = std::max(excused_until, comment.line + 1);
    }
  }
}

std::vector<const ShellCommand*> find_unchecked_failures(const TestScript& script) {
  std::vector<const ShellCommand*> unchecked;
  for (size_t i = 0; i < script.commands.size(); ++i) {
    const ShellCommand& command = script.commands[i];
    if (!command.must_fail || is_filecheck(command) || command.tool.starts_with("%t") ||
        (command.tool == "llvm-dwarfdump" && command.has_flag("verify")) ||
        command.has_flag("verify_arch") || is_one_of(plain_tool_name(command.tool), predicates))
      continue;
    const auto is_kept = [](std::string_view file) { return !file.empty() && file != "/dev/null"; };
    const bool is_piped = i + 1 < script.commands.size() && script.commands[i + 1].is_piped;
    if (!is_piped && !is_kept(command.output) && !is_kept(command.error_output))
      unchecked.push_back(&command);
  }
  return unchecked;
}

bool tests_filecheck(const TestScript& script) {
  return std::ranges::any_of(script.commands, [](const ShellCommand& command) {
    return (is_filecheck(command) && (command.must_fail || command.merges_errors)) ||
           command.tool == "%ProtectFileCheckOutput";
  });
}

bool may_hide_prefixes(const TestScript& script) {
  const std::vector<std::string> prefixes = check_prefixes(script);
  const auto is_variable = [](std::string_view word) {
    return word.find_first_of("%$") != word.npos;
  };
  const auto may_be_checker = [](const ShellCommand& command) {
    return contains_text(ascii::uppercased(command.tool), "CHECK") ||
           is_whole_substitution(command) || command.tool == "sh" || command.tool == "bash";
  };
  const auto has_hidden_options = [](const ShellCommand& command) {
    return is_filecheck(command) && std::ranges::any_of(command.arguments, is_configured_word);
  };
  if (prefixes.empty())
    return std::ranges::any_of(script.commands, may_be_checker);
  return std::ranges::any_of(prefixes, is_variable) ||
         std::ranges::any_of(script.commands, has_hidden_options);
}

} // namespace irscan
