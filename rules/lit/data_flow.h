// Follows a test's text through its pipes and temporary files, without running anything.
#pragma once

#include "index/lex/lit/script.h"
#include "rules/module.h"

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// Something that a test's commands hand on: text that irscan has, or the name of another file.
struct Content {
  ModuleSource source;
  std::string other_file;          ///< from the test's folder; `source` is then empty
  std::string altered_by;          ///< a command that did more to it than irscan can follow
  bool comes_from_file = true;     ///< rather than from `echo` alone
  bool keeps_line_numbers = false; ///< split-file --leading-lines
  bool is_intermediate = false;    ///< other content was made from it
};

/// A command is given some content.
struct CommandInput {
  const ShellCommand* command = nullptr;
  const Content* content = nullptr;
  std::string_view name; ///< as the command line has it; empty for standard input
  bool is_read_as_ir = false;
  bool is_assembled = false; ///< it comes as bitcode, from `llvm-as -disable-verify`
};

/// FileCheck or grep looks at what a command wrote to standard error.
struct StderrCheck {
  const ShellCommand* writer = nullptr;
  const ShellCommand* checker = nullptr;
  const Content* check_file = nullptr; ///< for FileCheck, if it is known
  bool sees_output = false;            ///< standard output is mixed in
};

struct DataFlow {
  /// Once `sed`, `grep` and `cat` have read and written this many bytes, their output is unknown.
  static int64_t work_allowed_for(std::string_view text) {
    return (int64_t{128} << 20) + 64 * std::ssize(text);
  }

  std::deque<Content> contents; ///< the first is the whole file
  std::vector<CommandInput> inputs;
  std::vector<StderrCheck> stderr_checks; ///< in the order of their writers
};

DataFlow trace_data_flow(const TestScript& script, std::string_view file_name,
                         std::string_view text);

} // namespace irscan
