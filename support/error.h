// The error that ends a command with a message and exit code 2.
#pragma once

#include <stdexcept>

namespace irscan {

/// For faults of the whole command. A bad file is a value in a result, not an exception.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

} // namespace irscan
