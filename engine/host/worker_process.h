// Starts and ends the child processes that run jobs.
#pragma once

#include "engine/jobs.h"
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

  Hello hello; ///< what it said when it had started; a template says nothing

private:
  pid_t id_ = 0;
  Descriptor socket_;
};

/// Starts one thread's workers. Loading the program takes most of a start, so those that replace
/// the first are copies of a template: a process that has been loaded and has run no job.
class WorkerStarter {
public:
  /// Returns one that has said hello. Throws Error if the system will not start one.
  std::unique_ptr<WorkerProcess> start();

private:
  std::unique_ptr<WorkerProcess> launch(bool tuned);

  bool has_started_one_ = false;
  std::unique_ptr<WorkerProcess> template_;
  bool template_is_tuned_ = false;
};

} // namespace irscan
