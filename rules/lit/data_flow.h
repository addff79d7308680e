// Follows a test's text through its pipes and temporary files, without running anything, to learn
// what each command is given and who checks its messages.
#pragma once

#include "index/lex/lit/script.h"
#include "rules/lit/use.h"
#include "rules/module.h"

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// What a pipe or a file of the test holds: the test itself, a part of it, the output of `sed`, or
/// another file of the tree, which is known only by its name.
struct Content {
  ModuleSource source;
  std::string other_file;       ///< from the test's folder; `source` is then empty
  std::string altered_by;       ///< a tool whose effect is unknown; `source` is its input
  bool comes_from_file = true;  ///< rather than from `echo` alone
  uint32_t blank_lines = 0;     ///< above `source`, from split-file --leading-lines
  bool is_intermediate = false; ///< other content was made from it
  /// The other pieces of a text that irscan could not put together. They go wherever this one goes.
  std::vector<const Content*> joined_with;
};

/// One input of one command.
struct CommandInput {
  const ShellCommand* command = nullptr;
  const Content* content = nullptr;
  std::string_view name; ///< as the command line has it; empty for standard input
  bool is_read_as_ir = false;
  bool is_assembled = false; ///< it comes as bitcode, as from `llvm-as -disable-verify`
  Relay relay = Relay::none;
  bool has_other_modules = false; ///< the command is given more than this one
};

/// Text that a command wrote about its work.
struct WrittenText {
  const ShellCommand* writer = nullptr;     ///< null if there is none
  bool has_errors = false;                  ///< its standard error
  bool has_output = false;                  ///< its standard output
  bool is_garbled = false;                  ///< by steps that `filters` does not tell
  std::vector<const ShellCommand*> filters; ///< `sed`, `grep` and `head`, in order
};

/// A command whose success depends on such text.
struct CheckedStream {
  WrittenText text;
  const ShellCommand* checker = nullptr;
  const Content* check_file = nullptr; ///< for FileCheck, if it is known

  const ShellCommand* writer() const { return text.writer; }
};

struct DataFlow {
  /// `sed`, `grep` and `cat` can make text grow without bound. Once they have read and written this
  /// many bytes, their output counts as unknown.
  static int64_t work_allowed_for(std::string_view text) {
    return (int64_t{128} << 20) + 64 * std::ssize(text);
  }

  std::deque<Content> contents; ///< the first is the whole file
  std::vector<CommandInput> inputs;
  std::vector<CheckedStream> checks;        ///< in the order of their writers
  const ShellCommand* past_limit = nullptr; ///< the command at which the work allowed ran out
};

DataFlow trace_data_flow(const TestScript& script, std::string_view file_name,
                         std::string_view text, bool is_named_as_ir);

} // namespace irscan
