// A command's flags. It keeps CLI11, which is slow to compile, to one source file.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// Thrown by `parse` once it has printed the help.
struct HelpShown {};

/// `names` is as CLI11 takes it: "-o,--output" for an option, "PATH" for a positional argument.
/// A target keeps its value, the default, when its flag is not given.
class CommandLine {
public:
  CommandLine(std::string_view command, std::string_view summary, std::vector<std::string> words);
  ~CommandLine();

  void flag(const char* names, bool& target, const char* help);
  void text(const char* names, std::string& target, const char* value_name, const char* help);
  /// Refuses an empty value, such as a script's unset variable, which would pass for no flag.
  void path(const char* names, std::string& target, const char* value_name, const char* help);
  /// A repeatable option, or all the remaining positional arguments.
  void list(const char* names, std::vector<std::string>& target, const char* value_name,
            const char* help);
  void choice(const char* names, std::string& target, const std::vector<std::string>& choices,
              const char* help);
  void number(const char* names, uint32_t& target, uint32_t least, uint32_t most, const char* help);
  void seconds(const char* names, double& target, const char* help);
  /// Takes K, M and G too, as powers of 1,024.
  void bytes(const char* names, uint64_t& target, const char* help);
  /// Takes I/N, where I is less than N.
  void share(const char* names, uint32_t& number, uint32_t& count, const char* help);
  /// Text for the end of the help, such as examples. It goes above any given before.
  void footer(std::string text);

  /// Throws Error on a usage error.
  void parse();
  /// Whether an option ("--format") or positional argument was given.
  bool given(const char* name) const;
  std::string help() const;

private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

} // namespace irscan
