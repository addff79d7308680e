// Repeats a construct within its module, so that its cost stands out from the module's.
#pragma once

#include "engine/tuned/bench/constructs.h"

#include <cstdint>

namespace irscan::tuned {

/// Whether the attempt is safe to make.
bool can_place(const Construct& construct, Placement placement);

/// With `surroundings_only` it adds the blocks or functions but not the copies: that is the
/// control.
void add_copies(const Construct& construct, Placement placement, uint32_t count,
                bool surroundings_only);

} // namespace irscan::tuned
