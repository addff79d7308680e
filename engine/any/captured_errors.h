// Catches what LLVM prints on standard error, which is the only way to some of its messages.
#pragma once

#include <functional>
#include <string>

namespace irscan::any {

/// Call it once, before any job. In a worker, all that is printed from then on is caught. Throws
/// Error if the system refuses.
void prepare_to_capture_errors(bool in_worker);

/// What LLVM has printed and nobody has taken, such as a failed assertion. It is for the handler of
/// SIGABRT, and is empty if nothing is being caught.
std::string last_printed_errors();

/// Gives the listener, if there is one, all that has been printed. It is for a worker that is about
/// to die.
void flush_to_listener();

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

  /// Until this is destroyed, `listener` is called, from any thread, with the text that has not
  /// been taken and the offset of what is new in it. It may remove from the text.
  void listen(std::function<void(std::string& text, size_t from)> listener);

private:
  bool has_listener_ = false;
};

} // namespace irscan::any
