// This is the only job that the rules for lit run. It has a file to itself so that the fuzzers,
// which are built without the engine, can put a stand-in in its place.
#include "rules/lit/file_check_command.h"

namespace irscan {

std::optional<FileCheckJob::Reply> ask_file_check(const FileCheckJob& job, std::string_view input,
                                                  const Limits& limits) {
  const JobOutcome outcome = run_job(limits, job, input);
  return outcome.returned() ? std::optional(outcome.reply<FileCheckJob>()) : std::nullopt;
}

} // namespace irscan
