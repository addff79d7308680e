// Starts and ends the child process behind a fence.
#pragma once

#include "support/descriptor.h"

#include <memory>
#include <sys/types.h>

namespace irscan {

class WorkerProcess {
public:
  /// Takes over a child that has just been started.
  WorkerProcess(pid_t id, Descriptor socket);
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

/// Starts one thread's workers. Loading the program takes most of a start, so those that replace
/// the first are copies of a template: a process that has been loaded and has run no job.
class WorkerStarter {
public:
  /// Throws Error if the system will not start one.
  std::unique_ptr<WorkerProcess> start();

private:
  bool has_started_one_ = false;
  std::unique_ptr<WorkerProcess> template_;
};

/// Ends every thread's worker, so that none is left for a moment once the program has exited. Call
/// it when no job is running.
void end_all_workers();

} // namespace irscan
