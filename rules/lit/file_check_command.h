// Runs a FileCheck command. Its library leaves the reading of the command line to the program.
#pragma once

#include "engine/jobs.h"
#include "index/lex/lit/shell.h"

#include <optional>
#include <string_view>

namespace irscan {

/// A job without its checks. Nothing if the command has an option that irscan does not know.
std::optional<FileCheckJob> read_file_check_options(const ShellCommand& command);

/// Nothing if the job met a limit or crashed.
std::optional<FileCheckJob::Reply> ask_file_check(const FileCheckJob& job, std::string_view input,
                                                  const Limits& limits);

} // namespace irscan
