// What `sed`, `grep` and `head` would make of a module's text.
#pragma once

#include "index/lex/lit/shell.h"
#include "rules/lit/posix_regex.h"
#include "rules/module.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// A sed, grep or head command. It knows sed's s, d, p and q with their addresses, and runs the
/// other two as the sed script that does the same.
class SedProgram {
public:
  explicit SedProgram(const ShellCommand& command);

  bool is_grep = false;
  bool is_understood = true;
  bool withholds_lines = false; ///< grep -q and -c
  bool edits_in_place = false;
  std::vector<std::string_view> scripts; ///< for grep, its patterns
  std::vector<std::string_view> files;
  PosixRegex::Syntax syntax = PosixRegex::Syntax::basic;
  bool inverts = false; ///< grep -v

  /// Takes the bytes that it reads and writes from `budget`, and gives up when that runs out.
  std::optional<ModuleSource> run(const ModuleSource& input, int64_t& budget) const;

  /// A line's number, the last line, or the lines that match.
  struct Address {
    uint32_t line = 0;
    bool is_last_line = false;
    std::optional<PosixRegex> regex;
  };

  /// One command of a script, such as `2,/stop/s/a/b/g`.
  struct Step {
    std::optional<Address> first;
    std::optional<Address> last;
    bool is_negated = false;
    char action = 0; ///< 's', 'd', 'p' or 'q'
    std::optional<PosixRegex> regex;
    std::string replacement;
    bool is_global = false;
    bool prints = false;
  };

private:
  void read_arguments(const ShellCommand& command);
  void read_head_arguments(const ShellCommand& command);
  bool read_letter(char letter);
  bool parse_script(std::string_view script);
  std::optional<ModuleSource> run_by_lines(const ModuleSource& input, int64_t& budget) const;

  std::vector<Step> steps_;
  bool is_head_ = false;
  bool is_quiet_ = false;
  bool ignores_case_ = false;
};

} // namespace irscan
