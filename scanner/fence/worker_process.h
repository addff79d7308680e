// Starts and ends the child process behind a fence.
#pragma once

#include "support/descriptor.h"

#include <sys/types.h>

namespace irscan {

class WorkerProcess {
public:
  /// Throws Error if the system will not start it.
  WorkerProcess();
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess() { end(); }

  int socket() const { return socket_.get(); }

  /// Kills it unless it has died, and returns its wait status.
  int end();

private:
  pid_t id_ = 0;
  Descriptor socket_;
};

/// Ends every thread's worker, so that none is left for a moment once the program has exited. Call
/// it when no job is running.
void end_all_workers();

} // namespace irscan
