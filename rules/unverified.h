// What a file may hold that looks like IR, and yet gets no verdict.
#pragma once

#include <cstdint>

namespace irscan {

enum class Unverified : uint8_t {
  machine_code,
  partial_dumps, ///< of less than a function
  dx_container,
  metal_library,
  device_code,  ///< in a form that irscan cannot take apart
  other_suffix, ///< IR in a file such as "a.txt", which is verified only if it is given as a PATH
  amid_text,    ///< IR among lines that are not, as in a manual
  too_large,
  damaged_archive,
  ignored, ///< by git; only a walk knows of such a file, and it has no record
};

} // namespace irscan
