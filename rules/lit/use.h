// What one command of a test does with a module, and what the test expects of it.
#pragma once

#include "index/lex/lit/checks.h"
#include "rules/module.h"

#include <cstdint>
#include <string>
#include <vector>

namespace irscan {

/// How closely a tool looks at a module.
enum class ReadDepth : uint8_t {
  none,   ///< it is bytes to this tool, as to `diff` or `llvm-ar`
  parses, ///< as `llvm-extract` does, or `opt -disable-verify`
  verifies,
};

/// The pattern of a CHECK line, as an extended regular expression.
struct Expectation {
  CheckKind kind = CheckKind::plain;
  std::string pattern;
  uint32_t line = 0;

  IRSCAN_FIELDS(kind, pattern, line)
};

struct ModuleUse {
  uint32_t line = 0;
  std::string tool;
  ReadDepth depth = ReadDepth::none;
  Reading reading;
  bool only_reads_and_writes = false; ///< so that only the module can make it fail
  bool must_fail = false;             ///< under `not`
  bool may_fail = false;              ///< before `||`
  bool gets_bitcode = false; ///< it gets the module as bitcode, whose reader mends some faults
  uint32_t xfail_line = 0;   ///< of the test's `XFAIL: *`
  std::string altered_by;    ///< a command on the way to the tool that irscan cannot follow

  /// One list for each command that checks what the tool writes to standard error.
  std::vector<std::vector<Expectation>> checks;
  bool checks_see_output = false; ///< its standard output goes to them too
  std::string input_name;         ///< what the tool calls the module in its messages

  IRSCAN_FIELDS(line, tool, depth, reading, only_reads_and_writes, must_fail, may_fail,
                gets_bitcode, xfail_line, altered_by, checks, checks_see_output, input_name)
};

/// A test's use of another file.
struct ExternalUse {
  std::string path; ///< from the test's folder
  ModuleUse use;

  IRSCAN_FIELDS(path, use)
};

} // namespace irscan
