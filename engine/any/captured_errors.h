// Catches what LLVM prints on standard error, which is the only way to some of its messages.
#pragma once

#include <string>

namespace irscan::any {

/// Call it once, before any job. Throws Error if the system refuses.
void prepare_to_capture_errors();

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
