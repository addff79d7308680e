// What one command of a test does with a module, and what the test expects of it.
#pragma once

#include "rules/module.h"

#include <cstdint>
#include <string>
#include <vector>

namespace irscan {

/// How far a tool gets in reading a module.
enum class ReadDepth : uint8_t {
  none, ///< it does not read it as IR, like `diff` and `llvm-ar`
  /// It has no verifier of its own, like `llvm-extract` and `opt -disable-verify`. LLVM's reader
  /// still verifies a module that has "Debug Info Version".
  parses,
  verifies,
};

/// Which run of the verifier a tool of depth `verifies` makes.
enum class Verification : uint8_t {
  of_input,      ///< its own, straight after reading
  module_pass,   ///< `-disable-verify -passes=verify`, which aborts
  function_pass, ///< `-disable-verify -passes='function(verify)'`, which sees only functions
  after_changes, ///< the pass `verify`, after others that may have mended the module or crashed
};

/// Whether the module went through another tool, which did not verify it, on its way.
enum class Relay : uint8_t {
  none,
  whole,  ///< as through `llvm-as -disable-verify`; writing and reading it repairs some faults
  edited, ///< as through `llvm-extract`, which may have dropped the fault
};

/// A command, kept apart from the text of its test.
struct StoredCommand {
  std::string tool;
  std::vector<std::string> arguments;

  IRSCAN_FIELDS(tool, arguments)
};

/// A line of a check file that may hold a directive.
struct CheckLine {
  uint32_t number = 0;    ///< as FileCheck counts it
  uint32_t file_line = 0; ///< in the test
  std::string text;

  IRSCAN_FIELDS(number, file_line, text)
};

/// A command that looks at what a tool wrote, such as FileCheck, `grep` or `count`.
struct OutputCheck {
  uint32_t line = 0; ///< of its RUN line
  StoredCommand checker;
  std::vector<StoredCommand> filters; ///< that the text goes through first
  std::vector<CheckLine> check_lines;
  bool must_fail = false;   ///< under `not`
  bool sees_errors = false; ///< the tool's standard error
  bool sees_output = false; ///< its standard output
  bool is_opaque = false;   ///< irscan does not have its check file, or all of its input

  IRSCAN_FIELDS(line, checker, filters, check_lines, must_fail, sees_errors, sees_output, is_opaque)
};

/// One command that is given one module.
struct ModuleUse {
  uint32_t line = 0; ///< of its RUN line
  std::string tool;
  ReadDepth depth = ReadDepth::none;
  Verification verification = Verification::of_input;
  Reading reading;
  bool only_reads_and_writes = false; ///< no pass runs, so only the module can make it fail
  bool has_other_modules = false;     ///< which it may complain of first
  bool reads_mir = false;

  // As in ShellCommand.
  bool must_fail = false;
  bool must_crash = false;
  bool may_crash = false;
  bool may_fail = false;
  bool is_fallback = false;

  Relay relay = Relay::none;
  std::string altered_by; ///< an earlier tool, such as `awk`, whose effect is unknown

  uint32_t unsupported_line = 0; ///< of the test's `UNSUPPORTED: true`; else 0
  uint32_t xfail_line = 0;       ///< of the test's `XFAIL: *`; else 0

  std::vector<OutputCheck> checks;
  std::string input_name; ///< as the command line has it; "-" for standard input

  IRSCAN_FIELDS(line, tool, depth, verification, reading, only_reads_and_writes, has_other_modules,
                reads_mir, must_fail, must_crash, may_crash, may_fail, is_fallback, relay,
                altered_by, unsupported_line, xfail_line, checks, input_name)
};

/// A test's use of another file, as in `RUN: not llvm-dis %S/Inputs/bad.bc`.
struct ExternalUse {
  std::string path; ///< from the test's folder
  ModuleUse use;

  IRSCAN_FIELDS(path, use)
};

} // namespace irscan
