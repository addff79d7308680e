#include "rules/lint/run_lines.h"

#include "rules/lint/comments.h"
#include "rules/lit/file_check_command.h"
#include "rules/lit/tools.h"
#include "support/characters.h"
#include "support/edit_distance.h"
#include "support/text.h"

#include <fmt/format.h>

#include <set>

namespace irscan {
namespace {

/// Whether failing is all that a test can ask of a command, as in `not grep x %t`.
bool answers_by_exit_status(const ShellCommand& command) {
  constexpr std::string_view tools[] = {"grep", "egrep", "diff", "cmp",       "test",  "ls",
                                        "[",    "cat",   "lli",  "llvm-diff", "count", "stat",
                                        "rm",   "false", "cd",   "find",      "python"};
  return is_filecheck(command) || is_one_of(plain_tool_name(command.tool), tools) ||
         command.tool.starts_with("%t") || // a program that the test has built
         (command.tool == "llvm-dwarfdump" && command.has_flag("verify")) ||
         command.has_flag("verify_arch"); // of llvm-lipo
}

bool looks_like_command(std::string_view text) {
  return contains_text(text, "%s") || contains_text(text, "%t") || contains_text(text, "%S") ||
         contains_text(text, "FileCheck") || trim_end(text).ends_with('\\');
}

/// Whether a word in upper case starts with RUN or ?UN, or ends in UN: RUN-TODO, XUN-TODO, TODO-UN.
bool is_run_with_addition(std::string_view word) {
  return word != "RUN" && (word.starts_with("RUN") || word.find("UN") == 1 || word.ends_with("UN"));
}

/// Whether such a word was spoilt on purpose, as in XUN, R_UN, UN and RUN2. RUNN is a typo.
bool is_crossed_out_run(std::string_view word) {
  return word.find_first_of("X_-") != word.npos || word == "UN" ||
         (word.size() > 3 && word.starts_with("RUN") && word != "RUNN");
}

/// Whether a word that is one edit from RUN can be nothing else, since lit would run what follows.
/// `; FUN: load ptr %s` is a check, and `; Run: gdb %t` is advice to the reader.
bool is_surely_run(const LeadingWord& comment) {
  const bool is_slip = comment.word == ascii::uppercased(comment.word) &&
                       (comment.word.starts_with('R') || comment.word == "URN");
  return !is_prose(comment.rest) && (is_slip || contains_text(comment.rest, "FileCheck"));
}

bool has_check(std::string_view text, const std::string& prefix) {
  for (size_t at = 0; (at = find_text(text, prefix, at)) != text.npos;
       at = next_line_start(text, at))
    if (find_check_directive(line_around(text, at), {&prefix, 1}))
      return true;
  return false;
}

/// Whether the test itself is the command's check file, as against `FileCheck --input-file %s %t`.
bool takes_checks_from_test(const ShellCommand& filecheck) {
  return std::ranges::count(filecheck.arguments, "%s") >
         std::ranges::count(filecheck.values_of("input-file"), "%s");
}

/// Whether FileCheck reads checks that a program has made of the test: `pick-lines < %s > %t`.
bool preprocesses_checks(const TestScript& script) {
  const auto reads_made_file = [](const ShellCommand& command) {
    return is_filecheck(command) && !takes_checks_from_test(command) &&
           std::ranges::any_of(command.arguments, [&](std::string_view word) {
             return word.starts_with("%t") && word != command.value_of("input-file");
           });
  };
  return std::ranges::any_of(script.commands, reads_made_file) &&
         std::ranges::count(script.commands, "split-file", &ShellCommand::tool) == 0;
}

} // namespace

void find_dead_run_lines(const Comments& comments, std::vector<Finding>& findings) {
  // `; RUM: llc %s` is taken to be on purpose up to three lines below `; FIXME: crashes`, and on
  // the line after a command that is switched off.
  constexpr uint32_t lines_covered_by_fixme = 3;
  uint32_t deliberate_until = 0;
  for (const LeadingWord& comment : comments.words) {
    if (comment.word.size() > 24 || comment.word.size() < 2)
      continue;
    const std::string word = ascii::uppercased(comment.word);
    const bool is_fixme = comment.word.size() > 3 && marks_as_disabled(word);
    if (is_fixme)
      deliberate_until = comment.line + lines_covered_by_fixme;

    const bool is_near = edit_distance(word, "RUN", 1) <= 1;
    if (!is_near && !is_run_with_addition(word))
      continue;
    if (!looks_like_command(comment.rest))
      continue; // `; Run: twice`
    const bool has_colon = comment.rest.starts_with(':');
    if (!has_colon && (comment.word != "RUN" || is_prose(comment.rest)))
      continue; // `; Run opt on %s` and `; RUN this with %s`

    const bool is_crossed_out = is_crossed_out_run(word);
    const std::string written = std::string(comment.word) + (has_colon ? ":" : "");
    // `comments` has no line that lit reads, so a correct one must lie past where lit stopped.
    if (written == "RUN:") {
      findings.push_back(
          {LintRule::misspelt_run, comment.line, comment.column,
           "lit stops at a line above that ends in 'END.', so this command never runs",
           "reword that line"});
    } else if (is_near && !is_crossed_out && comment.line > deliberate_until) {
      findings.push_back({LintRule::misspelt_run, comment.line, comment.column,
                          fmt::format("lit ignores '{}'{}, so this command never runs", written,
                                      has_colon ? "" : " without a colon right after it"),
                          "write 'RUN:'"});
      if (auto edit = edit_to_directive(comment, "RUN"); edit && is_surely_run(comment))
        findings.back().edits.push_back(std::move(*edit));
    } else if (is_near || is_fixme || is_crossed_out) { // but not `; FUNC: call @f(ptr %s)`
      findings.push_back({LintRule::disabled_run, comment.line, comment.column,
                          fmt::format("this command is switched off with '{}'", written)});
      deliberate_until = std::max(deliberate_until, comment.line + 1);
    }
  }
}

void find_prefixes_without_checks(const TestScript& script, std::string_view text,
                                  std::vector<Finding>& findings) {
  constexpr size_t most_prefixes = 256; // each may cost a search of the whole text
  const auto sets_options = [](const LitLine& line) {
    return contains_text(line.body, "FILECHECK_OPTS");
  };
  if (std::ranges::any_of(script.lines, sets_options))
    return;
  std::set<std::string> seen;
  for (const ShellCommand& command : script.commands) {
    // A substitution such as `%FileCheck` may allow unused prefixes.
    if (command.tool != "FileCheck" || !takes_checks_from_test(command))
      continue;
    const std::optional<FileCheckJob> options = read_file_check_options(command);
    if (!options || options->allow_unused_prefixes || !options->comment_prefixes.empty() ||
        (options->prefixes.empty() && !options->implicit_check_not.empty()))
      continue;
    for (const std::string& prefix : check_prefixes(command))
      if (seen.size() < most_prefixes && !prefix.empty() &&
          std::ranges::all_of(prefix, is_prefix_character) && seen.insert(prefix).second &&
          !has_check(text, prefix))
        findings.push_back(
            {LintRule::prefix_without_checks, command.line, 0,
             fmt::format("the prefix '{}' is enabled and has no check, which FileCheck refuses",
                         prefix),
             "write its checks, or take it off the command"});
  }
}

std::vector<const ShellCommand*> find_unchecked_failures(const TestScript& script) {
  std::vector<const ShellCommand*> unchecked;
  for (size_t i = 0; i < script.commands.size(); ++i) {
    const ShellCommand& command = script.commands[i];
    if (!command.must_fail || answers_by_exit_status(command))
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
  // `FileCheck %s --check-prefix=$ARCH`
  const auto is_variable = [](std::string_view word) {
    return word.find_first_of("%$") != word.npos;
  };
  // `OutputCheck %s`, `%run_test` and `bash -c 'opt %s | FileCheck %s'`
  const auto may_be_checker = [](const ShellCommand& command) {
    return contains_text(ascii::uppercased(command.tool), "CHECK") ||
           is_whole_substitution(command) || command.tool == "sh" || command.tool == "bash";
  };
  // `FileCheck %s %prefixes`
  const auto has_hidden_options = [](const ShellCommand& command) {
    return is_filecheck(command) && std::ranges::any_of(command.arguments, is_configured_word);
  };
  if (prefixes.empty())
    return std::ranges::any_of(script.commands, may_be_checker);
  return std::ranges::any_of(prefixes, is_variable) || preprocesses_checks(script) ||
         std::ranges::any_of(script.commands, has_hidden_options);
}

} // namespace irscan
