// One pass over the line. Operators end a command or redirect it; words go to the current command.
// Words such as `not` and `env A=1` before the tool are noted or skipped, so that in
// `env A=1 not opt %s 2>&1` the tool is `opt`. Quotes are removed in place, which lets every word
// be a view of the line.
#include "index/lex/lit/shell.h"

#include "support/characters.h"
#include "support/text.h"

#include <array>
#include <utility>

namespace irscan {
namespace {

enum class Role : uint8_t { plain, separator, quoting };

constexpr std::array<Role, 256> roles = [] {
  std::array<Role, 256> table{};
  for (const char c : std::string_view(" \t\n\v\f\r|&;<>"))
    table[c] = Role::separator;
  for (const char c : std::string_view("'\"\\"))
    table[c] = Role::quoting;
  return table;
}();

Role role_of(char c) { return roles[static_cast<unsigned char>(c)]; }

/// Reads the word at `at`, writing it back over itself without its quotes.
std::string_view take_word(char*& at, const char* end) {
  char* const start = at;
  while (at != end && role_of(*at) == Role::plain)
    ++at;
  char* out = at;
  char quote = 0;
  while (at != end && (quote != 0 || role_of(*at) != Role::separator)) {
    const char c = *at++;
    if (quote == 0 && (c == '"' || c == '\''))
      quote = c;
    else if (quote != 0 && c == quote)
      quote = 0;
    else if (c == '\\' && at != end && (quote == 0 || (quote == '"' && (*at == '"' || *at == c))))
      *out++ = *at++;
    else
      *out++ = c;
  }
  return {start, out};
}

bool take(char*& at, const char* end, char wanted) {
  const bool is_there = at != end && *at == wanted;
  at += is_there;
  return is_there;
}

std::string_view take_target(char*& at, const char* end) {
  while (at != end && is_white_space(*at))
    ++at;
  return take_word(at, end);
}

/// Reads what follows the `>` of a redirection; `stream` is '1', '2' or '&' for both.
void redirect_output(char*& at, const char* end, char stream, ShellCommand& command) {
  const bool appends = take(at, end, '>');
  const bool duplicates = take(at, end, '&');
  const std::string_view target = take_target(at, end);
  // Order matters: `2>&1 > %t` sends errors down the pipe, and `> %t 2>&1` into the file.
  if (duplicates && (target == "1" || target == "2")) {
    if (stream == '2' && command.output.empty())
      command.merges_errors = true;
    else if (stream == '2')
      command.error_output = command.output;
    return;
  }
  if (stream != '1' || duplicates) {
    command.error_output = target;
    command.appends_errors = appends;
  }
  if (stream != '2') {
    command.output = target;
    command.appends = appends;
  }
}

/// Whether a word may stand before the tool of a command: `if`, `env -i A=1`, `timeout 5`.
bool precedes_tool(std::string_view word) {
  constexpr std::string_view leaders[] = {"env",  "timeout", "time", "if", "then",
                                          "elif", "else",    "do",   "{"};
  return word.empty() || word[0] == '-' || ascii::is_digit(word[0]) ||
         word.find('=') != std::string_view::npos || is_one_of(word, leaders);
}

/// The options of `env` and `timeout` whose value is the next word, as in `env -u NAME`.
constexpr std::string_view options_with_values[] = {"-u",      "--unset", "-C",
                                                    "--chdir", "-s",      "--signal"};

/// Whether the text after a `;` starts a command whose exit status replaces that of the one before.
/// The `;` of `then opt %s; fi` only closes a branch.
bool starts_next_command(std::string_view rest) {
  constexpr std::string_view closers[] = {"", "fi", "else", "elif", "done", "esac", "}", ")"};
  rest = trim_start(rest);
  return !is_one_of(rest.substr(0, rest.find_first_of(" \t;&|")), closers);
}

/// Whether the text after a `||` fails the test all the same, as in `opt %s || exit 1` and
/// `opt %s || echo failed && false`.
bool still_fails(std::string_view alternative) {
  for (alternative = alternative.substr(0, alternative.find("||")); !alternative.empty();) {
    const std::string_view command = trim_start(take_until(alternative, '&'));
    if (command.starts_with("false") ||
        (command.starts_with("exit") && !command.starts_with("exit 0")))
      return true;
  }
  return false;
}

} // namespace

ShellOption::ShellOption(std::string_view argument) {
  if (!consume(argument, "-"))
    return;
  consume(argument, "-");
  name = argument.substr(0, argument.find('='));
  if (name.size() < argument.size())
    value = argument.substr(name.size() + 1);
}

std::vector<std::string_view> ShellCommand::values_of(std::string_view name) const {
  std::vector<std::string_view> values;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const ShellOption option(arguments[i]);
    if (option.name == name && option.value)
      values.push_back(*option.value);
    else if (option.name == name && i + 1 < arguments.size())
      values.push_back(arguments[++i]);
  }
  return values;
}

std::optional<std::string_view> ShellCommand::value_of(std::string_view name) const {
  const std::vector<std::string_view> values = values_of(name);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

bool ShellCommand::has_flag(std::string_view name) const {
  return std::ranges::any_of(arguments, [&](std::string_view argument) {
    const ShellOption option(argument);
    return option.name == name && option.is_on();
  });
}

void CommandSplitter::split(std::span<char> text, uint32_t line) {
  current_.line = line;
  list_start_ = commands_.size();
  char* at = text.data();
  const char* const end = at + text.size();
  while (at != end) {
    if (is_white_space(*at)) {
      ++at;
    } else if (take(at, end, '|')) {
      const bool is_or = take(at, end, '|');
      current_.merges_errors |= !is_or && take(at, end, '&');
      end_command(!is_or);
      current_.is_fallback |= is_or;
      if (is_or && !still_fails({at, size_t(end - at)}))
        forgive_list();
    } else if (take(at, end, '<')) {
      current_.input = take_target(at, end);
    } else if (take(at, end, '>')) {
      redirect_output(at, end, '1', current_);
    } else if (end - at > 1 && at[1] == '>' && (*at == '1' || *at == '2' || *at == '&')) {
      const char stream = *at;
      at += 2;
      redirect_output(at, end, stream, current_);
    } else if (take(at, end, ';')) {
      end_command(false);
      if (starts_next_command({at, size_t(end - at)}))
        forgive_list();
    } else if (take(at, end, '&')) {
      end_command(false);
    } else {
      add_word(take_word(at, end));
    }
  }
  end_command(false);
}

void CommandSplitter::add_word(std::string_view word) {
  if (in_subshell_ && word.ends_with(')') && word.find('(') == word.npos) {
    word.remove_suffix(1);
    in_subshell_ = false;
  }
  if (!current_.tool.empty()) {
    words_.push_back(word);
    return;
  }
  if (word.starts_with('(') || word == "{")
    list_start_ = commands_.size();
  in_subshell_ |= consume(word, "(");
  if (std::exchange(skips_word_, is_one_of(word, options_with_values)))
    return;
  current_.may_crash |= word == "!";
  if (word == "not" || word == "%not" || word == "!")
    current_.must_fail = !current_.must_fail;
  else if (word == "--crash")
    current_.must_crash = true;
  else if (!precedes_tool(word))
    current_.tool = word.substr(word.rfind('/') + 1);
}

void CommandSplitter::end_command(bool pipes) {
  const bool is_empty = current_.tool.empty();
  if (!is_empty) {
    commands_.push_back(current_);
    word_ends_.push_back(words_.size());
  }
  current_ = {.line = current_.line,
              .is_piped = pipes && !is_empty,
              .is_fallback = pipes && current_.is_fallback};
  skips_word_ = false;
}

/// Operators group from the left, so in `a && b || c` neither `a` nor `b` need succeed.
void CommandSplitter::forgive_list() {
  for (; list_start_ < commands_.size(); ++list_start_)
    commands_[list_start_].may_fail = true;
}

std::vector<ShellCommand> CommandSplitter::finish(std::vector<std::string_view>& words) {
  words = std::move(words_);
  for (size_t i = 0, start = 0; i < commands_.size(); start = word_ends_[i++])
    commands_[i].arguments = std::span(words).subspan(start, word_ends_[i] - start);
  return std::move(commands_);
}

} // namespace irscan
