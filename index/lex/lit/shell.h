// Splits a RUN line into commands, as lit's shell does. Nothing is ever executed.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace irscan {

struct ShellCommand {
  uint32_t line = 0;     ///< on which its RUN line starts
  std::string_view tool; ///< without its folder, and without `not`, `env` and variables before it
  std::span<const std::string_view> arguments; ///< unquoted, without redirections

  std::string_view input;        ///< the file after `<`
  std::string_view output;       ///< the file after `>` or `>>`
  std::string_view error_output; ///< the file after `2>`
  bool appends = false;          ///< `>>`
  bool appends_errors = false;   ///< `2>>`
  bool merges_errors = false;    ///< `2>&1`: errors go wherever the output first went
  bool is_piped = false;         ///< it reads the output of the command before it

  bool must_fail = false;   ///< under `not`
  bool must_crash = false;  ///< under `not --crash`
  bool may_crash = false;   ///< under `!`, which unlike `not` takes a crash for a failure
  bool may_fail = false;    ///< `||` or `;` follows, so its exit status does not count
  bool is_fallback = false; ///< its pipeline follows `||`, and so may not run

  /// The values of `-name=value` and `-name value`, with one dash or two, in order.
  std::vector<std::string_view> values_of(std::string_view name) const;
  /// The last of them.
  std::optional<std::string_view> value_of(std::string_view name) const;
  /// Whether `-name` or `--name` is given, and not as `=false` or `=0`.
  bool has_flag(std::string_view name) const;
};

/// An argument that starts with a dash, taken apart; `name` is empty for any other.
struct ShellOption {
  std::string_view name;
  std::optional<std::string_view> value; ///< what follows `=`

  explicit ShellOption(std::string_view argument);

  /// For a flag, which `=false` and `=0` turn off.
  bool is_on() const { return value != "false" && value != "0"; }
};

/// Commands whose words are views of the text that they were split from.
class CommandSplitter {
public:
  /// Removes the quotes from `text` in place. A quote that is never closed runs to its end.
  void split(std::span<char> text, uint32_t line);

  /// Call it once, last. The commands' arguments lie in `words`.
  std::vector<ShellCommand> finish(std::vector<std::string_view>& words);

private:
  void add_word(std::string_view word);
  void end_command(bool pipes);
  void forgive_list();

  std::vector<std::string_view> words_;
  std::vector<ShellCommand> commands_;
  std::vector<size_t> word_ends_; ///< for each command
  ShellCommand current_;
  size_t list_start_ = 0; ///< the first command of the line, or of the innermost group
  bool skips_word_ = false;
  bool in_subshell_ = false;
};

} // namespace irscan
