// What a log of -print-after-all holds besides its modules.
#pragma once

#include "support/codec.h"

#include <cstdint>

namespace irscan {

struct LogSummary {
  uint32_t machine_code_dumps = 0;
  uint32_t partial_dumps = 0; ///< of less than a function: a loop, or a diff

  IRSCAN_FIELDS(machine_code_dumps, partial_dumps)
};

} // namespace irscan
