// One repetition of a benchmark, run behind the fence.
#pragma once

#include "scanner/bench/example.h"
#include "scanner/bench/shapes.h"
#include "scanner/fence/fence.h"

#include <string>

namespace irscan {

struct Timing {
  double nanoseconds = 0;
  double yardstick = 0; ///< the nanoseconds of fixed work, timed in turn with the verifier
  std::string error;    ///< why there is no time

  IRSCAN_FIELDS(nanoseconds, yardstick, error)
};

/// The time for one copy of the construct, net of the control.
Timing time_example(const Example& example, const Limits& limits);

/// The time to verify the whole shape at that size.
Timing time_shape(const Shape& shape, uint32_t size, const Limits& limits);

} // namespace irscan
