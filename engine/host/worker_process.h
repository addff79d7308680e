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

  /// Waits for a message. False if a minute passes without one.
  bool await_message() const;

  /// Lets it go on, if someone has stopped it.
  void resume() const;

  /// Kills it unless it has died, and returns its wait status.
  int end();

  Hello hello; ///< what it said when it had started; a template says nothing

private:
  pid_t id_ = 0;
  Descriptor socket_;
};

/// Returns one that has said hello. Throws Error if the system will not start one, or `llvm` cannot
/// be loaded. `is_first` says that the thread has had no worker for that LLVM yet.
std::unique_ptr<WorkerProcess> start_worker(const Llvm& llvm, bool is_first);

} // namespace irscan
