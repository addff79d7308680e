// A command's flags. It keeps CLI11, which is slow to compile, to one source file.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

class JsonWriter;

/// Thrown by `parse` for --help. It ends the command, whose flags are all declared by then.
struct HelpWanted {};

/// A command declares its flags, each with the variable that takes its value, and calls `parse`.
/// A variable whose flag is not given keeps its value, which is thus the default.
///
/// `names` is "-o,--output" for an option, and "PATH" for a positional argument. `value_name`
/// stands for the value in the help. Shells complete DIR as a folder, and FILE or a name with a dot
/// (OLD.json) as a file.
class CommandLine {
public:
  CommandLine(std::string_view command, std::string_view summary, std::vector<std::string> words);
  ~CommandLine();

  void flag(const char* names, bool& target, const char* help);
  void text(const char* names, std::string& target, const char* value_name, const char* help);
  /// Like `text`, but refuses an empty value: `--index "$UNSET"` must not mean the default index.
  void path(const char* names, std::string& target, const char* value_name, const char* help);
  /// A repeatable option, or all the remaining positional arguments.
  void list(const char* names, std::vector<std::string>& target, const char* value_name,
            const char* help);
  void choice(const char* names, std::string& target, const std::vector<std::string>& choices,
              const char* help);
  void number(const char* names, uint32_t& target, uint32_t least, uint32_t most, const char* help);
  void seconds(const char* names, double& target, const char* help);
  /// Takes the suffixes K, M, G and T too, as powers of 1,024.
  void bytes(const char* names, uint64_t& target, const char* help);
  /// Takes I/N, as in `--shard 0/4`, where I is less than N.
  void share(const char* names, uint32_t& number, uint32_t& count, const char* help);
  /// Text for the end of the help, such as examples. It goes above any given before.
  void footer(std::string text);

  /// Sets the variables. Throws Error on a usage error, and HelpWanted for --help.
  void parse();
  /// Whether an option ("--format") or positional argument was given.
  bool given(const char* name) const;
  std::string help() const;
  /// Writes what `help` says as members of a JSON object, for packaging/commands.py.
  void describe(JsonWriter& json) const;

private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

} // namespace irscan
