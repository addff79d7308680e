// The text that searches see in a file that is not text itself.
#pragma once

#include "support/codec.h"

#include <string>

namespace irscan {

/// The disassembly of one bitcode module.
struct Document {
  std::string part; ///< empty when the file is just this module
  std::string text;

  IRSCAN_FIELDS(part, text)
};

} // namespace irscan
