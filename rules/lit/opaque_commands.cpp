#include "rules/lit/opaque_commands.h"

#include "rules/lit/tools.h"
#include "support/text.h"

namespace irscan {
namespace {

constexpr std::string_view command_runners[] = {"sh", "bash", "eval", "xargs", "find", "for"};

/// As in `--input=%s`. `%s.bc` is another file.
bool embeds_test_path(std::string_view word) {
  const size_t at = word.find("%s");
  return at != word.npos && word != "%s" && word.substr(at + 2).find_first_of(".-_") != 0;
}

bool is_opaque_word(std::string_view word) {
  return embeds_test_path(word) || word.starts_with('@') || word.ends_with("*.ll") ||
         contains_text(word, "%{");
}

bool is_opaque(const ShellCommand& command) {
  const auto runs_command = [](std::string_view word) {
    return word.starts_with("$(") || word.starts_with('`');
  };
  if (command.input.starts_with('(') || std::ranges::any_of(command.arguments, runs_command))
    return true;
  const std::string_view tool = plain_tool_name(command.tool);
  const ToolKind kind = kind_of_tool(tool);
  if (kind == ToolKind::reads_no_ir || tool == "echo")
    return false;
  return (kind == ToolKind::unknown && is_whole_substitution(command)) ||
         std::ranges::count(command_runners, tool) != 0 ||
         std::ranges::any_of(command.arguments, is_opaque_word);
}

} // namespace

bool is_whole_substitution(const ShellCommand& command) {
  const auto names_file = [](std::string_view word) { return word.find('%') != word.npos; };
  return command.tool.starts_with('%') && command.tool != "%t" && !command.is_piped &&
         command.input.empty() && std::ranges::none_of(command.arguments, names_file);
}

const ShellCommand* find_opaque_command(const TestScript& script) {
  const auto found = std::ranges::find_if(script.commands, is_opaque);
  return found == script.commands.end() ? nullptr : &*found;
}

} // namespace irscan
