// What one command of a test does with a module, and what the test expects of it.
#pragma once

#include "index/lex/lit/checks.h"
#include "rules/module.h"

#include <cstdint>
#include <string>
#include <vector>

namespace irscan {

/// How far a tool gets in reading a module.
enum class ReadDepth : uint8_t {
  none,   ///< it does not read it as IR, like `diff` and `llvm-ar`
  parses, ///< it skips the verifier, like `llvm-extract` and `opt -disable-verify`
  verifies,
};

/// The pattern of a CHECK line, as an extended regular expression.
struct Expectation {
  CheckKind kind = CheckKind::plain;
  std::string pattern;
  uint32_t line = 0;

  IRSCAN_FIELDS(kind, pattern, line)
};

/// One command that is given one module.
struct ModuleUse {
  uint32_t line = 0; ///< of its RUN line
  std::string tool;
  ReadDepth depth = ReadDepth::none;
  Reading reading;
  bool only_reads_and_writes = false; ///< no pass runs, so only the module can make it fail
  bool must_fail = false;             ///< under `not`
  bool may_fail = false;              ///< before `||`
  bool gets_bitcode = false; ///< as from `llvm-as -disable-verify`; reading it repairs some faults
  uint32_t xfail_line = 0;   ///< of the test's `XFAIL: *`; else 0
  std::string altered_by;    ///< an earlier tool, such as `awk`, whose effect is unknown

  /// One list for each command that checks what the tool writes to standard error.
  std::vector<std::vector<Expectation>> checks;
  bool checks_see_output = false; ///< its standard output goes to them too
  std::string input_name;         ///< what the tool calls the module in its messages

  IRSCAN_FIELDS(line, tool, depth, reading, only_reads_and_writes, must_fail, may_fail,
                gets_bitcode, xfail_line, altered_by, checks, checks_see_output, input_name)
};

/// A test's use of another file, as in `RUN: not llvm-dis %S/Inputs/bad.bc`.
struct ExternalUse {
  std::string path; ///< from the test's folder
  ModuleUse use;

  IRSCAN_FIELDS(path, use)
};

} // namespace irscan
