// Repeats a construct within its module, so that its cost stands out from the module's.
#pragma once

#include "scanner/bench/constructs.h"

#include <cstdint>

namespace irscan {

/// Which of them keeps the module valid is found by trying, in this order.
enum class Placement : uint8_t {
  beside,       ///< next to the original
  own_block,    ///< each in a new block; a terminator is counted with that block
  own_function, ///< each in a new function, after the instructions that lead up to it
};

/// Whether the attempt is safe to make.
bool can_place(const Construct& construct, Placement placement);

/// With `surroundings_only` it adds the blocks or functions but not the copies: that is the
/// control.
void add_copies(const Construct& construct, Placement placement, uint32_t count,
                bool surroundings_only);

} // namespace irscan
