// Decides whether a worker's death is the fault of the job that it was running.
#pragma once

#include "engine/host/protocol.h"

#include <optional>

namespace irscan {

struct DeadWorker {
  Mailbox& mailbox;
  int status = 0;         ///< as `waitpid` gave it
  bool was_fresh = false; ///< it had finished no job
  int attempt = 0;        ///< 1 if it is the first to die in this job
};

/// Nothing if the job should be tried again. Throws Error if workers keep dying of a cause that no
/// module can have.
std::optional<JobOutcome> explain_death(const DeadWorker& worker, const Limits& limits);

/// Whether a process that ends by this signal has mostly its own code to blame.
bool is_crash(int signal_number);

} // namespace irscan
