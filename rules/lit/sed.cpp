// Tests use `sed` to make several modules of one text, as in `sed s/iXLen/i32/g %s | llc`. A script
// is parsed into steps, which are run on each line as sed runs them. If every step just replaces
// fixed text, each is run over the whole text at once instead, which is much faster and keeps the
// line numbers. Anything unknown, such as `y/a/b/` or `-f script`, makes the whole result unknown.
#include "rules/lit/sed.h"

#include "rules/lit/pieces.h"
#include "support/characters.h"
#include "support/text.h"

#include <array>
#include <charconv>

namespace irscan {
namespace {

/// Consumes up to and including the next `delimiter` that no backslash protects.
std::optional<std::string> take_delimited(std::string_view& script, char delimiter) {
  std::string text;
  for (size_t i = 0; i < script.size(); ++i) {
    if (script[i] == delimiter) {
      script.remove_prefix(i + 1);
      return text;
    }
    if (script[i] == '\\' && i + 1 < script.size()) {
      // Releases of sed differ on whether `\|` is then text or an operator.
      if (script[++i] == delimiter && is_one_of(delimiter, "|+?.*&^$[](){}n"))
        break;
      text += script[i] == delimiter ? "" : "\\";
    }
    text += script[i];
  }
  return std::nullopt;
}

std::optional<SedProgram::Address> take_address(std::string_view& script,
                                                PosixRegex::Syntax syntax) {
  SedProgram::Address address;
  std::string_view rest = script;
  if (consume(rest, "$")) {
    address.is_last_line = true;
  } else if (consume(rest, "/")) {
    const std::optional<std::string> pattern = take_delimited(rest, '/');
    if (!pattern || pattern->empty() || !address.regex.emplace(*pattern, syntax).is_usable())
      return std::nullopt;
  } else {
    rest.remove_prefix(std::from_chars(rest.begin(), rest.end(), address.line).ptr - rest.begin());
    if (address.line == 0)
      return std::nullopt;
  }
  script = rest;
  return address;
}

/// False for GNU's `\U` and the like, and for a group that the pattern lacks.
bool is_known_replacement(std::string_view replacement, size_t groups) {
  for (size_t i = 0; i + 1 < replacement.size(); ++i)
    if (replacement[i] == '\\')
      if (const char c = replacement[++i];
          ascii::is_digit(c) ? size_t(c - '0') > groups : is_one_of(c, "LUluEacdforvx"))
        return false;
  return true;
}

bool take_substitution(std::string_view& script, PosixRegex::Syntax syntax,
                       SedProgram::Step& step) {
  if (script.empty())
    return false;
  const char delimiter = script.front();
  script.remove_prefix(1);
  const std::optional<std::string> pattern = take_delimited(script, delimiter);
  const std::optional<std::string> replacement = take_delimited(script, delimiter);
  if (!pattern || !replacement || pattern->empty())
    return false;
  const std::string_view flags = script.substr(0, script.find_first_not_of("gpIi"));
  script.remove_prefix(flags.size());
  step.replacement = *replacement;
  step.is_global = flags.find('g') != flags.npos;
  step.prints = flags.find('p') != flags.npos;
  const PosixRegex& regex =
      step.regex.emplace(*pattern, syntax, flags.find_first_of("Ii") != flags.npos);
  return regex.is_usable() && is_known_replacement(*replacement, regex.group_count());
}

void append_replacement(std::string& out, std::string_view replacement,
                        std::span<const std::string_view> groups) {
  for (size_t i = 0; i < replacement.size(); ++i) {
    const bool is_escaped = replacement[i] == '\\' && i + 1 < replacement.size();
    const char c = replacement[is_escaped ? ++i : i];
    if (!is_escaped && c == '&')
      out += groups[0];
    else if (is_escaped && c >= '0' && c <= '9')
      out += groups[c - '0'];
    else
      out += is_escaped && c == 'n' ? '\n' : is_escaped && c == 't' ? '\t' : c;
  }
}

/// Applies an `s` to `text`: one line, into which earlier steps may have put newlines, or all the
/// lines if the pattern is literal. Returns whether anything was replaced; `out` is incomplete if
/// the budget has run out.
bool substitute(const SedProgram::Step& step, std::string_view text, bool is_one_line,
                std::string& out, int64_t& budget) {
  std::array<std::string_view, 10> groups;
  const std::span wanted(groups.data(), std::min(groups.size(), step.regex->group_count() + 1));
  out.clear();
  size_t copied = 0;
  bool replaced = false;
  for (size_t from = 0; from <= text.size() && step.regex->find(text, from, wanted);) {
    const size_t start = groups[0].data() - text.data();
    // An empty match right after another does not count: `s/x*/-/g` makes "-a-" of "xa".
    if (!groups[0].empty() || start != copied || !replaced) {
      out += text.substr(copied, start - copied);
      append_replacement(out, step.replacement, groups);
      copied = start + groups[0].size();
      replaced = true;
    }
    // Each search for an expression may look at all the rest of its line.
    if (step.regex->literal().empty())
      budget -= (text.size() - from) / 16;
    if (std::ssize(out) > budget)
      break;
    // Without `g`, only the first match on each line is replaced.
    from = step.is_global ? start + std::max<size_t>(groups[0].size(), 1)
           : is_one_line  ? text.size() + 1
                          : copied + rest_of_line(text, copied).size() + 1;
  }
  if (replaced)
    out += text.substr(copied);
  budget -= text.size() + out.size() + 1;
  return replaced;
}

/// Whether a step can work on all lines at once, and leaves them in their places.
bool is_plain_replacement(const SedProgram::Step& step) {
  return step.action == 's' && !step.first && !step.prints && !step.regex->literal().empty() &&
         step.replacement.find("\\n") == std::string::npos;
}

struct InputLine {
  std::string text;
  uint32_t number = 0;
  bool is_last = false;

  bool is_at(const SedProgram::Address& address) const {
    if (address.regex)
      return address.regex->matches(text);
    return address.is_last_line ? is_last : number == address.line;
  }
};

/// Carries a range such as `2,/stop/` from one line to the next.
enum class RangeState : uint8_t { waiting, open, closed };

/// Whether the step's addresses select the line. An earlier `d` may have kept some lines from the
/// step, so as in GNU sed a range opens and closes on passing a line's number, not on meeting it.
bool selects(const SedProgram::Step& step, const InputLine& line, RangeState& range) {
  if (!step.last)
    return !step.first || line.is_at(*step.first);
  const bool opens = range != RangeState::open;
  if (opens &&
      (step.first->line != 0 ? range == RangeState::closed || line.number < step.first->line
                             : !line.is_at(*step.first)))
    return false;
  range = RangeState::open;
  if (const uint32_t last = step.last->line; last != 0) {
    if (line.number >= last)
      range = RangeState::closed;
    return line.number <= last || (opens && line.is_at(*step.first));
  }
  if (!(opens && step.last->regex) && line.is_at(*step.last))
    range = RangeState::closed;
  return true;
}

} // namespace

SedProgram::SedProgram(const ShellCommand& command)
    : is_grep(command.tool == "grep"), is_head_(command.tool == "head") {
  if (is_head_) {
    read_head_arguments(command);
    return;
  }
  read_arguments(command);
  if (scripts.empty() && !files.empty()) {
    scripts.push_back(files.front());
    files.erase(files.begin());
  }
  is_understood &= !is_grep || files.size() <= 1; // it would put a file's name before each line
  for (const std::string_view script : scripts) {
    if (!is_grep) {
      is_understood &= parse_script(script);
      continue;
    }
    // grep is `/pattern/d` under -v, and else `/pattern/{p;d}` with nothing more printed.
    is_quiet_ = !inverts;
    for (const char* escape : {"\\t", "\\n", "\\r"}) // only sed has these
      is_understood &= syntax == PosixRegex::Syntax::fixed || !contains_text(script, escape);
    Step& step = steps_.emplace_back(Step{.action = 'd', .prints = !inverts});
    is_understood &= step.first.emplace().regex.emplace(script, syntax, ignores_case_).is_usable();
  }
}

void SedProgram::read_arguments(const ShellCommand& command) {
  for (size_t i = 0; i < command.arguments.size(); ++i) {
    std::string_view argument = command.arguments[i];
    if (consume(argument, "--expression=") || consume(argument, "--regexp=")) {
      scripts.push_back(argument);
    } else if (argument.size() < 2 || !consume(argument, "-")) {
      files.push_back(argument);
    } else {
      for (; !argument.empty() && argument.front() != 'e'; argument.remove_prefix(1))
        if (!read_letter(argument.front()))
          argument = argument.substr(0, 1);
      if (consume(argument, "e") && (!argument.empty() || i + 1 < command.arguments.size()))
        scripts.push_back(argument.empty() ? command.arguments[++i] : argument);
    }
  }
}

/// `head -n 3` and `head -3` are `sed 3q`.
void SedProgram::read_head_arguments(const ShellCommand& command) {
  std::string_view count = "10";
  for (size_t i = 0; i < command.arguments.size(); ++i)
    if (std::string_view word = command.arguments[i]; word == "-" || !consume(word, "-"))
      files.push_back(word);
    else
      count = consume(word, "n") && word.empty() && i + 1 < command.arguments.size()
                  ? command.arguments[++i]
                  : word;
  scripts.push_back(count);
  is_understood = files.size() <= 1 && std::ranges::all_of(count, ascii::is_digit) &&
                  !count.empty() && parse_script(std::string(count) + 'q');
}

/// Returns whether more options may follow in the same word.
bool SedProgram::read_letter(char letter) {
  if (letter == 'E' || (letter == 'r' && !is_grep))
    syntax = PosixRegex::Syntax::extended;
  else if (is_grep && letter == 'F')
    syntax = PosixRegex::Syntax::fixed;
  else if (is_grep && letter == 'v')
    inverts = true;
  else if (is_grep && (letter == 'q' || letter == 'c'))
    withholds_lines = true;
  else if (letter == 'i')
    (is_grep ? ignores_case_ : edits_in_place) = true;
  else if (!is_grep && letter == 'n')
    is_quiet_ = true;
  else
    is_understood = false;
  return is_understood && !edits_in_place;
}

bool SedProgram::parse_script(std::string_view script) {
  while (!(script = trim_start(script)).empty()) {
    if (consume(script, ";"))
      continue;
    Step& step = steps_.emplace_back();
    step.first = take_address(script, syntax);
    if (step.first && consume(script, ",")) {
      step.last = take_address(script, syntax);
      if (!step.last)
        return false;
    }
    script = trim_start(script);
    step.is_negated = consume(script, "!");
    if (script.find_first_of("sdpq") != 0)
      return false;
    step.action = script.front();
    step.prints = step.action == 'p';
    script.remove_prefix(1);
    if (step.action == 'q' && step.last)
      return false;
    if (step.action == 's' && !take_substitution(script, syntax, step))
      return false;
    script = trim_start(script);
    if (!script.empty() && !script.starts_with(';'))
      return false;
  }
  return true;
}

std::optional<ModuleSource> SedProgram::run(const ModuleSource& input, int64_t& budget) const {
  if (!is_understood || withholds_lines)
    return std::nullopt;
  if (is_quiet_ || !std::ranges::all_of(steps_, is_plain_replacement))
    return run_by_lines(input, budget);
  ModuleSource output = input;
  std::string edited;
  for (const Step& step : steps_) {
    edited.reserve(output.bytes().size() + 64);
    if (substitute(step, output.bytes(), false, edited, budget)) {
      output.rewritten.swap(edited);
      output.is_rewritten = true;
    }
    if (budget < 0)
      return std::nullopt;
  }
  return output;
}

std::optional<ModuleSource> SedProgram::run_by_lines(const ModuleSource& input,
                                                     int64_t& budget) const {
  constexpr int64_t cost_of_a_step = 16;
  ModuleSource output = empty_rewrite_of(input);
  std::vector<RangeState> ranges(steps_.size());
  InputLine line;
  std::string edited;
  bool lacks_newline = false;
  const auto print = [&] {
    lacks_newline = line.is_last && !is_grep && !input.bytes().ends_with('\n');
    append_text(output, line.text + '\n', input.file_line(line.number));
    budget -= line.text.size();
  };
  for (std::string_view rest = input.bytes(); !rest.empty();) {
    line.text = take_until(rest, '\n');
    line.is_last = rest.empty();
    ++line.number;
    char last_action = 0;
    for (size_t i = 0; i < steps_.size() && last_action != 'd' && last_action != 'q'; ++i) {
      const Step& step = steps_[i];
      budget -= cost_of_a_step + line.text.size();
      if (budget < 0)
        return std::nullopt;
      if (selects(step, line, ranges[i]) == step.is_negated)
        continue;
      last_action = step.action;
      if (step.action == 's' && !substitute(step, line.text, true, edited, budget))
        continue;
      if (step.action == 's')
        line.text.swap(edited);
      if (step.prints)
        print();
    }
    if (!is_quiet_ && last_action != 'd')
      print();
    if (last_action == 'q') {
      lacks_newline &= is_head_; // GNU sed's `q` ends a last line that had no newline
      break;
    }
  }
  // sed gives back a last line that has no newline as it came, and grep ends it.
  if (lacks_newline)
    output.rewritten.pop_back();
  return budget < 0 ? std::nullopt : std::optional(std::move(output));
}

} // namespace irscan
