// Finds, in the file that `irscan reduce` is given, the module and the error to keep.
#pragma once

#include "scanner/reduce/reduce_failure.h"
#include "scanner/scan/scan.h"

#include <optional>
#include <string>

namespace irscan::reduce {

/// Each narrows the choice if it is set.
struct FailureChoice {
  uint32_t line = 0; ///< of the file
  std::string rule;
  std::optional<std::string> part;
  std::optional<std::string> variant;
};

struct FoundFailure {
  Reduced start;
  Trial trial;
  std::string where;     ///< such as "a.rlib [x.o]"
  std::string scan_says; ///< its words for the error, which may explain more
  double seconds = 0;    ///< that one trial takes
};

/// `options` name the one file. Throws Error if it cannot be read, or does not fail so.
FoundFailure find_failure(const ScanOptions& options, const FailureChoice& choice,
                          const Pipeline* pipeline);

} // namespace irscan::reduce
