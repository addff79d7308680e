// irscan runs neither the tool nor its checkers. It gives the text that the tool would write
// (tool_run.h) to LLVM's FileCheck library, in a worker, and to its own `grep`, `sed` and `count`.
// Where irscan may lack a part of the real text, a check is `unknown` if it fails for want of that
// part, or if it passes but forbids some text.
#include "rules/lit/output_checks.h"

#include "index/lex/lit/checks.h"
#include "rules/lit/file_check_command.h"
#include "rules/lit/sed.h"
#include "rules/lit/tools.h"
#include "support/paths.h"
#include "support/text.h"

#include <charconv>
#include <utility>

namespace irscan {
namespace {

StoredCommand keep_command(const ShellCommand& command) {
  return {std::string(command.tool), {command.arguments.begin(), command.arguments.end()}};
}

/// A stored command in the form that the readers of options take.
struct CommandView {
  explicit CommandView(const StoredCommand& stored)
      : words(stored.arguments.begin(), stored.arguments.end()),
        command{.tool = stored.tool, .arguments = words} {}
  CommandView(const CommandView&) = delete;
  CommandView& operator=(const CommandView&) = delete;

  std::vector<std::string_view> words;
  ShellCommand command;
};

/// Whether FileCheck could take something on the line for a directive, even a misspelt one.
bool may_hold_directive(std::string_view line, std::string_view prefix) {
  for (size_t at = line.find(prefix); at != line.npos; at = line.find(prefix, at + 1))
    if (line.substr(at + prefix.size()).find_first_of(":-_{") == 0)
      return true;
  return false;
}

std::vector<CheckLine> keep_check_lines(const Content& file,
                                        std::span<const std::string> prefixes) {
  std::vector<CheckLine> kept;
  std::string_view rest = file.source.bytes();
  for (uint32_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = take_until(rest, '\n');
    const auto is_on_line = [&](const std::string& prefix) {
      return may_hold_directive(line, prefix);
    };
    if (std::ranges::any_of(prefixes, is_on_line))
      kept.push_back({number + file.blank_lines, file.source.file_line(number), std::string(line)});
  }
  return kept;
}

/// Every line keeps its number, which `[[@LINE]]` stands for.
std::string check_file_of(std::span<const CheckLine> lines) {
  std::string text;
  for (uint32_t number = 0; const CheckLine& line : lines) {
    text.append(line.number - number - 1, '\n').append(line.text) += '\n';
    number = line.number;
  }
  return text;
}

class CheckRunner {
public:
  CheckRunner(const OutputCheck& check, const ModuleUse& use, const ToolRun& run)
      : check_(check), use_(use), checker_(check.checker),
        text_(check.sees_errors ? run.errors : ""),
        is_exact_(run.has_exact_words || !check.sees_errors),
        lacks_stack_dump_(check.sees_errors &&
                          (run.ending == Ending::crash || run.ending == Ending::failure)),
        may_lack_text_(!is_exact_ || lacks_stack_dump_), result_{.line = check.line} {}

  CheckResult run(const Limits& limits) {
    if (check_.is_opaque || !std::ranges::all_of(check_.filters, [&](const StoredCommand& stored) {
          return filter(SedProgram(CommandView(stored).command));
        }))
      return result_;
    const std::string_view tool = plain_tool_name(check_.checker.tool);
    if (is_filecheck(checker_.command))
      file_check(limits);
    else if (tool == "grep")
      grep();
    else if (tool == "count")
      count();
    if (result_.kind == Kind::passed && may_lack_text_ && forbids_text(check_))
      result_.kind = Kind::unknown;
    result_.found_forbidden_text &= result_.kind == Kind::failed;
    return std::move(result_);
  }

private:
  using Kind = CheckResult::Kind;

  bool filter(const SedProgram& program) {
    int64_t budget = 64 * Transcript::max_bytes;
    const std::optional<ModuleSource> output = program.run({.in_file = text_}, budget);
    if (!output)
      return false;
    text_ = std::string(output->bytes());
    if (program.is_grep && !program.inverts) {
      is_exact_ &= std::ranges::none_of(
          program.scripts, [&](std::string_view pattern) { return may_be_about_rest(pattern); });
      lacks_stack_dump_ = false;
    }
    return true;
  }

  /// Whether a pattern may be meant for text that the tool writes and `text_` lacks.
  bool may_be_about_rest(std::string_view pattern) const {
    const std::string_view name = file_name(use_.input_name);
    const bool names_folder = contains_text(pattern, '/' + use_.tool) ||
                              (pattern.find('/') != pattern.npos && use_.input_name != "-" &&
                               contains_text(pattern, name.substr(0, name.find('.'))));
    return (check_.sees_errors && names_folder) ||
           (lacks_stack_dump_ && may_match_stack_dump(pattern));
  }

  /// `succeeds` is about the checker itself, before any `not`.
  void conclude(bool succeeds, bool is_certain) {
    result_.kind = succeeds != check_.must_fail ? Kind::passed
                   : is_certain && is_exact_    ? Kind::failed
                                                : Kind::unknown;
  }

  void grep() {
    SedProgram program(checker_.command);
    program.withholds_lines = false; // its exit status is the same with -q and -c
    if (!filter(program))
      return;
    if (!check_.must_fail && !program.inverts)
      result_.matched = text_;
    result_.found_forbidden_text = check_.must_fail;
    conclude(!text_.empty(), !text_.empty() || !lacks_stack_dump_);
  }

  void count() {
    size_t wanted = 0;
    const std::string_view number = checker_.words.size() == 1 ? checker_.words[0] : "?";
    if (std::from_chars(number.begin(), number.end(), wanted).ptr != number.end())
      return;
    const size_t lines = count_newlines(text_);
    if (wanted > 0 && !check_.must_fail)
      result_.matched = text_;
    result_.found_forbidden_text = lines > wanted;
    // A stack dump adds at least one line, unless `grep` has sifted it.
    if (!may_lack_text_ || lines > wanted || (lines == wanted && lacks_stack_dump_))
      conclude(lines == wanted && !lacks_stack_dump_, true);
  }

  void file_check(const Limits& limits) {
    std::optional<FileCheckJob> job = read_file_check_options(checker_.command);
    if (!job)
      return;
    job->checks = check_file_of(check_.check_lines);
    const std::optional<FileCheckJob::Reply> reply = ask_file_check(*job, text_, limits);
    result_.met_limit = !reply;
    if (!reply)
      return;
    using Result = FileCheckJob::Reply::Result;
    note_matches(reply->matched_lines);
    result_.found_forbidden_text = reply->result == Result::forbidden;
    const auto at_fault = std::ranges::find(check_.check_lines, reply->line, &CheckLine::number);
    const bool has_line = at_fault != check_.check_lines.end();
    if (has_line)
      result_.line = at_fault->file_line;
    // A substitution such as %FileCheckWithUnusedPrefixes, or -DERROR=%errc, hides options.
    const auto hides_text = [](std::string_view define) {
      take_until(define, '=');
      return is_configured_word(define);
    };
    const bool knows_options = plain_tool_name(check_.checker.tool) == "FileCheck" &&
                               std::ranges::none_of(job->defines, hides_text);
    if (reply->result == Result::refused && !check_.must_fail)
      result_.kind = knows_options ? Kind::refused : Kind::unknown;
    else
      conclude(reply->result == Result::passed,
               knows_options && !(reply->result == Result::missing && has_line &&
                                  may_be_about_rest(at_fault->text)));
  }

  void note_matches(std::vector<uint32_t> numbers) {
    std::ranges::sort(numbers);
    std::string_view rest = check_.must_fail ? "" : std::string_view(text_);
    for (uint32_t number = 1; !rest.empty(); ++number)
      if (const std::string_view line = take_until(rest, '\n');
          std::ranges::binary_search(numbers, number))
        result_.matched.append(line) += '\n';
  }

  const OutputCheck& check_;
  const ModuleUse& use_;
  CommandView checker_;
  std::string text_;
  bool is_exact_;
  bool lacks_stack_dump_; ///< false once `grep` has picked lines that are hardly those of a dump
  bool may_lack_text_;
  CheckResult result_;
};

} // namespace

std::string spell_paths(std::string_view word, std::string_view test_name) {
  std::string spelled;
  while (!word.empty())
    if (!is_configured_word(word) && consume(word, "%s"))
      spelled.append("%S/").append(test_name);
    else if (consume(word, "%t"))
      spelled.append("%T/Output/").append(test_name).append(".tmp");
    else if (consume(word, "%basename_t"))
      spelled += test_name;
    else
      spelled += std::exchange(word, word.substr(1)).front();
  return spelled;
}

OutputCheck keep_check(const CheckedStream& checked, std::string_view test_name) {
  const ShellCommand& checker = *checked.checker;
  OutputCheck check{.line = checker.line,
                    .checker = keep_command(checker),
                    .must_fail = checker.must_fail,
                    .sees_errors = checked.text.has_errors,
                    .sees_output = checked.text.has_output,
                    .is_opaque = checked.text.is_garbled};
  for (const ShellCommand* filter : checked.text.filters)
    check.filters.push_back(keep_command(*filter));
  if (!is_filecheck(checker))
    return check;
  for (std::string& argument : check.checker.arguments)
    argument = spell_paths(argument, test_name);
  if (checked.check_file)
    check.check_lines = keep_check_lines(*checked.check_file, check_prefixes(checker));
  else
    check.is_opaque = true;
  return check;
}

uint32_t find_line_that_wants(const OutputCheck& check, bool (*is_such)(std::string_view pattern)) {
  const CommandView checker(check.checker);
  if (check.must_fail || !check.sees_errors)
    return 0;
  if (check.checker.tool == "grep") {
    const SedProgram grep(checker.command);
    return !grep.inverts && std::ranges::any_of(grep.scripts, is_such) ? check.line : 0;
  }
  const std::vector<std::string> prefixes = check_prefixes(checker.command);
  for (const CheckLine& line : check.check_lines)
    if (const auto directive = find_check_directive(line.text, prefixes);
        directive && directive->kind != CheckKind::negative && is_such(directive->pattern))
      return line.file_line;
  return 0;
}

bool forbids_text(const OutputCheck& check) {
  const CommandView checker(check.checker);
  if (check.must_fail || plain_tool_name(check.checker.tool) == "count")
    return true;
  const std::vector<std::string> prefixes = check_prefixes(checker.command);
  const auto is_negative = [&](const CheckLine& line) {
    const auto directive = find_check_directive(line.text, prefixes);
    return directive && directive->kind == CheckKind::negative;
  };
  return checker.command.value_of("implicit-check-not") ||
         std::ranges::any_of(check.check_lines, is_negative);
}

CheckResult run_check(const OutputCheck& check, const ModuleUse& use, const ToolRun& run,
                      const Limits& limits) {
  return CheckRunner(check, use, run).run(limits);
}

} // namespace irscan
