// Catches what LLVM prints on standard error, which is the only way to some of its messages.
#pragma once

#include <string>

namespace irscan::any {

/// Call it once, before any job. In a worker, all that is printed from then on is caught. Throws
/// Error if the system refuses.
void prepare_to_capture_errors(bool in_worker);

/// What LLVM has printed and nobody has taken, such as a failed assertion. It is for the handler of
/// SIGABRT, and is empty if nothing is being caught.
std::string last_printed_errors();

/// While one lives, what LLVM prints on standard error comes here instead. They may nest, but only
/// one thread may have any.
class CapturedErrors {
public:
  CapturedErrors();
  CapturedErrors(const CapturedErrors&) = delete;
  CapturedErrors& operator=(const CapturedErrors&) = delete;
  ~CapturedErrors();

  /// What was printed since the last call.
  std::string take();
};

} // namespace irscan::any
