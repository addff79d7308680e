// What the tools in RUN lines do with the modules that they are given, and which commands hide
// that. To teach irscan a tool, add it to the table in tools.cpp.
#pragma once

#include "index/lex/lit/script.h"

#include "rules/lit/use.h"

#include <string_view>

namespace irscan {

enum class ToolKind : uint8_t {
  unknown,       ///< taken to read any .ll, .mir or .bc file as `llvm-as` does
  reads_one,     ///< one module, as text or bitcode
  reads_many,    ///< any number of them
  reads_bitcode, ///< bitcode, and no text
  reads_no_ir,
  rewrites_text, ///< a filter such as `awk`, which irscan cannot follow
};

/// "opt" for "opt", "opt-22", "%opt" and "opt.exe"; "llc" for "%llc_dwarf".
std::string_view plain_tool_name(std::string_view tool);

ToolKind kind_of_tool(std::string_view plain_name);

/// All that the command alone tells about its use of a module.
ModuleUse describe_use(const ShellCommand& command);

/// What becomes of a module that the command does not verify, if it writes one.
Relay relay_through(const ShellCommand& command);

/// Whether a path is that of IR, going by its suffix.
bool has_ir_suffix(std::string_view path);

/// Whether it is a substitution of lit's configuration, such as `%loadPlugin`, which may stand for
/// any options.
bool is_configured_word(std::string_view word);

/// Whether lit's configuration supplies both the command's program and its files: `%run_test`.
bool is_whole_substitution(const ShellCommand& command);

/// The first command that may give the test's text to a tool in a way that irscan does not see:
/// through lit's configuration, another shell, a wildcard or a word such as `--input=%s`.
const ShellCommand* find_opaque_command(const TestScript& script);

} // namespace irscan
